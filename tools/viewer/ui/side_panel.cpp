#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void figure(std::string_view label, std::string_view value, std::string_view note, std::string_view help,
            Font font, ImU32 colour = plain, ImU32 note_colour = muted) {
  ImGui::TableNextColumn();
  ImGui::BeginGroup();
  text(label, muted);
  text(value, colour, font);
  if (!note.empty()) text(note, note_colour);
  ImGui::EndGroup();
  tooltip(help);
}

void timing_figure(std::string_view label, const std::optional<Timing>& timing, std::string_view help,
                   ImU32 colour) {
  figure(label, timing ? format_time(timing->median) : "…",
         timing ? fmt::format("±{:.0f}% in {} runs", timing->noise * 100, timing->samples) : " ", help,
         Font::figure, colour);
}

void figures(const Frame& frame, const Result& result, ImU32 colour) {
  if (!ImGui::BeginTable("figures", 3, ImGuiTableFlags_SizingStretchSame)) return;
  const bool by_host = result.clock == Result::Clock::host;
  timing_figure(by_host ? "Device (host clock)" : "Device time", result.device_us,
                by_host ? "The passes alone. This runs on the CPU, so the host's clock times it."
                        : "The passes alone, by the device's own clock.",
                colour);
  timing_figure(
      "Frame time", result.frame_us,
      "From a draw that uses the source to a draw that uses the result, by the host's clock. It includes "
      "the hand-over to OpenCL, or the copies to the CPU and back.",
      plain);
  const auto ratio = result.floor_ratio();
  figure(
      "Over the floor", ratio ? fmt::format("{:.2f}×", *ratio) : "…",
      result.floor_us ? "floor " + format_time(result.floor_us->median) : " ",
      "The floor is the time to only read the source and write the result, in the same API. 1× is the limit.",
      Font::figure);
  ImGui::EndTable();

  const reference::Distance distance = result.distance.value_or(reference::Distance{});
  text("Worst error", muted);
  tooltip(
      "The largest distance from the double-precision answer. Rounding once to 8 bits costs up to 0.5 "
      "codes.");
  ImGui::SameLine();
  text(fmt::format("{}, {}", format_error(distance.error, frame.session.task().format),
                   distance.is_exact() ? "exact" : "not exact"),
       distance.is_exact() ? good : bad);
  ImGui::SameLine(0, ImGui::GetFontSize() * 1.5F);
  text("Transport", muted);
  tooltip("How the GL texture reaches OpenCL. `mipfold doctor` says which transports work here.");
  ImGui::SameLine();
  text(result.transport                        ? to_string(*result.transport)
       : result.used.strategy().api == Api::gl ? "none, stays in GL"
                                               : "read back to the host");
}

// From zero, so that noise looks as small as it is.
void history_graph(std::span<const double> history, std::optional<Timing> floor, ImU32 colour) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = ImGui::GetContentRegionAvail();
  if (history.size() < 2 || size.y < ImGui::GetFontSize() * 2) return;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, IM_COL32(19, 21, 26, 255), 4);
  const double top = 1.4 * std::max(std::ranges::max(history), floor ? floor->median : 0);
  const auto height_of = [&](double time) { return corner.y + size.y * static_cast<float>(1 - time / top); };
  if (floor)
    canvas.AddLine({corner.x, height_of(floor->median)}, {corner.x + size.x, height_of(floor->median)},
                   muted);

  std::vector<ImVec2> points;
  for (const double time : history) {
    const float place = static_cast<float>(points.size()) / static_cast<float>(history.size() - 1);
    points.emplace_back(corner.x + size.x * place, height_of(time));
  }
  canvas.AddPolyline(points.data(), static_cast<int>(points.size()), colour, 0, 2);
  canvas.AddText({corner.x + 6, corner.y + 3}, muted,
                 fmt::format("Device time, 0 to {}. The grey line is the floor.", format_time(top)).c_str());
}

}  // namespace

void strategy_picker(const Frame& frame, int side) {
  ImGui::AlignTextToFramePadding();
  text(side_names.at(side), side_colours.at(side));
  ImGui::SameLine();
  const Choice& current = frame.view.sides.at(side);
  ImGui::SetNextItemWidth(-1);
  const Reading reading = frame.session.reading(current);
  if (!ImGui::BeginCombo("##strategy", (reading.result ? reading.result->label() : current.name()).c_str(),
                         ImGuiComboFlags_HeightLargest))
    return;
  for (const Strategy& strategy : strategies()) {
    if (ImGui::Selectable(std::string(strategy.name).c_str(), &strategy == &current.strategy()))
      frame.commands.emplace_back(PickStrategy{side, Choice(strategy)});
    ImGui::SameLine(ImGui::GetFontSize() * 8);
    text(strategy.summary, muted);
  }
  ImGui::EndCombo();
}

void side_figures(const Frame& frame, int side) {
  const Reading reading = frame.session.reading(frame.view.sides.at(side));
  if (!reading.result) return text("Compiling and verifying…", muted);
  const Result& result = *reading.result;
  if (result.status != Result::Status::ok) {
    text(to_string(result.status), bad, Font::heading);
    return wrapped(result.reason);
  }
  wrapped(fmt::format("{} ({} {} in all)", result.used.strategy().summary, result.passes,
                      result.passes == 1 ? "pass" : "passes"));
  ImGui::Spacing();
  figures(frame, result, side_colours.at(side));
  history_graph(reading.history, result.floor_us, side_colours.at(side));
}

}  // namespace mipfold::viewer::ui
