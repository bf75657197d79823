// The row of questions, and the lines that say what the view shows.
#include <algorithm>

#include "viewer/gpu_run.hpp"
#include "viewer/plain_words.hpp"
#include "viewer/presets.hpp"
#include "viewer/timeline_words.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

std::string stored_times(const Frame& frame) {
  if (!is_software(frame.snapshot.devices) || frame.view.mode == Mode::timeline) return {};
  const auto run = stored_gpu_run(frame.snapshot.run, frame.view.slots[0], frame.view.slots[1]);
  if (!run) return {};
  return fmt::format("Stored run on {}: A {}, B {}{}", run->device,
                     format_time(leading_time(run->a, run->b).value().median),
                     format_time(leading_time(run->b, run->a).value().median),
                     leads_with_frames(run->a, run->b) ? " a frame" : "");
}

bool is_fault(const Preset* preset) {
  return std::ranges::any_of(classic_faults(), [&](const Preset& fault) { return &fault == preset; });
}

// A fault is about the error, not about speed.
std::string errors_text(const Frame& frame) {
  const auto& a = frame.slots[0].result;
  const auto& b = frame.slots[1].result;
  if (!a || !b || !a->distance || !b->distance) return headline_of(frame);
  return fmt::format("The max error is {} for A, and {} for B.",
                     format_error(a->distance->error, frame.task().format),
                     format_error(b->distance->error, frame.task().format));
}

// Running experiments would hold the new view back until they end.
void show(const Frame& frame, const Preset& preset) {
  if (frame.status.progress && frame.status.progress->is_study) frame.ask(CancelWhy{});
  frame.send(ShowPreset{&preset});
}

}  // namespace

void question_buttons(const Frame& frame) {
  const Preset* shown = preset_shown_by(frame.view);
  for (const Preset& preset : questions()) {
    // The first question leads back to the overview, so it is lit only there.
    const bool is_on =
        preset.view.mode == Mode::overview ? frame.view.mode == Mode::overview : &preset == shown;
    if (button(preset.name, is_on ? "" : preset.lesson, is_on)) show(frame, preset);
    ImGui::SameLine(0, 2);
  }
  menu_button(frame, "Classic faults", "Shows four common mistakes, each beside the correct result.",
              is_fault(shown), [&] {
                for (const Preset& preset : classic_faults()) {
                  if (ImGui::MenuItem(preset.name, nullptr, &preset == shown)) show(frame, preset);
                  tooltip(preset.lesson);
                }
              });
}

void software_notice(const Frame& frame) {
  if (!is_software(frame.snapshot.devices)) return;
  ImGui::SameLine(0, em(1.5F));
  text("Software renderer: these are not a GPU's times.", caution);
  tooltip(fmt::format("{} runs OpenGL on the CPU. A GPU may rank the strategies differently.",
                      frame.snapshot.devices.at(Api::gl).name));
}

std::string slot_in_words(const Frame& frame, int slot) {
  const SlotState& shown = frame.slots[slot];
  if (!shown.result || !shown.details.plan) return short_name(shown.choice.name());
  const std::string method = name_in_words(shown.result->used, *shown.details.plan);
  const auto& other = frame.slots[slot == 0 ? 1 : 0].result;
  const std::string rules = other ? rules_in_words(shown.result->rules, other->rules) : "";
  return rules.empty() ? method : fmt::format("{} with {}", method, rules);
}

bool waits_for_scores(const Frame& frame) {
  const SlotState& a = frame.slots[0];
  const SlotState& b = frame.slots[1];
  return !frame.is_video() && a.result && b.result && comparison_needs_scores(*a.result, *b.result) &&
         !(a.response && b.response);
}

std::string headline_of(const Frame& frame) {
  if (frame.view.mode == Mode::timeline && !frame.snapshot.timelines.empty())
    return timelines_verdict(frame.snapshot.timelines);
  if (frame.view.mode == Mode::timeline) return frame.view.is_paused ? "Paused." : "Measuring…";
  if (frame.view.slots[0] == frame.view.slots[1]) return "A and B are the same strategy.";
  for (const int slot : {0, 1}) {
    const auto& result = frame.slots[slot].result;
    if (!result || result->status == Result::Status::ok) continue;
    return fmt::format("{} {}.", slot_names.at(slot),
                       frame.snapshot.waits_for_click(*result) ? "is slow here, so it waits for a click"
                       : result->has_failed()                  ? "failed. Its panel says why"
                                                               : "cannot run here. Its panel says why");
  }
  for (const int slot : {0, 1})
    if (const auto& result = frame.slots[slot].result;
        result && result->distance && is_file_mips(result->used))
      return fmt::format(
          "The file's own mip levels are up to {} from the reference{}.",
          format_error(result->distance->error, frame.task().format),
          frame.snapshot.source->metadata().is_compressed ? ", which includes their compression" : "");
  if (waits_for_scores(frame)) return "Measuring sharpness and aliasing…";
  if (!frame.slots[0].is_timed || !frame.slots[1].is_timed)
    return frame.view.is_paused ? "Paused." : "Measuring…";
  return verdict_on(frame.slots[0].result.value(), frame.slots[1].result.value());
}

void headline(const Frame& frame) {
  const Preset* preset = preset_shown_by(frame.view);
  const bool has_lesson = preset != nullptr && preset->view.mode != Mode::overview;
  const std::string sentence = has_lesson ? preset->lesson : headline_of(frame);
  const float width = free_space().x;
  // The height is fixed, so that the pictures do not move when the words change.
  const float top = ImGui::GetCursorPosY();
  const bool fits = width_of(sentence, Font::heading) <= width;
  ImGui::SetCursorPosY(top + em(fits ? 0.1F : 0.3F));
  text(fits ? sentence : elided(sentence, width), plain, fits ? Font::heading : Font::body);

  ImGui::SetCursorPosY(top + em(1.6F));
  const std::string stored = stored_times(frame);
  const ImVec2 at = ImGui::GetCursorScreenPos();
  draw_text(stored, {at.x + width, at.y}, 1, caution);
  const std::string details = frame.view.mode == Mode::timeline && !has_lesson
                                  ? "Each frame draws from the source, reduces it, and draws from the result."
                              : is_fault(preset) ? errors_text(frame)
                              : has_lesson       ? headline_of(frame)
                                           : fmt::format("A is “{}”, and B is “{}”.", slot_in_words(frame, 0),
                                                         slot_in_words(frame, 1));
  text(elided(details, width - width_of(stored) - em(1)), muted);
  tooltip(details);
  ImGui::SetCursorPosY(top + em(3));
}

}  // namespace mipfold::viewer::ui
