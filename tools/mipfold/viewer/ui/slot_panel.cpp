#include "core/numbers.hpp"
#include "runtime/choices.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/video_pictures.hpp"

namespace mipfold::viewer::ui {
namespace {

void new_shader_menu(const Frame& frame, int slot) {
  if (!ImGui::BeginMenu("New shader")) return;
  text("Saves an example as your own file:", muted);
  for (const std::string& name : example_names())
    if (ImGui::MenuItem(name.substr(example_prefix.size()).c_str()))
      ask_for_path(frame, SaveFile{.kind = SaveFile::Kind::copy_to_edit, .slot = slot, .example = name});
  ImGui::EndMenu();
}

void assumption_lines(const Strategy& strategy) {
  if (!strategy.file || strategy.file->assumptions.empty()) return;
  text("mipfold assumes that:", caution);
  for (const std::string& assumption : strategy.file->assumptions) text(assumption);
}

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

void strategy_list(const Frame& frame, int slot) {
  const Strategy& current = frame.view.slots[slot].strategy();
  int index = 0;
  for (const Strategy& strategy : strategies())
    if (list_item(++index, strategy.name, &strategy == &current, strategy.summary))
      frame.send(PickStrategy{slot, Choice(strategy).with(frame.view.slots[slot].chosen_rules())});
  if (frame.snapshot.source->has_file_mips() &&
      list_item(++index, file_mips().name, &file_mips() == &current, file_mips().summary))
    frame.send(PickStrategy{slot, Choice(file_mips())});
  ImGui::Separator();
  if (ImGui::BeginMenu("Examples")) {
    for (const std::string& name : example_names())
      if (ImGui::MenuItem(name.substr(example_prefix.size()).c_str(), nullptr, name == current.name))
        frame.ask(OpenFiles{{name}, slot});
    ImGui::EndMenu();
  }
  new_shader_menu(frame, slot);
  if (list_item(++index, "Open your own…", false, "A .frag, .comp or .cl file"))
    ask_for_path(frame, OpenFiles{{}, slot});
}

void slot_menu(const Frame& frame, int slot) {
  const Strategy& strategy = frame.view.slots[slot].strategy();
  text(strategy.summary, muted);
  assumption_lines(strategy);
  for (std::size_t knob = 0; knob < strategy.knobs.size(); ++knob) {
    caption(strategy.knobs[knob].name, plain);
    tooltip(strategy.knobs[knob].summary);
    ImGui::SameLine(std::max(em(7.5F), width_of(strategy.knobs[knob].name) + em(1.5F)));
    knob_widget(frame, slot, knob);
  }
  ImGui::Separator();
  text(fmt::format("Rules for {} alone", slot_names.at(slot)), muted);
  rule_rows(frame, slot);
  ImGui::Separator();
  const std::string_view obstacle = !strategy.shader_kind     ? "it has no shader"
                                    : strategy.api == Api::vk ? "not in Vulkan"
                                                              : "";
  if (ImGui::MenuItem("Edit a copy…", obstacle.data(), false, obstacle.empty()))
    ask_for_path(frame, SaveFile{SaveFile::Kind::copy_to_edit, slot});
  tooltip("Saves the shader or kernel as a file. The viewer reloads it whenever you save.");
  new_shader_menu(frame, slot);
  if (ImGui::MenuItem("Save the result…")) ask_for_path(frame, SaveFile{SaveFile::Kind::result, slot});
  if (ImGui::MenuItem("Save the mip chain…")) ask_for_path(frame, SaveFile{SaveFile::Kind::mip_chain, slot});
  tooltip("Makes every mip level with this strategy and its rules, and writes them to one KTX2 or DDS file.");
  if (frame.view.slots.size() > 2 && ImGui::MenuItem("Remove")) frame.send(RemoveSlot{slot});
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
       slot_colours.at(slot), length == Length::full ? Font::heading : Font::body);
  if (length != Length::full) return;
  text("It came with the file, so it has no time.", muted);
  text("All levels together:", muted);
  accuracy_lines(frame, result, length);
}

}  // namespace

void knob_widget(const Frame& frame, int slot, std::size_t knob) {
  Choice choice = frame.view.slots[slot];
  const Knob& own = choice.strategy().knobs[knob];
  const std::string current = choice.value(knob);
  if (const auto& range = own.range) {
    float value = parse_number<float>(current).value_or(0);
    ImGui::SetNextItemWidth(em(12));
    ImGui::PushID(own.name.c_str());
    const bool has_moved =
        ImGui::SliderFloat("##knob", &value, range->min, range->max, range->is_whole ? "%.0f" : "%.3g",
                           range->is_open ? 0 : ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    if (!has_moved || !std::isfinite(value)) return;
    if (range->is_whole) value = std::rint(value);
    choice.set(own.name, fmt::format("{}", std::clamp(value, range->lowest(), range->highest())));
  } else {
    std::vector<Option> all;
    all.reserve(own.values.size());
    for (const std::string_view value : own.values) all.push_back({std::string(value), own.summary});
    std::ranges::stable_sort(
        all, {}, [](const Option& option) { return parse_number<int>(option.label).value_or(0); });
    const auto selected = std::ranges::find(all, current, &Option::label) - all.begin();
    const auto clicked = button_group(own.name.c_str(), all, static_cast<int>(selected));
    if (!clicked) return;
    choice.set(own.name, all[*clicked].label);
  }
  frame.send(PickStrategy{slot, choice});
}

void slot_header(const Frame& frame, int slot, float width) {
  const SlotState& shown = frame.slots[slot];
  const bool is_ready = shown.result && shown.result->asked == shown.choice;
  const std::string name = side_name(shown.choice, is_ready ? shown.result->used : shown.choice);
  const float side = ImGui::GetFrameHeight();
  ImGui::PushID(slot);
  const Box badge = reserve_box({side, side});
  fill_rect(badge.corner, badge.end(), slot_colours.at(slot), em(0.25F));
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  draw_text(slot_names.at(slot), {badge.at(0.5, 0).x, badge.corner.y + padding.y}, 0.5F, backdrop);
  if (frame.is_video()) {
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    const std::string label = script_label(frame, slot);
    text(elided(label.empty() ? name : label, width - side - em(0.6F)));
    return ImGui::PopID();
  }
  ImGui::SameLine(0, 3);
  const float picker = width - side - 6 - width_of("Knobs") - 2 * padding.x;
  ImGui::SetNextItemWidth(picker);
  if (ImGui::BeginCombo("##strategy", elided(name, picker - side - em(0.6F)).c_str(),
                        ImGuiComboFlags_HeightLargest)) {
    strategy_list(frame, slot);
    close_on_escape(frame);
    ImGui::EndCombo();
  } else {
    tooltip(fmt::format("{}\n{}", is_ready ? shown.result->label() : shown.choice.name(),
                        shown.choice.strategy().summary));
  }
  ImGui::SameLine(0, 3);
  menu_button(frame, "Knobs", "Change its settings and its own rules, edit a copy, or save its result.",
              !shown.choice.chosen_rules().empty(), [&] { slot_menu(frame, slot); });
  ImGui::PopID();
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
  const char* cache =
      frame.snapshot.setup.cache == MeasureOptions::Cache::hot ? "cache kept" : "cache flushed";
  const bool by_frames = std::ranges::any_of(frame.slots, [&](const SlotState& other) {
    return other.result && leads_with_frames(result, *other.result);
  });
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
  text(fmt::format("{}{}", time.samples >= 3 ? fmt::format("±{:.0f}%, ", time.noise * 100) : "", cache),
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
