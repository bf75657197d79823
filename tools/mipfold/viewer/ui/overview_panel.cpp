// The first screen: the question, how A and B work, and the answer.
#include <algorithm>
#include <cmath>

#include "viewer/gpu_run.hpp"
#include "viewer/plain_words.hpp"
#include "viewer/presets.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

// In steps of the view. A round starts with both finished, so that a still picture shows everything.
constexpr double resting_steps = 24;
constexpr double racing_steps = 84;

bool are_timed(const Frame& frame) {
  return std::ranges::all_of(frame.slots.first(2), [](const SlotState& shown) {
    return shown.is_timed && shown.result && shown.result->device_us;
  });
}

// The time of one side, and its share of the slower side's.
struct Lap {
  double microseconds = 0;
  double share = 1;
};

Lap lap_of(const Result& a, const Result& b, int slot) {
  const double first = leading_time(a, b).value().median;
  const double second = leading_time(b, a).value().median;
  const double own = slot == 0 ? first : second;
  return {own, own / std::max({first, second, 1e-9})};
}

void time_bar(const Lap& lap, double clock, const std::string& label, ImU32 colour) {
  const Box row = reserve_box({free_space().x, em(1.7F)});
  const Box track{row.corner, {row.size.x - em(6.8F), row.size.y}};
  fill_rect(track.corner, track.end(), backdrop);
  fill_rect(track.corner, track.at(lap.share, 1), faded(colour, 0.15));
  fill_rect(track.corner, track.at(std::min(lap.share, clock), 1), faded(colour, 0.45));
  fill_rect(track.at(0, 0.88), track.at(std::min(lap.share, clock), 1), colour);
  draw_text(elided(label, track.size.x - em(1)), {row.corner.x + em(0.5F), row.corner.y + em(0.25F)}, 0,
            plain);
  push_font(font_of(Font::heading));
  draw_text(format_time(lap.microseconds), {row.end().x, row.corner.y + em(0.1F)}, 1, colour);
  ImGui::PopFont();
}

void method_card(const Frame& frame, int slot, const std::optional<GpuRun>& stored) {
  const SlotState& shown = frame.slots[slot];
  const ImU32 colour = slot_colours.at(slot);
  text(fmt::format("{}: {}", slot_names.at(slot), slot_in_words(frame, slot)), colour, Font::large);
  const std::string work = shown.details.traces ? work_in_words(*shown.details.traces) : "";
  const std::string name = side_name(shown.choice, shown.result ? shown.result->used : shown.choice);
  text(elided(work.empty() ? name : name + ": " + work, free_space().x), muted);
  tooltip(shown.choice.strategy().summary);
  if (explain_missing_result(frame, slot) || !shown.details.plan) return;

  ImGui::Spacing();
  const double step = std::fmod(frame.view.step, resting_steps + racing_steps) - resting_steps;
  const double clock = step < 0 ? 1 : step / racing_steps;
  const bool has_times = are_timed(frame);
  const Lap lap =
      has_times ? lap_of(frame.slots[0].result.value(), frame.slots[1].result.value(), slot) : Lap{};
  const float bars = (em(1.7F) + ImGui::GetStyle().ItemSpacing.y) * (stored ? 2.0F : 1.0F);
  method_diagram(frame, slot, {free_space().x, free_space().y - bars},
                 std::min(1.0, clock / std::max(lap.share, 1e-9)));
  if (!has_times)
    return text(shown.is_timed ? format_time(shown.result.value().time()) : "Measuring…", muted);
  const bool by_frames = leads_with_frames(frame.slots[0].result.value(), frame.slots[1].result.value());
  const DeviceList& devices = frame.snapshot.devices;
  const Api api = shown.result.value().api();
  const bool is_on_gpu = devices.contains(api) && devices.at(api).processor == Processor::gpu;
  const char* place = !frame.has_live_times() ? "" : is_on_gpu ? " on this GPU" : " on this machine's CPU";
  time_bar(lap, clock, fmt::format("{}{}", by_frames ? "A whole frame" : "Time", place), colour);
  tooltip("The animation is slowed down, but A and B finish in the ratio of their measured times.");
  if (!stored) return;
  const Result& result = slot == 0 ? stored->a : stored->b;
  time_bar(lap_of(stored->a, stored->b, slot), clock,
           fmt::format("Stored run on {}{}", stored->device,
                       result.used == shown.result.value().used ? "" : ", " + result.used.name()),
           caution);
}

void question(const Frame& frame) {
  const bool is_first = frame.view.slots == questions().front().view.slots;
  text(is_first ? questions().front().lesson : "Which way shrinks the image faster?", plain, Font::large);
  text(fmt::format("Both shrink a {} image to {}. A pass reads one image and writes the next, with many "
                   "threads at once.",
                   format_size(frame.task().size), format_size(frame.task().levels.back().target())),
       muted);
  ImGui::Spacing();
}

std::string live_answer(const Frame& frame, const std::optional<GpuRun>& stored) {
  if (!are_timed(frame) || waits_for_scores(frame)) return headline_of(frame);
  const Result& a = frame.slots[0].result.value();
  const Result& b = frame.slots[1].result.value();
  if (a.used == b.used || !compute_the_same(a, b)) return headline_of(frame);
  return (stored ? "In software: " : "") +
         answer_in_words(a, b, slot_in_words(frame, 0), slot_in_words(frame, 1));
}

// What the experiments found, or else the facts that they start from.
std::string reason_of(const Frame& frame) {
  const auto& study = frame.snapshot.study;
  if (study && frame.view.slots == View{}.slots && study->question.image == frame.snapshot.source->name() &&
      study->question.task.levels == frame.task().levels)
    return lab::main_cause(study->experiments);
  const auto& a = frame.slots[0].details.traces;
  const auto& b = frame.slots[1].details.traces;
  if (!a || !b) return {};
  const std::string work = work_compared(*a, *b);
  return !work.empty() && is_software(frame.snapshot.devices)
             ? work + " Too few threads can cost time, and on a GPU so can neighbours that read far apart."
             : work;
}

void next_steps(const Frame& frame) {
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(1), em(0.45F)});
  if (button("Why? →", "Shows how the threads read, and runs the quick experiments on this device.", true)) {
    frame.send(Set<&View::mode>{Mode::order});
    frame.send(Set<&View::panel>{Panel::why});
    frame.send(Set<&View::step>{0});
    if (!frame.snapshot.study) frame.ask(RunWhy{lab::Pace::quick});
  }
  ImGui::SameLine();
  const Choice best = Choice::parse("auto");
  if (std::ranges::count(frame.view.slots, best) == 0) {
    if (button("What beats both? →",
               "Shows the fastest exact strategy for this device, in place of B unless A is clearly slower.",
               true)) {
      const bool a_is_slower =
          are_timed(frame) && is_clearly_slower(frame.slots[0].result.value(), frame.slots[1].result.value());
      frame.send(PickStrategy{a_is_slower ? 0 : 1, best});
      frame.send(Set<&View::step>{0});
    }
    ImGui::SameLine();
  }
  if (button("Compare the pictures, and rank all strategies →", "Key: S")) {
    frame.send(Set<&View::mode>{Mode::side_by_side});
    frame.send(Set<&View::panel>{Panel::ranking});
  }
  ImGui::PopStyleVar();
}

void answer(const Frame& frame, const std::optional<GpuRun>& stored) {
  ImGui::Spacing();
  const std::string sentence = live_answer(frame, stored);
  text(sentence, plain, width_of(sentence, Font::heading) <= free_space().x ? Font::heading : Font::body);
  if (stored) {
    const auto name = [&](const Result& result, int slot) {
      const auto& live = frame.slots[slot].result;
      return live && live->used == result.used ? slot_in_words(frame, slot) : result.used.name();
    };
    text(
        "On the stored GPU: " + answer_in_words(stored->a, stored->b, name(stored->a, 0), name(stored->b, 1)),
        caution, Font::heading);
  }
  text(reason_of(frame), muted);
  ImGui::Spacing();
  next_steps(frame);
}

}  // namespace

void overview_panel(const Frame& frame) {
  // A video has a caption in place of the question and the answer.
  const bool has_words = !frame.is_video();
  std::optional<GpuRun> stored;
  if (frame.has_live_times() && is_software(frame.snapshot.devices))
    stored = stored_gpu_run(frame.snapshot.run, frame.view.slots[0], frame.view.slots[1]);
  if (has_words) question(frame);
  const ImVec2 room(free_space().x, free_space().y - em(!has_words ? 0 : stored ? 7.7F : 6));
  const float gap = em(0.55F);
  const bool is_tall = room.y > room.x;
  const ImVec2 card = is_tall ? ImVec2(room.x, std::floor((room.y - gap) / 2))
                              : ImVec2(std::floor((room.x - gap) / 2), room.y);
  for (const int slot : {0, 1}) {
    if (slot == 1 && !is_tall) ImGui::SameLine(0, gap);
    begin_card(slot_names.at(slot), card, no_scrolling);
    method_card(frame, slot, stored);
    ImGui::EndChild();
  }
  if (has_words) answer(frame, stored);
}

}  // namespace mipfold::viewer::ui
