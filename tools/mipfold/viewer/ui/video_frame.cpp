#include "viewer/ui/panels.hpp"
#include "viewer/ui/video_pictures.hpp"

namespace mipfold::viewer::ui {
namespace {

constexpr ImGuiWindowFlags unframed = ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollbar;

void title_card(const VideoLayout& video, ImVec2 room) {
  const std::string words = video.caption.value_or("");
  const float margin = em(room.x < room.y ? 1.5F : 4);
  const float width = room.x - 2 * margin;
  const Font font = wrapped_size(video.title, width, Font::title).y < room.y / 2 ? Font::title : Font::large;
  const float height =
      wrapped_size(video.title, width, font).y + em(2.4F) + wrapped_size(words, width, Font::heading).y;
  ImGui::SetCursorPos({margin + em(0.5F), std::max(0.0F, std::floor((room.y - height) / 2))});
  ImGui::BeginChild("title", {width, height + em(1)}, false, unframed);
  wrapped(video.title, plain, font);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  for (const int slot : {0, 1}) {
    const float left = at.x + em(3) * static_cast<float>(slot);
    fill_rect({left, at.y + em(0.7F)}, {left + em(3), at.y + em(1)}, slot_colours.at(slot));
  }
  ImGui::Dummy({0, em(1.8F)});
  wrapped(words, muted, Font::heading);
  ImGui::EndChild();
}

// Its height is fixed, so that the pictures do not move between scenes.
void caption_band(const std::string& words) {
  const ImVec2 size(free_space().x, em(free_space().x < em(50) ? 6.2F : 3.4F));
  const auto height_in = [&](Font font) {
    return wrapped_size(broken_at_spaces(words, size.x, font), size.x, font).y;
  };
  const Font font = height_in(Font::heading) <= size.y ? Font::heading : Font::body;
  ImGui::BeginChild("caption", size, false, unframed);
  ImGui::SetCursorPosY(std::max(0.0F, std::floor((size.y - height_in(font)) / 2)));
  wrapped(broken_at_spaces(words, size.x, font), plain, font);
  ImGui::EndChild();
}

// Bars below their labels suit a narrow space, if it is tall enough for them.
Chart as_rows_if_narrow(const Chart& chart, ImVec2 room) {
  if (chart.kind != Chart::Kind::bars || room.x > em(40)) return chart;
  Chart rows = chart;
  rows.kind = Chart::Kind::rows;
  return lay_out_chart(rows, room, em(1)).height <= room.y + 1 ? rows : chart;
}

void chart_card(const Chart& data) {
  begin_card("chart", {0, 0}, ImGuiWindowFlags_NoScrollbar);
  const ImVec2 room = free_space();
  const Chart chart = as_rows_if_narrow(data, room);
  const auto height_in = [&](Font font) {
    return static_cast<float>(lay_out_chart(chart, room, wrapped_size("x", 0, font).y).height);
  };
  const bool is_roomy = room.x > em(50) || (chart.kind == Chart::Kind::rows && room.x > em(33));
  const Font font =
      is_roomy && chart.points.size() < 9 && height_in(Font::heading) <= room.y ? Font::heading : Font::body;
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + std::max(0.0F, std::floor((room.y - height_in(font)) / 2)));
  push_font(font_of(font));
  if (chart.points.empty())
    text("Nothing has been measured for this chart.", muted);
  else
    chart_panel(chart, room.y);
  ImGui::PopFont();
  ImGui::EndChild();
}

}  // namespace

void draw_video_frame(const Frame& frame) {
  const VideoLayout& video = *frame.video;
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
  ImGui::Begin("video", nullptr, ImGuiWindowFlags_NoDecoration);
  const ImVec2 room = free_space();
  const bool is_upright = room.x < room.y;
  const bool footer_wraps = is_upright || width_of(video.footer) > room.x;
  const float footer_top = ImGui::GetCursorPosY() + room.y - em(footer_wraps ? 2 : 1);
  if (!video.title.empty()) {
    title_card(video, room);
  } else {
    caption_band(video.caption ? *video.caption : video.has_pictures ? headline_of(frame) : "");
    ImGui::BeginChild("body", {0, footer_top - em(0.4F) - ImGui::GetCursorPosY()}, false, unframed);
    if (video.has_pictures) {
      const ImVec2 beside_chart =
          is_upright ? ImVec2(0, std::floor(0.5F * free_space().y)) : ImVec2(std::floor(0.56F * room.x), 0);
      pane("pictures", video.chart ? beside_chart : ImVec2(),
           [&] { pictures_fill(frame) ? filled_pictures(frame) : mode_panel(frame); });
      if (!is_upright) ImGui::SameLine();
    }
    if (video.chart) chart_card(*video.chart);
    ImGui::EndChild();
  }
  ImGui::SetCursorPosY(footer_top);
  wrapped(elided(video.footer, 1.8F * room.x), muted);
  ImGui::End();
}

}  // namespace mipfold::viewer::ui
