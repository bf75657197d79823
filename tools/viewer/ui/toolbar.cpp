#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void factor_slider(const Frame& frame) {
  const Task& task = frame.session.task();
  // A new factor means compiling and verifying again, so it is sent only when the slider is let go.
  int& held = *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("held"), -1);
  int stop = held >= 0 ? held : nearest_stop(task);
  const auto* by = std::get_if<By>(&frame.view.target);
  const std::string label = held >= 0 || by != nullptr
                                ? fmt::format("by {}", held >= 0 ? factors.at(stop) : by->factor)
                            : task.is_chain() ? "every mip level"
                                              : "to " + to_string(task.levels.front().target());
  text("Reduce", muted);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ImGui::GetFontSize() * 17);
  ImGui::SliderInt("##factor", &stop, 0, factors.size() - 1, label.c_str(), ImGuiSliderFlags_NoInput);
  if (ImGui::IsItemDeactivated()) frame.commands.emplace_back(SetTarget{By{factors.at(stop)}});
  held = ImGui::IsItemActive() ? stop : -1;
  tooltip("The side of the block that becomes one texel. Keys: [ and ]");
}

void level_slider(const Frame& frame) {
  const int count = static_cast<int>(frame.session.task().levels.size());
  int level = std::min(frame.view.level + 1, count);
  ImGui::SetNextItemWidth(ImGui::GetFontSize() * 9);
  if (ImGui::SliderInt("##level", &level, 1, count, "level %d", ImGuiSliderFlags_NoInput))
    frame.commands.emplace_back(ShowLevel{level - 1});
  ImGui::SameLine();
}

void button(const Frame& frame, const char* label, const Command& command, std::string_view help) {
  ImGui::SameLine();
  if (ImGui::Button(label)) frame.commands.push_back(command);
  tooltip(help);
}

void read_keys(const Frame& frame) {
  // Characters rather than keys, so that they work on any keyboard layout.
  for (const ImWchar typed : ImGui::GetIO().InputQueueCharacters) {
    if (typed == 'f' || typed == 'F') frame.commands.emplace_back(FitImage{});
    if (typed == 'x' || typed == 'X') frame.commands.emplace_back(SwapSides{});
    if (typed == ' ') frame.commands.emplace_back(TogglePause{});
    if (typed == '+' || typed == '=' || typed == '-')
      frame.commands.emplace_back(Zoom{typed == '-' ? 0.5 : 2, frame.view.centre});
    if (typed == '[' || typed == ']') {
      const int stop = nearest_stop(frame.session.task()) + (typed == '[' ? -1 : 1);
      frame.commands.emplace_back(SetTarget{By{factors.at(std::clamp<int>(stop, 0, factors.size() - 1))}});
    }
  }
}

void verdict(const Frame& frame) {
  const auto a = frame.session.reading(frame.view.sides[0]).result;
  const auto b = frame.session.reading(frame.view.sides[1]).result;
  const std::string sentence = a && b ? which_is_faster(*a, *b) : "";
  const bool is_hopeless = (a && a->status != Result::Status::ok) || (b && b->status != Result::Status::ok);
  const bool fits_as_heading = width_of(sentence, Font::heading) <= ImGui::GetContentRegionAvail().x;
  if (frame.view.sides[0] == frame.view.sides[1])
    text("A and B are the same strategy.", muted, Font::heading);
  else if (sentence.empty())
    text(is_hopeless ? "One side has no time; its panel says why." : "Measuring…", muted, Font::heading);
  else
    text(sentence, plain, fits_as_heading ? Font::heading : Font::body);
}

}  // namespace

void toolbar(const Frame& frame) {
  read_keys(frame);
  const bool is_chain = frame.session.task().is_chain();
  if (!ImGui::BeginTable("toolbar", 2)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed,
                          ImGui::GetFontSize() * (is_chain ? 42.6F : 33));
  ImGui::TableNextColumn();
  verdict(frame);
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  if (is_chain) level_slider(frame);
  factor_slider(frame);
  button(frame, "Swap", SwapSides{}, "Exchange A and B. Key: X");
  button(frame, "Fit", FitImage{},
         "Show the whole image. Drag a picture to pan, and scroll to zoom. Keys: F, + and -");
  button(frame, frame.view.paused ? "Resume###pause" : "Pause###pause", TogglePause{},
         "Stop or resume measuring. Key: space");
  ImGui::EndTable();
}

}  // namespace mipfold::viewer::ui
