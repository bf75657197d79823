#include "viewer/ui/video_pictures.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace mipfold::viewer::ui {
namespace {

// Beyond this, too little of a long image would be left to recognise.
constexpr double max_crop = 3;

struct OverlayWords {
  std::string words;
  ImU32 colour = plain;
  Font font = Font::body;
};
using OverlayLine = std::vector<OverlayWords>;

std::vector<OverlayLine> overlay_lines(const Frame& frame, int slot, bool is_brief) {
  const SlotState& shown = frame.slots[slot];
  const ImU32 colour = slot_colours.at(slot);
  const std::string name = side_name(shown.choice, shown.result ? shown.result->used : shown.choice);
  const std::string label = script_label(frame, slot);
  const Font font = is_brief ? Font::body : Font::heading;
  std::vector<OverlayLine> lines{
      {{slot_names.at(slot), colour, font}, {label.empty() ? name : label, plain, font}}};
  if (!label.empty() && !is_brief) lines.push_back({{name, muted}});
  if (!shown.result || shown.result->status != Result::Status::ok) return lines;

  const Result& result = *shown.result;
  const bool by_frames = shows_frame_time(frame, result);
  if (const auto& time = by_frames ? result.frame_us : result.device_us)
    lines.push_back({{format_time(time->median), colour, is_brief ? Font::heading : Font::large},
                     {by_frames ? "frame time" : "device time", muted}});
  const auto& other_time = by_frames ? result.device_us : result.frame_us;
  if (const auto ratio = result.floor_ratio(); ratio && other_time && !is_brief) {
    lines.push_back({{fmt::format("{} a plain read; {} {}", format_factor(*ratio),
                                  by_frames ? "passes" : "frame", format_time(other_time->median))}});
    std::string how = cache_text(frame);
    if (result.transport) how += ", " + result.transport_text();
    lines.push_back({{how + (result.clock == Clock::host ? ", CPU clock" : ""), muted}});
  }
  const Format format = frame.task().format;
  lines.push_back({!result.distance ? OverlayWords{accuracy_text(result, format), muted}
                   : result.is_exact()
                       ? OverlayWords{exactness_text(result), good}
                       : OverlayWords{"max error " + format_error(result.distance->error, format), bad}});
  return lines;
}

// Shortens the line until it fits, and returns its size.
ImVec2 fit_line(OverlayLine& line, float max_width) {
  ImVec2 size(-em(0.5F), 0);
  for (auto& [words, colour, font] : line) {
    size.x += em(0.5F);
    if (size.x + width_of(words, font) > max_width) font = Font::body;
    if (font == Font::body) words = elided(words, max_width - size.x);
    size = {size.x + width_of(words, font), std::max(size.y, size_of(*font_of(font)))};
  }
  return size;
}

// `anchor` is 0 for the top left corner of the box, and 1 for its top right.
void timings_overlay(const Frame& frame, int slot, const Box& box, float anchor) {
  const float margin = em(0.45F);
  const float leading = em(0.12F);
  std::vector<OverlayLine> lines = overlay_lines(frame, slot, box.size.y < em(18));
  std::vector<float> heights;
  ImVec2 size(0, 2 * margin - leading);
  for (OverlayLine& line : lines) {
    const ImVec2 taken = fit_line(line, box.size.x - 4 * margin);
    heights.push_back(taken.y);
    size = {std::max(size.x, std::ceil(taken.x) + 2 * margin), size.y + taken.y + leading};
  }
  const ImVec2 corner(std::round(box.corner.x + margin + anchor * (box.size.x - size.x - 2 * margin)),
                      box.corner.y + margin);
  fill_rect(corner, {corner.x + size.x, corner.y + size.y}, faded(backdrop, 0.93), em(0.3F));
  float top = corner.y + margin;
  for (std::size_t row = 0; row < lines.size(); ++row) {
    float left = corner.x + margin;
    for (const auto& [words, colour, font] : lines[row]) {
      // The baseline is at four fifths of a font's height.
      const float drop = std::round(0.8F * (heights[row] - size_of(*font_of(font))));
      push_font(font_of(font));
      draw_text(words, {left, top + drop}, 0, colour);
      ImGui::PopFont();
      left += width_of(words, font) + em(0.5F);
    }
    top += heights[row] + leading;
  }
}

// The zoom at which the image covers a box that it would otherwise fit in.
double crop_for(ImVec2 box, Size image) {
  const double ratio = static_cast<double>(box.x) * image.height / (static_cast<double>(box.y) * image.width);
  return std::max(ratio, 1 / ratio);
}

Viewport covering_viewport(const Frame& frame) {
  const ImVec2 size(std::max(1.0F, free_space().x), std::max(1.0F, free_space().y));
  const Size image = frame.task().size;
  return Viewport::at_cursor(size, image, frame.view.centre,
                             frame.view.zoom * std::min(max_crop, crop_for(size, image)));
}

// If a side has no picture, says why in the lower part of its box.
void explain_in_box(const Frame& frame, int slot, const Box& box) {
  if (frame.slots[slot].details.plan) return;
  ImGui::SetCursorScreenPos({box.corner.x + em(0.9F), box.corner.y + em(4.2F)});
  pane(slot_names.at(slot), {std::max(1.0F, box.size.x - em(1.8F)), 0},
       [&] { explain_missing_result(frame, slot); });
}

void one_filled_picture(const Frame& frame) {
  const View& view = frame.view;
  const Viewport viewport = covering_viewport(frame);
  const int flipped = view.mode == Mode::flip ? view.flipped_slot() : 0;
  if (view.mode == Mode::wipe)
    draw_wiped_results(frame, viewport);
  else
    draw_result(frame, viewport, flipped);
  for (const int slot : {0, 1}) {
    if (view.mode == Mode::flip && slot != flipped) continue;
    const Box half{viewport.at(0.5 * slot, 0), {viewport.size.x / 2, viewport.size.y}};
    timings_overlay(frame, slot, half, static_cast<float>(slot));
    explain_in_box(frame, slot, half);
  }
}

// Chooses the columns that crop the image least and leave no cell empty. A cell must hold its timings.
int best_columns(int count, ImVec2 room, Size image) {
  const auto cost = [&](int columns) {
    const int rows = (count + columns - 1) / columns;
    const ImVec2 cell(room.x / static_cast<float>(columns), room.y / static_cast<float>(rows));
    return crop_for(cell, image) * (rows * columns > count ? 2 : 1) * (cell.x < em(17) ? 2 : 1);
  };
  int best = 1;
  for (int columns = 2; columns <= count; ++columns)
    if (cost(columns) < cost(best)) best = columns;
  return best;
}

void filled_cells(const Frame& frame, int count) {
  const ImVec2 origin = ImGui::GetCursorPos();
  const ImVec2 room(std::max(1.0F, free_space().x), std::max(1.0F, free_space().y));
  const float gap = em(0.3F);
  const int columns = best_columns(count, room, frame.task().size);
  const int rows = (count + columns - 1) / columns;
  const ImVec2 pitch(std::floor((room.x + gap) / static_cast<float>(columns)),
                     std::floor((room.y + gap) / static_cast<float>(rows)));
  for (int slot = 0; slot < count; ++slot) {
    const int row = slot / columns;
    ImGui::SetCursorPos({origin.x + pitch.x * static_cast<float>(slot % columns),
                         origin.y + pitch.y * static_cast<float>(row)});
    pane(slot_names.at(slot), {std::max(1.0F, pitch.x - gap), std::max(1.0F, pitch.y - gap)}, [&] {
      const Viewport viewport = covering_viewport(frame);
      draw_result(frame, viewport, slot);
      timings_overlay(frame, slot, viewport, 0);
      explain_in_box(frame, slot, viewport);
    });
  }
}

}  // namespace

bool is_narrow_video(const Frame& frame) {
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  return frame.is_video() && size.x < 1.2F * size.y;
}

std::string script_label(const Frame& frame, int slot) {
  return frame.is_video() && slot < std::ssize(frame.video->labels) ? frame.video->labels[slot] : "";
}

bool pictures_fill(const Frame& frame) {
  const Mode mode = frame.view.mode;
  constexpr std::array flat_modes{Mode::side_by_side, Mode::wipe, Mode::flip, Mode::grid, Mode::difference};
  return std::ranges::count(flat_modes, mode) != 0 &&
         frame.video->fills.value_or(mode == Mode::grid || is_narrow_video(frame));
}

void filled_pictures(const Frame& frame) {
  const View& view = frame.view;
  const bool is_difference = view.mode == Mode::difference;
  const bool is_against_b = is_difference && view.against == Against::b;
  pane("filled", {0, is_difference ? -ImGui::GetFrameHeightWithSpacing() : 0}, [&] {
    if (view.mode == Mode::wipe || view.mode == Mode::flip || is_against_b) return one_filled_picture(frame);
    filled_cells(frame, view.mode == Mode::grid ? static_cast<int>(view.slots.size()) : 2);
  });
  if (!is_difference) return;
  caption(is_against_b ? "A against B:" : "Each against its reference:");
  heat_legend(frame);
}

}  // namespace mipfold::viewer::ui
