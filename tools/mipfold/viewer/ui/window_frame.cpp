#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void progress_bar(const Progress& progress, float width) {
  ImGui::ProgressBar(static_cast<float>(progress.fraction), {width, ImGui::GetTextLineHeight()},
                     elided(progress.what, width - em(1)).c_str());
}

void status_line(const Frame& frame) {
  const auto& progress = frame.status.progress;
  const float width = free_space().x - em(25);
  DeviceList devices = frame.snapshot.devices;
  devices.erase(Api::cpu);
  const char* warning = frame.snapshot.has_two_devices ? "The APIs use different devices.   " : "";
  text(elided(warning + devices_line(devices), progress ? width : free_space().x), muted);
  if (frame.state.is_recording && !progress)
    overlay_text("Recording. F9 stops it.",
                 {{ImGui::GetWindowContentRegionMax().x, ImGui::GetItemRectMax().y}, {}}, {1, 0.85F}, bad);
  if (!progress) return;
  ImGui::SameLine(width + em(1));
  progress_bar(*progress, em(24));
}

std::vector<Message> notices_of(const Frame& frame) {
  std::vector<Message> notices;
  if (!frame.status.message.text.empty()) notices.push_back(frame.status.message);
  for (const SlotState& shown : frame.slots) {
    const Strategy& strategy = shown.choice.strategy();
    const bool never_ran = strategy.file && shown.result && shown.result->has_failed();
    std::string error = never_ran ? shown.result->reason : "";
    if (frame.snapshot.shader_errors.contains(strategy.name))
      error = frame.snapshot.shader_errors.at(strategy.name);
    if (!error.empty() && std::ranges::count(notices, error, &Message::text) == 0)
      notices.push_back({error, Message::Kind::error});
  }
  return notices;
}

// It covers the bottom of the window, so that the pictures do not move when it appears.
void notice_box(const Frame& frame) {
  const auto notices = notices_of(frame);
  if (notices.empty()) return;
  const auto [width, bottom] = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, bottom}, ImGuiCond_Always, {0, 1});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, em(12)});
  const bool is_bad = std::ranges::count(notices, Message::Kind::error, &Message::kind) != 0;
  ImGui::PushStyleColor(ImGuiCol_WindowBg, is_bad ? IM_COL32(74, 28, 30, 255) : IM_COL32(30, 56, 88, 255));
  ImGui::Begin("notices", nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_AlwaysAutoResize |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoMove);
  if (!frame.status.message.text.empty()) {
    if (ImGui::SmallButton("OK")) frame.ask(Dismiss{});
    ImGui::SameLine();
  }
  for (const Message& notice : notices)
    wrapped(std::string_view(notice.text).substr(0, notice.text.find_last_not_of('\n') + 1));
  ImGui::End();
  ImGui::PopStyleColor();
}

float side_panel_width(const Frame& frame, float room) {
  if (frame.view.panel == Panel::hidden || frame.view.mode == Mode::overview) return 0;
  // The experiments' charts get more, as far as the cards under the pictures can spare it.
  const bool shows_experiments = frame.view.panel == Panel::why && frame.snapshot.study;
  return shows_experiments ? std::clamp(room - em(57), em(26), em(36)) : em(26);
}

void panels(const Frame& frame) {
  const ImVec2 room = free_space();
  const float height = room.y - ImGui::GetTextLineHeightWithSpacing();
  const float side = side_panel_width(frame, room.x);
  const float width = std::max(em(10), side == 0 ? room.x : room.x - side - em(0.8F));
  pane("pictures", {width, height}, [&] { mode_panel(frame); });
  if (side == 0) return;
  ImGui::SameLine(0, em(0.8F));
  pane("side", {0, height}, [&] { side_panel(frame); });
}

}  // namespace

void mode_panel(const Frame& frame) {
  if (frame.view.mode == Mode::overview) return overview_panel(frame);
  if (frame.view.mode == Mode::scene) return scene_panel(frame);
  if (frame.view.mode == Mode::timeline) return timeline_panel(frame);
  if (frame.view.mode == Mode::grid) return grid_panel(frame);
  if (frame.view.mode == Mode::passes) return passes_panel(frame);
  frame.view.mode == Mode::order ? order_panel(frame) : compare_panel(frame);
}

void draw_window(const Frame& frame) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::Begin("mipfold", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse |
                   ImGuiWindowFlags_NoBringToFrontOnFocus);
  if (frame.snapshot.source) {
    read_keys(frame);
    top_bar(frame);
    if (frame.view.mode != Mode::overview) {
      toolbar(frame);
      headline(frame);
      mode_bar(frame);
    }
    ImGui::Spacing();
    panels(frame);
    status_line(frame);
    notice_box(frame);
    file_dialog(frame);
  } else if (const auto& progress = frame.status.progress) {
    ImGui::SetCursorPos({size.x / 2 - em(18), size.y / 2});
    progress_bar(*progress, em(36));
  }
  ImGui::End();
  keys_window(frame);
}

}  // namespace mipfold::viewer::ui
