#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <glm/vec2.hpp>
#include <vector>

#include "io/image_file.hpp"
#include "measure/comparison.hpp"

namespace mipfold::viewer {

enum class Mode { side_by_side, wipe, flip, grid, difference, passes, order, scene, timeline, overview };
enum class Against { reference, b };
enum class Channel { all, red, green, blue, alpha };
enum class Backdrop { checkerboard, opaque };
enum class Panel { ranking, errors, frames, why, quality, hidden };

constexpr std::array<std::string_view, 10> names_in(Mode /*kind*/) {
  return {"side-by-side", "wipe",  "flip",  "grid",     "difference",
          "passes",       "order", "scene", "timeline", "overview"};
}
constexpr std::array<std::string_view, 2> names_in(Against /*kind*/) { return {"reference", "b"}; }
constexpr std::array<std::string_view, 5> names_in(Channel /*kind*/) {
  return {"all", "red", "green", "blue", "alpha"};
}
constexpr std::array<std::string_view, 2> names_in(Backdrop /*kind*/) { return {"checkerboard", "opaque"}; }
constexpr std::array<std::string_view, 6> names_in(Panel /*kind*/) {
  return {"ranking", "errors", "frames", "why", "quality", "hidden"};
}

/// What the scene puts the image on, how it shows A and B, and how it samples them.
enum class Scenery { automatic, floor, foliage, lit, mirror };
enum class Arrangement { side_by_side, wipe, flip };
enum class SceneSampling { no_mipmaps, nearest, bilinear, trilinear, anisotropic };

constexpr std::array<std::string_view, 5> names_in(Scenery /*kind*/) {
  return {"auto", "floor", "foliage", "lit", "mirror"};
}
constexpr std::array<std::string_view, 3> names_in(Arrangement /*kind*/) {
  return {"side-by-side", "wipe", "flip"};
}
constexpr std::array<std::string_view, 5> names_in(SceneSampling /*kind*/) {
  return {"no-mipmaps", "nearest", "bilinear", "trilinear", "anisotropic"};
}

/// Slots are indexed 0 for A, 1 for B, and so on. There are always at least two.
inline constexpr int max_slots = 6;

/// The settings that affect the results and their times, apart from the image and the strategies.
struct Setup {
  Target target = By{32};
  Rules rules{};
  std::optional<Format> format{};
  std::optional<TransportKind> transport{};
  std::string cl_device{};
  MeasureOptions::Cache cache{};
  io::FilePart part{};
  int late = 0;  ///< See FrameRate.

  /// Reads one slice, with the mip levels that the file has.
  [[nodiscard]] io::ImageFile open(const std::string& name) const;
  [[nodiscard]] TaskMaker tasks_for(const Image& image, const io::Metadata& tags) const;
  friend bool operator==(const Setup&, const Setup&) = default;
};

/// Everything that the user has chosen, as one plain value. Positions in the image go from 0 to 1.
struct View {
  std::vector<std::string> images{"pattern:card:2048x2048"};
  int image = 0;
  std::vector<Choice> slots{Choice::parse("frag.chain"), Choice::parse("frag.box")};
  Setup setup{};
  int level = 1;  ///< The mip level that is shown.

  Mode mode{};
  Panel panel{};
  Against against{};
  double gain = 1;
  double wipe = 0.5;  ///< As a fraction of the picture's width.
  Channel channel{};
  Backdrop backdrop{};
  double exposure = 0;  ///< In stops.
  glm::dvec2 centre{0.5, 0.5};
  double zoom = 1;               ///< 1 fits the image.
  glm::dvec2 probe{0.18, 0.07};  ///< Selects the result texel that is explained.

  bool is_paused = false;
  bool is_moving = false;
  bool is_playing = true;        ///< The flip, and the reading order.
  bool shows_reference = false;  ///< In place of the results.
  double shift = 0;              ///< The texels by which the source has moved to the right.
  double flips = 0;
  double step = 0;  ///< Of the reading order, or of the overview's animation.

  // The scene mode's settings.
  Scenery scenery{};
  Arrangement arrangement{};
  SceneSampling sampling = SceneSampling::trilinear;
  double lod_bias = 0;
  double threshold = 0.5;  ///< Of the alpha test.
  bool is_tinted = false;  ///< By mip level.
  bool is_flying = true;
  double flight = 0;  ///< The seconds flown.
  /// The camera orbits a point on the ground, which starts this far to the right and ahead.
  double camera_x = 0;
  double camera_y = 0;
  double heading = 0;  ///< In degrees to the right.
  double pitch = 14;   ///< In degrees down.
  double distance = 6;

  [[nodiscard]] bool is_scene(Arrangement arranged) const {
    return mode == Mode::scene && arrangement == arranged;
  }
  /// The slot that a flip shows now: A or B.
  [[nodiscard]] int flipped_slot() const { return static_cast<int>(std::fmod(std::abs(flips), 2)); }
  [[nodiscard]] const std::string& image_name() const { return images.at(image); }
  [[nodiscard]] Rules rules_of(int slot) const { return slots.at(slot).own_rules().over(setup.rules); }
  friend bool operator==(const View&, const View&) = default;
};

/// Widgets, keys and slow steps change the view only through commands, such as the structs below.
using Command = std::function<void(View&)>;

template <auto Field>
struct Set {
  std::remove_cvref_t<decltype(std::declval<View>().*Field)> value;
  void operator()(View& view) const { view.*Field = value; }
};
/// The scene shows mip levels, so any other target leaves that mode.
struct SetSetup {
  Setup setup;
  void operator()(View& view) const;
};
struct ReplaceView {
  View next;
  void operator()(View& view) const { view = next; }
};
/// A slot past the end is added.
struct PickStrategy {
  int slot = 0;
  Choice choice;
  void operator()(View& view) const;
};
/// Takes one rule from `values`, for every slot. No slot keeps a value of its own for it.
struct SetSharedRule {
  const RuleKnob* rule = nullptr;
  Rules values;
  void operator()(View& view) const;
};
/// The same for one slot alone. Without `values`, the slot follows the shared rule again.
struct SetOwnRule {
  int slot = 0;
  const RuleKnob* rule = nullptr;
  std::optional<Rules> values{};
  void operator()(View& view) const;
};
struct RemoveSlot {
  int slot = 0;
  void operator()(View& view) const;
};
struct SwapSides {
  void operator()(View& view) const { std::swap(view.slots[0], view.slots[1]); }
};
/// Adds the new names to the list, and shows the first name.
struct AddImages {
  std::vector<std::string> names;
  void operator()(View& view) const;
};
struct StepImage {
  int by = 0;
  void operator()(View& view) const;
};
struct Pan {
  glm::dvec2 by;
  void operator()(View& view) const { view.centre += by; }
};
struct Zoom {
  double factor = 1;
  glm::dvec2 anchor;  ///< The point of the image that stays still.
  void operator()(View& view) const;
};
/// Stops playing, and steps through the flip or the reading order.
struct StepAnimation {
  int by = 0;
  void operator()(View& view) const;
};
struct AdvanceTime {
  double seconds = 0;
  void operator()(View& view) const;
};

/// The view is valid afterwards, whatever the command's values.
void update(View& view, const Command& command);
void clamp_to_valid(View& view);

/// How slow work reaches the live view. It gives out no reference, because frames change the view meanwhile.
class ViewHandle {
 public:
  explicit ViewHandle(View& view) : view_(&view) {}
  [[nodiscard]] View copy() const { return *view_; }
  void send(const Command& command) const { update(*view_, command); }

 private:
  View* view_;
};

/// The view's images and shader files.
[[nodiscard]] std::vector<std::string> files_of(const View& view);

/// The stops of the reduction slider.
inline constexpr std::array<int, 19> factors{1,  2,  3,  4,  5,  6,  8,   10,  12, 16,
                                             20, 24, 32, 48, 64, 96, 128, 192, 256};
[[nodiscard]] int nearest_factor_index(const Task& task);
/// The index of the shown level in the task's results.
[[nodiscard]] int shown_result(const View& view, const Task& task);
[[nodiscard]] inline glm::dvec2 to_vec(Size size) { return {size.width, size.height}; }
/// The image's size in result texels. It is less than the result's size if the last block is partial.
[[nodiscard]] glm::dvec2 extent_of(const Footprint& footprint);

}  // namespace mipfold::viewer
