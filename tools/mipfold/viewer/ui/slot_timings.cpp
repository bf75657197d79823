// A slot's times and error, or why it has none.
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

// For a side that has no result.
void offer_alternatives(const Frame& frame, int slot) {
  const SlotState& shown = frame.slots[slot];
  const Strategy& strategy = shown.choice.strategy();
  ImGui::PushID(slot);
  if (const auto& offer = shown.details.offer;
      offer && button(("Run without " + offer->dropped).c_str(), "The other sides keep their rules."))
    frame.send(PickStrategy{slot, offer->choice});
  if (shown.result->status == Result::Status::unsupported && !strategy.is_auto() && !strategy.file &&
      button("Use auto instead", "It picks a strategy that can do this."))
    frame.send(PickStrategy{slot, Choice::parse("auto").with(shown.choice.chosen_rules())});
  ImGui::PopID();
}

std::string time_text(const std::optional<Timing>& timing) {
  return timing ? format_time(timing->median) : "…";
}

void accuracy_lines(const Frame& frame, const Result& result, Length length) {
  const Format format = frame.task().format;
  if (!result.distance) {
    text(accuracy_text(result, format), muted);
    return tooltip("The shader does not compute a mean, so mipfold times it but reports no error.");
  }
  const ImU32 colour = result.is_exact() ? good : bad;
  const std::string worst = error_figure(result.distance->error, format);
  if (length == Length::full) {
    text(fmt::format("max error {}, RMS {}{}", worst,
                     result.rms_error ? error_figure(*result.rms_error, format) : "unknown",
                     is_float(format) ? "" : " of 255"));
    tooltip(
        "The largest difference from the double-precision reference, and the root mean square of all of "
        "them. The "
        "RMS weights colour by alpha, so it leaves out what does not show.");
  }
  if (const std::string verdict = conservative_text(result); !verdict.empty()) {
    const bool is_safe = result.unsafe_count == 0U;
    text(is_safe ? "not exact, but conservative" : verdict, is_safe ? caution : bad);
    return tooltip(
        "A min is conservative if it is never above the true min, and a max if it is never below the true "
        "max. The count is for all levels, and the picture marks those of this level in red.");
  }
  const std::string exactness =
      result.has_other_footprints ? "not exact: its footprints differ" : exactness_text(result);
  text(length == Length::full ? exactness
       : result.is_exact()    ? exactness_text(result)
                              : "error " + format_error(result.distance->error, format),
       colour);
  tooltip(result.has_other_footprints
              ? other_footprints_text(frame.task())
              : fmt::format("Its max error is {}, against the reference for its own rules: {}. With 8 bits, "
                            "up to 0.6 of 255 is exact.",
                            format_error(result.distance->error, format), to_string(result.rules)));
}

void file_mips_lines(const Frame& frame, int slot, const Result& result, Length length) {
  const Format format = frame.task().format;
  text(fmt::format("Level {}: max error {}", frame.level() + 1,
                   format_error(result.level_errors.at(frame.level()), format)),
       slot_colours.at(slot));
  if (length != Length::full) return;
  text("It came with the file, so it has no time.", muted);
  text("All levels together:", muted);
  accuracy_lines(frame, result, length);
}

}  // namespace

bool shows_frame_time(const Frame& frame, const Result& result) {
  return std::ranges::any_of(frame.slots, [&](const SlotState& other) {
    return other.result && leads_with_frames(result, *other.result);
  });
}

const char* cache_text(const Frame& frame) {
  return frame.snapshot.setup.cache == MeasureOptions::Cache::hot ? "cache kept" : "cache flushed";
}

bool explain_missing_result(const Frame& frame, int slot) {
  const SlotState& shown = frame.slots[slot];
  if (!shown.result) {
    text("Compiling and verifying…", muted);
    return true;
  }
  const Result& result = *shown.result;
  if (result.status == Result::Status::ok) return false;
  if (!frame.is_video() && frame.snapshot.waits_for_click(result)) {
    ImGui::PushID(slot);
    if (button("Run it once", "")) frame.ask(RunOnce{result.asked});
    ImGui::PopID();
    ImGui::SameLine();
    const std::string time = format_time(result.estimate_us.value_or(0));
    wrapped("One run would freeze the window for about " + time + ".", muted);
  } else {
    if (!frame.is_video()) offer_alternatives(frame, slot);
    wrapped(fmt::format("{}: {}", to_string(result.status), result.reason), bad);
  }
  return true;
}

void slot_timings(const Frame& frame, int slot, Length length) {
  if (explain_missing_result(frame, slot)) return;
  const Result& result = frame.slots[slot].result.value();
  if (is_file_mips(result.used)) return file_mips_lines(frame, slot, result, length);
  const bool by_host = result.clock == Clock::host;
  const bool by_frames = shows_frame_time(frame, result);
  const auto& leading = by_frames ? result.frame_us : result.device_us;
  text(time_text(leading), slot_colours.at(slot), length == Length::full ? Font::large : Font::body);
  tooltip(by_frames ? "Frame time: the passes and any hand-over. It is the fair measure across APIs."
                    : fmt::format("Device time: the passes alone, measured with the {} clock{}.",
                                  by_host ? "host's" : "device's",
                                  by_host && !info_of(result.api()).is_host()
                                      ? ", because the device's timer is wrong"
                                      : ""));
  ImGui::SameLine();
  if (length == Length::one_line) {
    text(by_frames ? "a frame" : "on the device", muted);
    ImGui::SameLine();
    return accuracy_lines(frame, result, length);
  }

  const auto& other = frame.slots[1 - slot].result;
  const bool wins = frame.slots[0].is_timed && frame.slots[1].is_timed && !waits_for_scores(frame) &&
                    compute_the_same(result, other.value()) &&
                    compare_times(leading_time(result, other.value()).value(),
                                  leading_time(other.value(), result).value()) == Verdict::faster;
  ImGui::BeginGroup();
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
  text(fmt::format("{} time{}", by_frames ? "frame" : "device", wins ? ", faster" : ""), wins ? good : muted);
  const Timing time = leading.value_or(Timing{});
  text(fmt::format("{}{}", time.samples >= 3 ? fmt::format("±{:.0f}%, ", time.noise * 100) : "",
                   cache_text(frame)),
       muted);
  ImGui::PopStyleVar();
  ImGui::EndGroup();
  tooltip(
      "Noise is the interquartile range divided by the median. A flushed cache holds none of the source when "
      "a run starts.");
  const auto ratio = result.floor_ratio();
  text(!result.tiles.empty() ? "Transfers are not counted."
                             : fmt::format("{} a plain read; {} {}", ratio ? format_factor(*ratio) : "…",
                                           by_frames ? "passes" : "frame",
                                           time_text(by_frames ? result.device_us : result.frame_us)));
  tooltip(
      "A plain read only reads the source and writes the result, so 1× is the limit for an exact result. "
      "Frame time "
      "goes from a draw that uses the source to one that uses the result, including any transfers.");
  accuracy_lines(frame, result, length);
  std::string how = result.tiles;
  if (how.empty()) how = fmt::format("{} {}", result.passes, result.passes == 1 ? "pass" : "passes");
  if (result.is_bindless) how += ", bindless";
  if (result.dispatches > result.passes) how += fmt::format(" in {} dispatches", result.dispatches);
  if (result.transport) how += fmt::format(", {}", to_string(*result.transport));
  if (result.transport_method) how += fmt::format(", {}", name_of(*result.transport_method));
  if (by_host) how += ", CPU clock";
  text(elided(how, free_space().x), muted);
  tooltip(how);
  if (frame.is_video() || !frame.snapshot.waits_for_click(result)) return;
  ImGui::SameLine();
  if (ImGui::SmallButton("Run again")) frame.ask(RunOnce{result.asked});
  tooltip("It is too slow to run automatically, so these times do not update.");
}

}  // namespace mipfold::viewer::ui
