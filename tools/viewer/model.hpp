#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <variant>
#include <vector>

#include "plan/strategies.hpp"

namespace mipfold::viewer {

/// Sides are indexed 0 for A and 1 for B.
inline constexpr int side_count = 2;

/// Everything that the user has chosen, as one plain value.
struct View {
  std::array<Choice, side_count> sides;
  Target target;
  int image = 0;
  int level = 0;  ///< Which result of a mip chain is shown, from 0.
  /// The point in the middle of every picture, with the image spanning 0 to 1. All pictures share it.
  glm::dvec2 centre{0.5, 0.5};
  double zoom = 1;  ///< 1 fits the image.
  bool paused = false;
};

struct PickStrategy {
  int side = 0;
  Choice choice;
};
struct SwapSides {};
struct SetTarget {
  Target target;
};
struct ShowImage {
  int image;
};
struct ShowLevel {
  int level;
};
struct Pan {
  glm::dvec2 by;
};
/// `anchor` is the point of the image that stays where it is.
struct Zoom {
  double factor;
  glm::dvec2 anchor;
};
struct FitImage {};
struct TogglePause {};

/// Widgets and keys change the view only through these.
using Command =
    std::variant<PickStrategy, SwapSides, SetTarget, ShowImage, ShowLevel, Pan, Zoom, FitImage, TogglePause>;
using Commands = std::vector<Command>;

void apply(View& view, const Command& command);

/// The stops of the reduction slider.
inline constexpr std::array factors{1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256};
/// The stop that is nearest to what a task does.
[[nodiscard]] int nearest_stop(const Task& task);

}  // namespace mipfold::viewer
