#include "viewer/model.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace mipfold::viewer {
namespace {

constexpr double deepest_zoom = 4096;

struct Apply {
  View& view;

  void operator()(const PickStrategy& pick) const { view.sides.at(pick.side) = pick.choice; }
  void operator()(SwapSides /*swap*/) const { std::swap(view.sides[0], view.sides[1]); }
  void operator()(const SetTarget& set) const { view.target = set.target; }
  void operator()(ShowImage show) const { view.image = show.image; }
  void operator()(ShowLevel show) const { view.level = show.level; }
  void operator()(const Pan& pan) const { view.centre += pan.by; }
  void operator()(const Zoom& zoom) const {
    const double wanted = std::clamp(view.zoom * zoom.factor, 1.0, deepest_zoom);
    view.centre = zoom.anchor + (view.centre - zoom.anchor) * (view.zoom / wanted);
    view.zoom = wanted;
  }
  void operator()(FitImage /*fit*/) const { view.zoom = 1; }
  void operator()(TogglePause /*toggle*/) const { view.paused = !view.paused; }
};

}  // namespace

void apply(View& view, const Command& command) {
  std::visit(Apply{view}, command);
  // The image cannot be pushed out of sight, and at zoom 1 it is centred.
  const double margin = 0.5 / view.zoom;
  view.centre = glm::clamp(view.centre, margin, 1 - margin);
}

int nearest_stop(const Task& task) {
  const auto* by = std::get_if<By>(&task.target);
  const double factor =
      by != nullptr ? by->factor : static_cast<double>(task.size.width) / task.levels.front().x.target;
  const auto distance = [&](int stop) { return std::abs(std::log(stop / factor)); };
  return static_cast<int>(std::ranges::min_element(factors, {}, distance) - factors.begin());
}

}  // namespace mipfold::viewer
