#pragma once

#include <cmath>
#include <glm/common.hpp>

#include "viewer/caption.hpp"
#include "viewer/scene/scene_meter.hpp"
#include "viewer/session/actions.hpp"
#include "viewer/ui/display.hpp"
#include "viewer/ui/input.hpp"
#include "viewer/ui/source_texture.hpp"
#include "viewer/ui/widgets.hpp"
#include "viewer/video_layout.hpp"

/// Panels read the view and a snapshot. To change anything, they send commands and actions.
namespace mipfold::viewer::ui {

struct Outbox {
  std::vector<Command> commands;
  std::vector<Action> actions;
};

/// Asks for the path that an action needs.
struct FileDialog {
  std::variant<OpenFiles, SaveFile> action;
  std::filesystem::path folder;
  std::array<char, 4096> typed{};
  std::vector<std::string> names{};  ///< The folder's entries. Subfolders end with a slash.
  std::string replacing{};           ///< The file that the user has been warned of.
  bool wants_focus = true;
};

struct SceneSide {
  SceneRenderer renderer;
  SceneMeter meter;
};

/// What the panels keep between frames besides the view.
struct State {
  std::map<ImGuiID, Display> displays;
  SourceTextures source_textures;
  std::array<SceneSide, 2> scene_sides;
  std::optional<FileDialog> dialog;
  std::filesystem::path folder = ".";
  bool shows_keys = false;
  bool is_recording = false;
  bool has_recorded = false;
  std::optional<io::Compression> compression;  ///< As last chosen for a mip chain.
};

struct Frame {
  const View& view;
  const Snapshot& snapshot;
  const Status& status;
  gl::Device& device;
  std::span<const SlotState> slots;
  std::span<const KeyPress> presses;
  State& state;
  Outbox& outbox;
  const VideoLayout* video = nullptr;  ///< Set in a video frame, which has no controls.

  void send(Command command) const { outbox.commands.push_back(std::move(command)); }
  void ask(Action action) const { outbox.actions.push_back(std::move(action)); }
  template <class Value>
  void change_setup(Value Setup::*field, const std::type_identity_t<Value>& value) const {
    Setup setup = view.setup;
    setup.*field = value;
    send(SetSetup{setup});
  }
  /// The view may ask for a slice that this file lacks.
  [[nodiscard]] int slice() const { return std::min(view.setup.part.slice.value_or(0), slice_count() - 1); }
  [[nodiscard]] int slice_count() const {
    return snapshot.source->metadata().stored_shape.images_per_level();
  }
  void step_slice(int by) const {
    if (slice_count() > 1)
      change_setup(&Setup::part, {view.setup.part.layer, (slice() + slice_count() + by) % slice_count()});
  }
  [[nodiscard]] bool is_video() const { return video != nullptr; }
  /// A script brings its own times, which may be another device's.
  [[nodiscard]] bool has_live_times() const { return !is_video() || video->results.empty(); }
  [[nodiscard]] const Task& task() const { return snapshot.run.task; }
  [[nodiscard]] int level() const { return shown_result(view, task()); }
  [[nodiscard]] glm::ivec2 probe() const {
    return glm::min(view.probe * extent_of(footprint()), to_vec(footprint().target()) - 1.0);
  }
  [[nodiscard]] const Footprint& footprint() const { return task().levels[level()]; }
};

/// Buttons that change a bool or an enum of the view.
template <auto Field>
void toggle_button(const Frame& frame, const char* label, std::string_view help) {
  if (button(label, help, frame.view.*Field)) frame.send(Set<Field>{!(frame.view.*Field)});
}
template <auto Field>
void enum_buttons(const Frame& frame, const char* id, const std::vector<Option>& options) {
  if (const auto clicked = button_group(id, options, static_cast<int>(frame.view.*Field)))
    frame.send(Set<Field>{static_cast<decltype(Set<Field>::value)>(*clicked)});
}
void menu_button(const Frame& frame, const char* label, std::string_view help, bool is_on,
                 const std::function<void()>& draw);

void draw_window(const Frame& frame);
void draw_video_frame(const Frame& frame);
void mode_panel(const Frame& frame);

void read_keys(const Frame& frame);
/// Closes the current popup if Escape was pressed, and returns whether it did.
bool close_on_escape(const Frame& frame);
void keys_window(const Frame& frame);
void ask_for_path(const Frame& frame, const std::variant<OpenFiles, SaveFile>& action);
void file_dialog(const Frame& frame);

void top_bar(const Frame& frame);
void question_buttons(const Frame& frame);
/// Continues the line, if the renderer is software.
void software_notice(const Frame& frame);
/// Which of A and B wins, what they trade, or why that cannot be said yet.
[[nodiscard]] std::string headline_of(const Frame& frame);
/// Whether A and B cannot be compared until they have been scored.
[[nodiscard]] bool waits_for_scores(const Frame& frame);
/// Two lines: the view's lesson or verdict, and the details.
void headline(const Frame& frame);
/// Such as "2×2, five passes", or the identifier until there is a plan.
[[nodiscard]] std::string slot_in_words(const Frame& frame, int slot);
void toolbar(const Frame& frame);
/// One row for each rule. They set it for this slot alone, or without a slot for all of them together.
void rule_rows(const Frame& frame, std::optional<int> slot);
void late_buttons(const Frame& frame);
void mode_bar(const Frame& frame);
void heat_legend(const Frame& frame);

/// Each fills the free space of the current window.
void compare_panel(const Frame& frame);
void grid_panel(const Frame& frame);
void passes_panel(const Frame& frame);
void order_panel(const Frame& frame);
void timeline_panel(const Frame& frame);
void overview_panel(const Frame& frame);
/// Shows how the slot's passes make the result. `progress` goes from 0 to 1.
void method_diagram(const Frame& frame, int slot, ImVec2 size, double progress);
void side_panel(const Frame& frame);
void why_panel(const Frame& frame);
void quality_panel(const Frame& frame);
void scene_panel(const Frame& frame);

void scene_controls(const Frame& frame, Scenery scenery);
/// These are drawn over a picture of the scene.
void coverage_chart(const Frame& frame, const Box& picture);
void level_legend(const Box& picture, int levels);

/// It must come before the picture, because the first widget gets the mouse.
void wipe_grip(const Frame& frame, ImVec2 size);
void wipe_divider(const Frame& frame, const Box& picture);

void slot_header(const Frame& frame, int slot, float width);
enum class Length { full, one_line };
void slot_timings(const Frame& frame, int slot, Length length);
/// Whether frame time comes before device time, because another slot can only be compared by it.
[[nodiscard]] bool shows_frame_time(const Frame& frame, const Result& result);
[[nodiscard]] const char* cache_text(const Frame& frame);
/// If the slot has no result, says why and returns true.
bool explain_missing_result(const Frame& frame, int slot);
void knob_widget(const Frame& frame, int slot, std::size_t knob);

/// These explain the probed texel.
void footprint_panel(const Frame& frame);
void weights_panel(const Frame& frame, int slot);

[[nodiscard]] Drawing lay_out_chart(const Chart& chart, ImVec2 room, float font_size);
struct ChartClick {
  std::size_t point;
  ImGuiMouseButton button;
};
/// `help` follows a point's figures in its tooltip.
std::optional<ChartClick> chart_panel(const Chart& chart, float height, std::string_view help = "");

/// A rectangle of the window that shows part of the image.
struct Viewport : Box {
  glm::dvec2 top_left;  ///< In image coordinates, which go from 0 to 1.
  glm::dvec2 unit;      ///< One window unit in image coordinates.

  /// Takes the space at the cursor, and puts `centre` in its middle.
  [[nodiscard]] static Viewport at_cursor(ImVec2 size, Size image, glm::dvec2 centre, double zoom);
  [[nodiscard]] ImVec2 on_screen(glm::dvec2 place) const;
  [[nodiscard]] glm::dvec2 in_image(ImVec2 place) const;
};

/// Fills the free space. The mouse pans, zooms and probes in it.
[[nodiscard]] Viewport image_panel(const Frame& frame);
/// `id` must be unique in the current window. `params` needs only the texture, format and extent.
void draw_texture(const Frame& frame, const char* id, const Viewport& viewport, DisplayParams params,
                  const OwnRules& rules = {});
void draw_source(const Frame& frame, const Viewport& viewport);
void draw_result(const Frame& frame, const Viewport& viewport, int slot);
/// A to the left of the divider, and B to its right.
void draw_wiped_results(const Frame& frame, const Viewport& viewport);
void draw_probe(const Frame& frame, const Viewport& viewport);
/// One line per channel. Integer formats get their stored values, with `digits` decimals.
[[nodiscard]] std::vector<std::string> texel_lines(const Texel& texel, Format format, int digits);

}  // namespace mipfold::viewer::ui
