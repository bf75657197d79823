#include <set>

#include "core/patterns.hpp"
#include "viewer/plain_words.hpp"
#include "viewer/ui/panels.hpp"
#include "viewer/ui/video_pictures.hpp"

namespace mipfold::viewer::ui {
namespace {

enum class CellStyle { bare, filled, card, scrolling_card };

// A child window. `at` is relative to the panel's corner.
void cell(const char* name, int index, ImVec2 at, ImVec2 size, CellStyle style,
          const std::function<void()>& draw) {
  ImGui::SetCursorPos(at);
  ImGui::PushID(index);
  size = {std::max(size.x, 1.0F), std::max(size.y, 1.0F)};
  if (style == CellStyle::card || style == CellStyle::scrolling_card)
    begin_card(name, size, style == CellStyle::card ? no_scrolling : 0);
  else
    ImGui::BeginChild(name, size, false,
                      style == CellStyle::bare ? no_scrolling | ImGuiWindowFlags_NoBackground : no_scrolling);
  draw();
  ImGui::EndChild();
  ImGui::PopID();
}

void image_picker(const Frame& frame, float width) {
  const View& view = frame.view;
  const std::string name = short_name(frame.snapshot.source->name());
  caption("Source");
  width -= ImGui::GetCursorPosX();
  if (frame.is_video()) return text(elided(name, width));
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo("##image", elided(name, width - em(2.4F)).c_str(), ImGuiComboFlags_HeightLarge))
    return tooltip(fmt::format(
        "{}\nImage {} of {}. The arrow keys step through them, and you can drop more on the window.",
        frame.snapshot.source->name(), view.image + 1, view.images.size()));
  for (int index = 0; index < std::ssize(view.images); ++index)
    if (list_item(index, short_name(view.images[index]), index == view.image))
      frame.send(Set<&View::image>{index});
  ImGui::Separator();
  int index = 0;
  for (const Pattern& pattern : patterns())
    if (list_item(--index, pattern.name, false, pattern.summary))
      frame.send(AddImages{{fmt::format("pattern:{}:2048x2048", pattern.name)}});
  if (list_item(--index, "Open…", false)) ask_for_path(frame, OpenFiles{});
  close_on_escape(frame);
  ImGui::EndCombo();
}

void slice_picker(const Frame& frame) {
  if (frame.slice_count() == 1) return;
  const io::TextureShape shape = frame.snapshot.source->metadata().stored_shape;
  for (const int by : {-1, 1}) {
    if (frame.is_video()) break;
    if (ImGui::SmallButton(by < 0 ? "←" : "→")) frame.step_slice(by);
    tooltip(fmt::format("The file is {}. Keys: ↑ and ↓", io::describe_slices(shape)));
    ImGui::SameLine();
  }
  text(fmt::format("{} ({} of {})", io::slice_name(shape, frame.slice()), frame.slice() + 1,
                   frame.slice_count()));
}

void source_info(const Frame& frame) {
  const Task& task = frame.task();
  text(fmt::format("{} → {}", format_size(task.size), format_size(frame.footprint().target())), plain,
       Font::heading);
  slice_picker(frame);
  // The box ignores the edges, but a side with a filter of its own does not.
  ResolvedRules rules = task.rules;
  rules.edges = frame.snapshot.setup.rules.edges;
  wrapped(fmt::format("{}: {}", to_string(task.format), to_string(rules)), muted);
  if (task.is_mips()) text(fmt::format("The times cover all {} levels.", task.levels.size()), muted);
  if (frame.is_video() && frame.view.mode == Mode::difference)
    heat_legend(frame);
  else if (frame.view.zoom > 1)
    text(fmt::format("zoom {}", format_factor(frame.view.zoom)), muted);
}

void name_overlay(const Frame& frame, const Viewport& viewport, int slot) {
  const std::string label = script_label(frame, slot);
  const std::string name = label.empty() ? short_name(frame.view.slots[slot].name()) : label;
  overlay_text(fmt::format("{}: {}", slot_names.at(slot), elided(name, viewport.size.x / 2 - em(3))),
               viewport, {static_cast<float>(slot), 0}, slot_colours.at(slot));
}

// Texels that are too small to see are marked in groups.
void mark_unsafe_texels(const Frame& frame, const Viewport& viewport, int slot) {
  const ResultDetails& details = frame.slots[slot].details;
  if (!details.has_level(frame.level()) || !details.unsafe || frame.view.shows_reference) return;
  const glm::dvec2 extent = extent_of(frame.footprint());
  const double min_side = std::max(viewport.size.x, viewport.size.y) / 100;
  const glm::ivec2 group = glm::ceil(extent * viewport.unit * min_side);
  const glm::dvec2 first = viewport.top_left * extent - 1.0;
  const glm::dvec2 end = viewport.in_image(viewport.end()) * extent;
  std::set<std::pair<int, int>> marked;
  draw_list().PushClipRect(viewport.corner, viewport.end(), true);
  for (const auto [x, y] : *details.unsafe) {
    if (x < first.x || y < first.y || x > end.x || y > end.y ||
        !marked.emplace(x / group.x, y / group.y).second)
      continue;
    const glm::ivec2 corner = glm::ivec2(x, y) / group * group;
    fill_rect(viewport.on_screen(glm::dvec2(corner) / extent),
              viewport.on_screen(glm::min(glm::dvec2(corner + group) / extent, 1.0)),
              IM_COL32(255, 40, 30, 150));
  }
  draw_list().PopClipRect();
  if (const std::size_t count = details.unsafe->size(); count != 0)
    overlay_text(fmt::format("Red: {} not conservative",
                             count == 1 ? "1 texel is" : count_text(count) + " texels are"),
                 viewport, {1, 1}, bad);
}

// The Knobs menu has them too, but a wrong guess must not go unseen.
void list_assumptions(const Frame& frame, const Viewport& viewport, int slot) {
  const auto& file = frame.view.slots[slot].strategy().file;
  if (!file || frame.is_video() || frame.view.mode != Mode::side_by_side) return;
  constexpr std::size_t max_lines = 4;
  Box line = viewport;
  for (std::size_t i = 0; i < std::min(file->assumptions.size(), max_lines + 1); ++i) {
    const std::string words =
        i == max_lines ? "The Knobs menu has more." : "Assumed: " + file->assumptions[i];
    overlay_text(elided(words, viewport.size.x - em(1)), line, {}, caution);
    line.corner.y += em(1.4F);
  }
}

void shared_picture(const Frame& frame) {
  const Mode mode = frame.view.mode;
  if (mode == Mode::wipe) wipe_grip(frame, free_space());
  const Viewport viewport = image_panel(frame);
  if (mode == Mode::wipe) {
    draw_wiped_results(frame, viewport);
    for (const int slot : {0, 1}) name_overlay(frame, viewport, slot);
  } else if (mode == Mode::flip) {
    const int slot = frame.view.flipped_slot();
    draw_result(frame, viewport, slot);
    name_overlay(frame, viewport, slot);
  } else {
    draw_result(frame, viewport, 0);
    overlay_text("A against B", viewport);
  }
  draw_probe(frame, viewport);
}

void own_picture(const Frame& frame, int slot) {
  const Viewport viewport = image_panel(frame);
  draw_result(frame, viewport, slot);
  mark_unsafe_texels(frame, viewport, slot);
  list_assumptions(frame, viewport, slot);
  if (frame.view.mode != Mode::grid) draw_probe(frame, viewport);
  if (frame.view.mode == Mode::difference && !frame.view.shows_reference)
    overlay_text(fmt::format("{} against its reference", slot_names.at(slot)), viewport);
}

// It adds the first of these strategies that is not shown yet.
void add_strategy_button(const Frame& frame, ImVec2 size) {
  if (!ImGui::Button("+ Add a strategy", size)) return;
  for (const char* name : {"compute.fused", "cl.fused", "gl.mipmap", "cpu.simd", "gl.blit", "compute.chain"})
    if (std::ranges::count(frame.view.slots, Choice::parse(name)) == 0)
      return frame.send(PickStrategy{max_slots, Choice::parse(name)});
}

}  // namespace

void compare_panel(const Frame& frame) {
  const View& view = frame.view;
  const ImVec2 origin = ImGui::GetCursorPos();
  const ImVec2 room = free_space();
  const float gap = em(0.55F);
  // Beside a chart, a video frame has no room for the source.
  const int first = frame.is_video() && frame.video->chart ? 1 : 0;
  const float width = std::floor((room.x + gap) / static_cast<float>(3 - first) - gap);
  const float header = ImGui::GetFrameHeightWithSpacing();
  const float timings_height = em(8.25F);
  const float rest = room.y - header - timings_height;
  const float picture =
      frame.is_video() ? rest : std::floor(std::clamp(width, rest - em(15.75F), rest - em(10.25F)));
  const float texels_top = header + picture + timings_height + gap / 2;
  const bool is_shared = view.mode == Mode::wipe || view.mode == Mode::flip ||
                         (view.mode == Mode::difference && view.against == Against::b);
  using enum CellStyle;

  for (int column = first; column < 3; ++column) {
    const int slot = column - 1;
    const auto at = [&](float y) {
      return ImVec2(origin.x + static_cast<float>(column - first) * (width + gap), origin.y + y);
    };
    cell("header", column, at(0), {width, header}, bare,
         [&] { column == 0 ? image_picker(frame, width) : slot_header(frame, slot, width); });
    if (column == 0) {
      cell("picture", column, at(header), {width, picture}, bare, [&] {
        const Viewport viewport = image_panel(frame);
        draw_source(frame, viewport);
        draw_probe(frame, viewport);
      });
    } else if (!is_shared) {
      cell("picture", column, at(header), {width, picture}, bare, [&] { own_picture(frame, slot); });
    } else if (column == 1) {
      cell("shared", column, at(header), {2 * width + gap, picture}, bare, [&] { shared_picture(frame); });
    }
    cell("timings", column, at(header + picture), {width, timings_height},
         column > 0 && !frame.is_video() && !frame.slots[slot].details.plan ? scrolling_card : card,
         [&] { column == 0 ? source_info(frame) : slot_timings(frame, slot, Length::full); });
    if (frame.is_video()) continue;
    cell("texel", column, at(texels_top), {width, room.y - texels_top}, card,
         [&] { column == 0 ? footprint_panel(frame) : weights_panel(frame, slot); });
  }
}

void grid_panel(const Frame& frame) {
  const ImVec2 origin = ImGui::GetCursorPos();
  const ImVec2 room = free_space();
  const float gap = em(0.55F);
  const auto count = static_cast<int>(frame.view.slots.size());
  // The window has an extra cell for adding a strategy.
  const int cells = frame.is_video() ? count : std::min(count + 1, max_slots);
  const int columns = frame.is_video() && count % 2 == 0 && count < 6 ? 2 : 3;
  const float rows = frame.is_video() && count <= 3 ? 1 : 2;
  const ImVec2 size(std::floor((room.x + gap) / static_cast<float>(columns) - gap),
                    std::floor((room.y + gap) / rows - gap));
  for (int slot = 0; slot < cells; ++slot) {
    const int row = slot / columns;
    const ImVec2 at(origin.x + static_cast<float>(slot % columns) * (size.x + gap),
                    origin.y + static_cast<float>(row) * (size.y + gap));
    cell("cell", slot, at, size, CellStyle::filled, [&] {
      if (slot == count) return add_strategy_button(frame, size);
      slot_header(frame, slot, size.x);
      if (frame.slots[slot].details.plan)
        cell("picture", slot, ImGui::GetCursorPos(), {size.x, free_space().y - em(1.6F)}, CellStyle::filled,
             [&] { own_picture(frame, slot); });
      ImGui::Indent(em(0.4F));
      slot_timings(frame, slot, Length::one_line);
    });
  }
}

}  // namespace mipfold::viewer::ui
