// The controls above a slot's picture: its strategy, its knobs and its own rules.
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

}  // namespace mipfold::viewer::ui
