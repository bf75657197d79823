#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

ImU32 colour_of(int colour_index) {
  if (colour_index < 0)
    return colour_index == Drawing::plain ? plain : colour_index == Drawing::muted ? muted : faint;
  const unsigned rgb = series_colour(colour_index);
  return IM_COL32(rgb >> 16, rgb >> 8 & 255, rgb & 255, 255);
}

// Rows take two lines each. If they would scroll, bars beside their labels take one.
Drawing lay_out_to_fit(Chart chart, ImVec2 room) {
  Drawing drawing = lay_out_chart(chart, room, ImGui::GetFontSize());
  if (chart.kind != Chart::Kind::rows || drawing.height <= room.y + 1) return drawing;
  chart.kind = Chart::Kind::bars;
  chart.y.label = "time";  // A bar has no part for the passes, so only the tooltip gives them.
  chart.guides.clear();    // Their labels are too wide for what is left beside the names.
  return lay_out_chart(chart, room, ImGui::GetFontSize());
}

}  // namespace

Drawing lay_out_chart(const Chart& chart, ImVec2 room, float font_size) {
  // Dear ImGui gives a font's size as the height of its line, which is more than an em.
  return lay_out_within(chart, room.x, room.y, 0.88 * font_size);
}

std::optional<ChartClick> chart_panel(const Chart& chart, float height, std::string_view help) {
  const Drawing drawing = lay_out_to_fit(chart, {free_space().x, height});
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto on_screen = [&](Drawing::Position at) {
    return ImVec2(std::round(corner.x + static_cast<float>(at.x)),
                  std::round(corner.y + static_cast<float>(at.y)));
  };
  ImGui::InvisibleButton(chart.title.c_str(), {std::max(1.0F, static_cast<float>(drawing.width)),
                                               static_cast<float>(drawing.height)});
  const bool is_rows = chart.kind == Chart::Kind::rows;
  const bool is_bars = is_rows || chart.kind == Chart::Kind::bars;
  const double row =
      is_bars && drawing.points.size() > 1 ? drawing.points[1].y - drawing.points[0].y : 1.5 * drawing.em;

  // The mouse selects a bar anywhere in its row, and a point on its dot or its label.
  std::optional<std::size_t> hovered;
  double nearest = is_bars ? row / 2 + 1 : 1.2 * drawing.em;
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  for (std::size_t i = 0; i < drawing.points.size() && ImGui::IsItemHovered(); ++i) {
    const ImVec2 at = on_screen(drawing.points[i]);
    double distance = std::hypot(is_bars ? 0 : at.x - mouse.x, at.y - mouse.y);
    if (i < drawing.labels.size()) {
      const ImVec2 label = on_screen(drawing.labels[i]);
      if (mouse.x > label.x && mouse.x < label.x + width_of(chart.points[i].label_and_note()))
        distance = std::min<double>(distance, 2 * std::abs(label.y - mouse.y));
    }
    if (distance > nearest) continue;
    nearest = distance;
    hovered = i;
  }
  if (hovered) {
    const ImVec2 at = on_screen(drawing.points[*hovered]);
    const auto half = static_cast<float>(row / 2);
    if (is_bars)
      fill_rect({corner.x, at.y - half}, {ImGui::GetItemRectMax().x, at.y + half}, faint);
    else
      draw_list().AddCircleFilled(at, em(0.8F), faint);
  }

  for (const auto& [kind, colour_index, from, to, words, anchor] : drawing.shapes) {
    using Kind = Drawing::Shape::Kind;
    const ImVec2 at = on_screen(from);
    if (kind == Kind::box) fill_rect(at, on_screen(to), colour_of(colour_index));
    if (kind == Kind::line)
      draw_list().AddLine(at, on_screen(to), colour_of(colour_index), colour_index >= 0 ? 2 : 1);
    if (kind == Kind::dot) draw_list().AddCircleFilled(at, em(0.3F), colour_of(colour_index));
    if (kind == Kind::ring) draw_list().AddCircle(at, em(0.56F), colour_of(colour_index));
    if (kind == Kind::text)
      draw_text(words, {at.x, at.y - em(0.5F)}, static_cast<float>(anchor), colour_of(colour_index));
  }

  if (!hovered) return std::nullopt;
  const Chart::Point& point = chart.points[*hovered];
  const std::string figures =
      chart.y.unit == Chart::Unit::microseconds
          ? fmt::format("{} ±{:.0f}%{}", format_time(point.y), point.noise * 100,
                        is_rows ? ", passes " + format_time(point.x) : "")
      : is_bars ? fmt::format("{:.3g}", point.y)
                : fmt::format("{} {:.3g}, {} {:.3g}", chart.y.label, point.y, chart.x.label, point.x);
  tooltip(fmt::format("{}: {}{}{}", point.label, figures, help.empty() ? "" : "\n", help));
  for (const ImGuiMouseButton button : {ImGuiMouseButton_Left, ImGuiMouseButton_Right})
    if (ImGui::IsMouseClicked(button)) return ChartClick{*hovered, button};
  return std::nullopt;
}

}  // namespace mipfold::viewer::ui
