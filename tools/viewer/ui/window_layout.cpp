#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void image_picker(const Frame& frame) {
  const auto& names = frame.session.inputs().names;
  const auto short_name = [&](int index) { return std::filesystem::path(names[index]).filename().string(); };
  ImGui::AlignTextToFramePadding();
  text("Source", muted);
  ImGui::SameLine();
  if (names.size() == 1) return text(short_name(0));
  ImGui::SetNextItemWidth(-1);
  if (!ImGui::BeginCombo("##image", short_name(frame.view.image).c_str(), ImGuiComboFlags_HeightLarge))
    return;
  for (int index = 0; index < std::ssize(names); ++index) {
    ImGui::PushID(index);
    if (ImGui::Selectable("##name", index == frame.view.image)) frame.commands.emplace_back(ShowImage{index});
    ImGui::SameLine(ImGui::GetStyle().WindowPadding.x);
    text(short_name(index));
    ImGui::PopID();
  }
  ImGui::EndCombo();
}

// On the corner of the picture that was drawn last.
void size_label(Size size, const std::string& more = "") {
  const std::string words = fmt::format("{}×{}{}", size.width, size.height, more);
  const ImVec2 extent = ImGui::CalcTextSize(words.c_str());
  const ImVec2 pad = ImGui::GetStyle().FramePadding;
  const ImVec2 corner(ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y - extent.y - 2 * pad.y);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(corner, {corner.x + extent.x + 2 * pad.x, ImGui::GetItemRectMax().y},
                       IM_COL32(11, 12, 15, 200));
  canvas.AddText({corner.x + pad.x, corner.y + pad.y}, plain, words.c_str());
}

void source_picture(const Frame& frame, Picture& picture, ImVec2 size) {
  const Task& task = frame.session.task();
  image_panel(frame, picture, frame.session.source().texture().name(), {task.size.width, task.size.height},
              size);
  const std::string zoom = frame.view.zoom > 1 ? fmt::format(", zoom {:.1f}×", frame.view.zoom) : "";
  size_label(task.size, fmt::format(" {}{}", to_string(task.format), zoom));
}

void result_picture(const Frame& frame, int side, Picture& picture, ImVec2 size) {
  const auto& levels = frame.session.task().levels;
  const int level = std::min(frame.view.level, static_cast<int>(levels.size()) - 1);
  const Job* job = frame.session.reading(frame.view.sides.at(side)).job;
  const auto extent = [](const Axis& axis) {
    return static_cast<double>(axis.source) * axis.unit / axis.step;
  };
  image_panel(frame, picture, job != nullptr ? job->texture(level) : 0,
              {extent(levels[level].x), extent(levels[level].y)}, size);
  size_label(levels[level].target());
}

void status_line(const Frame& frame) {
  if (!frame.session.message().empty()) return text(frame.session.message(), bad);
  std::string line =
      frame.session.inputs().measure.cache == MeasureOptions::Cache::cold ? "Cold cache" : "Hot cache";
  for (const auto& [api, info] : frame.session.devices()) {
    line += fmt::format("   ·   {}: {}{}", to_string(api), info.name,
                        api != Api::cpu && info.processor == Processor::cpu ? ", in software" : "");
  }
  text(line, muted);
}

}  // namespace

void draw_window(const Frame& frame, Pictures& pictures) {
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("mipfold", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse);
  toolbar(frame);

  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float width = std::max(1.0F, std::floor((room.x - 2 * style.ItemSpacing.x) / 3));
  const float height = room.y - ImGui::GetTextLineHeightWithSpacing();
  // As tall as the list of strategies with its heading.
  const float card =
      static_cast<float>(strategies().size()) * (ImGui::GetFontSize() + 2 * style.CellPadding.y) +
      2 * style.WindowPadding.y;
  const ImVec2 picture(width, std::max(1.0F, std::floor(height - card - ImGui::GetFrameHeightWithSpacing() -
                                                        style.ItemSpacing.y)));

  for (int column = 0; column <= side_count; ++column) {
    if (column > 0) ImGui::SameLine();
    ImGui::PushID(column);
    ImGui::BeginChild(
        "column", {width, height}, false,
        ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    if (column == 0) {
      image_picker(frame);
      source_picture(frame, pictures[0], picture);
    } else {
      strategy_picker(frame, column - 1);
      result_picture(frame, column - 1, pictures.at(column), picture);
    }
    ImGui::BeginChild("card", {0, 0}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    if (column == 0)
      strategies_panel(frame);
    else
      side_figures(frame, column - 1);
    ImGui::EndChild();
    ImGui::EndChild();
    ImGui::PopID();
  }
  status_line(frame);
  ImGui::End();
}

}  // namespace mipfold::viewer::ui
