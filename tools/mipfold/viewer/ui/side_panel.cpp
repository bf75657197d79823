#include "runtime/choices.hpp"
#include "viewer/timeline_words.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void strategies_chart(const Frame& frame, Chart chart, float height) {
  if (chart.points.empty()) return;
  std::vector<Choice> choices;
  for (Chart::Point& point : chart.points) {
    const Choice& choice = choices.emplace_back(
        std::ranges::find(frame.snapshot.run.results, point.label, &Result::label)->asked);
    const auto slot = std::ranges::find(frame.view.slots, choice) - frame.view.slots.begin();
    if (!choice.own_rules().empty()) point.label = side_name(choice, choice);
    if (point.label.starts_with(example_prefix)) point.label.erase(0, example_prefix.size());
    point.label = elided(short_name(point.label), em(chart.kind == Chart::Kind::rows ? 11 : 7.5F));
    if (slot < std::ssize(frame.view.slots)) point.label.insert(0, fmt::format("{}: ", slot_names.at(slot)));
  }
  if (const auto click = chart_panel(chart, height, "Click to show it as B, or right-click for A."))
    frame.send(PickStrategy{click->button == ImGuiMouseButton_Left ? 1 : 0, choices[click->point]});
}

void untimed_list(const Frame& frame, const Run& run) {
  const char* when = frame.view.is_paused       ? "when you resume"
                     : frame.state.is_recording ? "after the recording"
                                                : "while the mouse is still";
  if (const int left = frame.snapshot.unranked; left > 0)
    wrapped(fmt::format("{} more will be timed {}.", left, when), muted);
  for (const Result& result : run.results) {
    if (result.status == Result::Status::ok) continue;
    ImGui::PushID(result.label().c_str());
    const bool waits = frame.snapshot.waits_for_click(result);
    if (waits && ImGui::SmallButton("Run once")) frame.ask(RunOnce{result.asked});
    if (waits) ImGui::SameLine();
    text(fmt::format("{}: {}", short_name(result.label()),
                     waits ? "about " + format_time(result.estimate_us.value_or(0))
                           : std::string(to_string(result.status))),
         result.has_failed() ? bad : muted);
    tooltip(waits ? "It would freeze the window for that long, so it waits for a click." : result.reason);
    ImGui::PopID();
  }
}

// The axis starts at zero, so that noise looks as small as it is.
void history_graph(std::span<const double> history, const std::optional<Timing>& floor, float height,
                   ImU32 colour) {
  const Box box = reserve_box({free_space().x, height}, backdrop);
  if (history.size() < 2) return;
  const double top = 1.5 * std::max(std::ranges::max(history), floor ? floor->median : 0);
  const auto at = [&](double x, double time) { return box.at(x, 1 - time / top); };
  if (floor) draw_list().AddLine(at(0, floor->median), at(1, floor->median), muted);
  std::vector<ImVec2> points(history.size());
  const int last = static_cast<int>(history.size()) - 1;
  for (int run = 0; run <= last; ++run) points[run] = at(1.0 * run / last, history[run]);
  draw_line(draw_list(), points, colour, 2);
  overlay_text(fmt::format("{} runs, 0 to {}; grey: only reading", history.size(), format_time(top)), box, {},
               muted);
}

// A frame of `longest_us` fills the width.
void frame_split(const Result& result, double longest_us, ImU32 colour) {
  if (!result.device_us || !result.frame_us) return;
  const Api api = result.api();
  const double passes = result.device_us->median;
  const double rest = result.frame_us->median - passes;
  const auto share =
      static_cast<float>(result.frame_us->median / std::max(longest_us, result.frame_us->median));
  ImGui::BeginGroup();
  const Box bar = reserve_box({std::max(2.0F, free_space().x * share), em(0.7F)}, muted);
  fill_rect(bar.corner, bar.at(std::max(2.0 / bar.size.x, passes / (passes + std::max(rest, 0.0))), 1),
            colour);
  text(fmt::format("{} {}", info_of(api).work, format_time(passes)), colour);
  ImGui::SameLine();
  const std::string what = result.transport
                               ? fmt::format("{} {}", to_string(*result.transport), info_of(api).overhead)
                               : std::string(info_of(api).overhead);
  text(compare_times(*result.frame_us, *result.device_us) == Verdict::slower
           ? fmt::format("+ {} {}", what, format_time(rest))
           : "+ no measurable overhead",
       muted);
  ImGui::EndGroup();
  tooltip("The frame time, split into device time and overhead, such as handing textures to OpenCL.");
  if (!result.frame_rate) return;
  text("Frames " + short_rate_text(*result.frame_rate), muted);
  tooltip(
      fmt::format("Frame after frame over {}, with no wait at the end of each.", result.transport_text()));
  if (result.frame_rate->late > 0) text("with " + late_text(result.frame_rate->late), muted);
}

void history_panel(const Frame& frame, const Run& run) {
  const auto count = static_cast<int>(frame.view.slots.size());
  const float height =
      std::clamp((free_space().y - em(9)) / static_cast<float>(count) - em(4.6F), em(3), em(16));
  // Without OpenCL on screen, its fastest strategy shows what a hand-over costs.
  const std::vector<Result> ranked = run.ranked();
  const auto handed_over =
      std::ranges::find_if(ranked, [](const Result& one) { return one.transport && one.frame_us; });
  const bool adds_opencl =
      handed_over != ranked.end() && std::ranges::count(frame.view.slots, handed_over->asked) == 0;
  double longest_us = adds_opencl ? handed_over->frame_us.value().median : 1e-9;
  for (const SlotState& shown : frame.slots)
    if (shown.result && shown.result->frame_us)
      longest_us = std::max(longest_us, shown.result->frame_us->median);
  for (int slot = 0; slot < count; ++slot) {
    const SlotState& shown = frame.slots[slot];
    text(fmt::format("{}: {}", slot_names.at(slot), short_name(shown.choice.name())), slot_colours.at(slot));
    if (!shown.result) continue;
    history_graph(shown.device_us, shown.result->floor_us, height, slot_colours.at(slot));
    frame_split(*shown.result, longest_us, slot_colours.at(slot));
    ImGui::Spacing();
  }
  if (!adds_opencl) return;
  ImGui::Separator();
  text(fmt::format("A frame of {}", short_name(handed_over->label())));
  frame_split(*handed_over, longest_us, plain);
}

}  // namespace

void side_panel(const Frame& frame) {
  enum_buttons<&View::panel>(
      frame, "tabs",
      {{"Ranking", "Rank every strategy by frame time, which includes any hand-over."},
       {"Time and error", "Plot each strategy's time against its error."},
       {"Frames", "Show the recent runs and the parts of a frame."},
       {"Why", "Find out why a chain or a box is faster."},
       {"Quality", "Compare sharpness, aliasing and ringing, and what each filter costs."}});
  const Panel panel = frame.view.panel;
  begin_card(std::string(name_of(panel)).c_str(), {0, 0});
  const Run& run = frame.snapshot.run;
  if (panel == Panel::ranking) {
    const auto untimed =
        std::ranges::count_if(run.results,
                              [](const Result& one) { return one.status != Result::Status::ok; }) +
        (frame.snapshot.unranked > 0 ? 1 : 0);
    strategies_chart(
        frame, frame_ranking_chart(run),
        free_space().y - ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(untimed) - 1);
    untimed_list(frame, run);
  }
  if (panel == Panel::errors) strategies_chart(frame, frame_trade_off_chart(run), free_space().y);
  if (panel == Panel::frames) history_panel(frame, run);
  if (panel == Panel::why) why_panel(frame);
  if (panel == Panel::quality) quality_panel(frame);
  ImGui::EndChild();
}

}  // namespace mipfold::viewer::ui
