#include <fmt/core.h>

#include <algorithm>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void right_aligned(const std::string& words, ImU32 colour = plain) {
  ImGui::TableNextColumn();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x -
                       ImGui::CalcTextSize(words.c_str()).x);
  text(words, colour);
}

void side_buttons(const Frame& frame, const Choice& choice) {
  for (int side = 0; side < side_count; ++side) {
    const bool is_shown = frame.view.sides.at(side) == choice;
    ImGui::PushStyleColor(ImGuiCol_Button,
                          is_shown ? side_colours.at(side) : ImGui::GetColorU32(ImGuiCol_Button));
    ImGui::PushStyleColor(ImGuiCol_Text, is_shown ? IM_COL32_BLACK : muted);
    if (ImGui::SmallButton(side_names.at(side))) frame.commands.emplace_back(PickStrategy{side, choice});
    ImGui::PopStyleColor(2);
    tooltip(fmt::format("Show {} as {}", choice.name(), side_names.at(side)));
    ImGui::SameLine(0, side == 0 ? 2 : -1);
  }
}

void row(const Frame& frame, const Reading& reading) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  side_buttons(frame, reading.choice);
  text(reading.result ? reading.result->label() : reading.choice.name());
  tooltip(reading.choice.strategy().summary);
  if (!reading.result) return right_aligned("…", muted);
  const Result& result = *reading.result;
  if (result.transport) {
    ImGui::SameLine();
    text(to_string(*result.transport), muted);
  }
  if (result.status != Result::Status::ok || !result.distance) {
    right_aligned(result.status == Result::Status::failed ? "failed" : "n/a", bad);
    return tooltip(result.reason);
  }
  const auto ratio = result.floor_ratio();
  right_aligned(result.device_us ? format_time(result.device_us->median) : "…");
  right_aligned(result.frame_us ? format_time(result.frame_us->median) : "…");
  right_aligned(ratio ? fmt::format("{:.{}f}×", *ratio, *ratio < 10 ? 2 : 0) : "…");
  right_aligned(is_float(frame.session.task().format)
                    ? fmt::format("{:.0e}", result.distance->error)
                    : fmt::format("{:.{}f}", result.distance->error, result.distance->error < 10 ? 2 : 0),
                result.distance->is_exact() ? good : bad);
}

}  // namespace

void strategies_panel(const Frame& frame) {
  std::vector<Reading> readings;
  for (const Choice& choice : Session::listed(frame.view)) readings.push_back(frame.session.reading(choice));
  // The table's own order, so that a row never moves from under the mouse.
  std::ranges::stable_sort(readings, {}, [](const Reading& reading) { return &reading.choice.strategy(); });

  if (!ImGui::BeginTable("strategies", 5, ImGuiTableFlags_RowBg)) return;
  ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthStretch);
  for (const float width : {4.1F, 4.1F, 2.9F, 2.9F})
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, width * ImGui::GetFontSize());
  ImGui::TableNextColumn();
  text("Every strategy", muted);
  for (const char* heading : {"device", "frame", "floor", "error"}) right_aligned(heading, muted);
  for (const Reading& reading : readings) {
    ImGui::PushID(reading.choice.name().c_str());
    row(frame, reading);
    ImGui::PopID();
  }
  ImGui::EndTable();
}

}  // namespace mipfold::viewer::ui
