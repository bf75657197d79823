// A frame as lanes of the host, GL and OpenCL, for each transport, on one time axis.
#include <algorithm>
#include <cmath>
#include <iterator>

#include "viewer/timeline_words.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

using Lane = Timeline::Lane;

struct StepLook {
  const char* name;
  ImU32 colour;
};
// By Timeline::Step. Blue and orange are left out, because they stand for A and B.
constexpr std::array<StepLook, 5> step_looks{{{"draw", muted},
                                              {"hand over", slot_colours[4]},
                                              {"reduce", slot_colours[2]},
                                              {"take back", slot_colours[3]},
                                              {"wait for the end", faint}}};
constexpr std::array lane_names{"Host", "OpenGL", "OpenCL"};

// Where times lie on the screen.
struct TimeAxis {
  float left = 0;
  float width = 0;
  double end_us = 0;

  [[nodiscard]] float x_of(double microseconds) const {
    return std::round(left + width * static_cast<float>(std::clamp(microseconds / end_us, 0.0, 1.0)));
  }
  // 1, 2 or 5 times a power of ten, with room for each label.
  [[nodiscard]] double tick_us() const {
    const double least = end_us * em(5.5F) / width;
    const double power = std::pow(10, std::floor(std::log10(least)));
    return power * (least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
  }
};

int lane_count(const TracedFrames& traced) { return !traced.problem.empty() ? 0 : traced.transport ? 3 : 2; }

std::string span_words(const Timeline::Span& span) {
  using enum Timeline::Step;
  const bool is_copy = span.lane != Lane::host && (span.step == send || span.step == receive);
  return fmt::format("{} {}", is_copy ? "copy" : step_looks.at(static_cast<std::size_t>(span.step)).name,
                     format_time(span.end_us - span.start_us));
}

void draw_lane(const TracedFrames& traced, Lane lane, const TimeAxis& axis, float height) {
  const Box row = reserve_box({free_space().x, height});
  const bool is_hovered = ImGui::IsItemHovered();
  const float top = row.corner.y;
  const float bottom = row.end().y;
  const float text_top = std::round(top + (height - em(1)) / 2);
  draw_text(lane_names.at(static_cast<std::size_t>(lane)), {row.corner.x, text_top}, 0, muted);
  fill_rect({axis.left, top}, {axis.left + axis.width, bottom}, backdrop);
  for (int tick = 1; tick * axis.tick_us() < axis.end_us; ++tick) {
    const float x = axis.x_of(tick * axis.tick_us());
    fill_rect({x, top}, {x + 1, bottom}, faded(faint, 0.6));
  }
  if (lane == Lane::opencl && traced.opencl_clock == Clock::host)
    draw_text("Not shown, because the device's timer is unreliable.", {axis.left + em(0.4F), text_top}, 0,
              muted);

  std::vector<Timeline::Span> spans;
  std::ranges::copy_if(traced.timeline.spans, std::back_inserter(spans),
                       [&](const Timeline::Span& span) { return span.lane == lane; });
  std::ranges::sort(spans, {}, &Timeline::Span::start_us);
  std::string hovered;
  for (std::size_t index = 0; index < spans.size(); ++index) {
    const Timeline::Span& span = spans[index];
    const float from = axis.x_of(span.start_us);
    const float to = std::max(axis.x_of(span.end_us) - 1, from + 2);
    const ImU32 colour = step_looks.at(static_cast<std::size_t>(span.step)).colour;
    fill_rect({from, top}, {to, bottom}, colour);
    // The words go inside the bar, or else in the gap after it.
    const std::string words = span_words(span);
    const float needed = width_of(words) + em(0.6F);
    const float next =
        index + 1 < spans.size() ? axis.x_of(spans[index + 1].start_us) : axis.left + axis.width;
    if (needed <= to - from)
      draw_text(words, {from + em(0.3F), text_top}, 0, colour == faint ? plain : backdrop);
    else if (needed <= next - to && colour != faint)
      draw_text(words, {to + em(0.3F), text_top}, 0, colour);
    if (const float mouse = ImGui::GetMousePos().x; is_hovered && mouse >= from - 2 && mouse <= to + 2)
      hovered += fmt::format("{}{}, from {}", hovered.empty() ? "" : "\n", words,
                             format_time(std::max(span.start_us, 0.0)));
  }
  if (!hovered.empty()) tooltip(hovered);
}

void draw_frames(const TracedFrames& traced, const TimeAxis& axis, float lane_height) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = free_space().x;
  if (!traced.problem.empty()) return wrapped(problem_text(traced), muted);
  const std::string figures = short_rate_text(traced.rate);
  draw_text(figures, {at.x + width, at.y}, 1, plain);
  text(elided(title_of(traced), width - width_of(figures) - em(1)));
  tooltip(fmt::format("In a long run without timers: {}.", frame_rate_text(traced.rate)));
  for (int lane = 0; lane < lane_count(traced); ++lane)
    draw_lane(traced, static_cast<Lane>(lane), axis, lane_height);
}

void draw_ticks(const TimeAxis& axis) {
  const Box row = reserve_box({free_space().x, em(1.2F)});
  for (int tick = 0; tick * axis.tick_us() <= axis.end_us; ++tick) {
    const double time = tick * axis.tick_us();
    const std::string label = tick == 0            ? "0"
                              : axis.end_us < 2000 ? fmt::format("{:g} µs", time)
                                                   : fmt::format("{:g} ms", time / 1000);
    if (axis.x_of(time) + width_of(label) / 2 <= row.end().x)
      draw_text(label, {axis.x_of(time), row.corner.y}, 0.5F, muted);
  }
}

void draw_steps_legend() {
  for (const StepLook& look : step_looks) {
    const Box swatch = reserve_box({em(0.8F), em(1)});
    fill_rect(swatch.at(0, 0.15), swatch.at(1, 0.95), look.colour);
    ImGui::SameLine(0, em(0.3F));
    text(look.name, muted);
    if (&look != &step_looks.back()) ImGui::SameLine(0, em(1));
  }
}

std::string timeline_note(const Frame& frame) {
  const auto& all = frame.snapshot.timelines;
  const int late = frame.snapshot.setup.late;
  std::string note = late == 0
                         ? "Each row is one measured frame, with a hot cache."
                         : fmt::format("OpenCL's rows are {} measured frames, with a hot cache.", late + 1);
  note += " The figures at the right come from long runs without timers.";
  if (std::ranges::count(all, Clock::host, &TracedFrames::gl_clock) != 0)
    note += " OpenGL's timer is unreliable here, so the host waits for each of its steps and times it.";
  // A video's footer may name the device of stored times.
  return frame.is_video()
             ? fmt::format("{} Traced on {}.", note, short_device_name(frame.snapshot.devices.at(Api::gl)))
             : note;
}

}  // namespace

void timeline_panel(const Frame& frame) {
  begin_card("timeline", {0, 0}, frame.is_video() ? ImGuiWindowFlags_NoScrollbar : 0);
  const auto& all = frame.snapshot.timelines;
  if (all.empty()) {
    text(frame.view.is_paused ? "The frames are traced when you resume." : "Tracing frames…", muted);
    return ImGui::EndChild();
  }
  const float gap = std::max(1.0F, em(0.13F));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, gap});
  const ImVec2 room = free_space();
  const std::string note = timeline_note(frame);
  TimeAxis axis{ImGui::GetCursorScreenPos().x + em(4.4F), room.x - em(4.4F), 1};
  const float spacing = em(0.45F);
  float words_height = em(2.2F) + 2 * gap + wrapped_size(note, room.x, Font::body).y;
  int lanes = 0;
  for (const TracedFrames& traced : all) {
    axis.end_us = std::max(axis.end_us, traced.timeline.total_us);
    lanes += lane_count(traced);
    words_height +=
        spacing + 2 * gap +
        (traced.problem.empty() ? em(1) : wrapped_size(problem_text(traced), room.x, Font::body).y);
  }
  const float lane_height = std::clamp(
      std::floor((room.y - words_height) / static_cast<float>(std::max(lanes, 1))) - gap, em(1), em(3));
  // The rows that could not be traced go below the axis, which is not theirs.
  for (const bool is_traced : {true, false}) {
    for (const TracedFrames& traced : all) {
      if (traced.problem.empty() != is_traced) continue;
      if (&traced != &all.front()) ImGui::Dummy({0, spacing});
      draw_frames(traced, axis, lane_height);
    }
    if (!is_traced || lanes == 0) continue;
    draw_ticks(axis);
    draw_steps_legend();
    wrapped(note, muted);
  }
  ImGui::PopStyleVar();
  ImGui::EndChild();
}

}  // namespace mipfold::viewer::ui
