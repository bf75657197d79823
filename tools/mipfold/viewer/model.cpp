#include "viewer/model.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "io/image_names.hpp"

namespace mipfold::viewer {
namespace {

constexpr double max_zoom = 16384;
constexpr double texels_per_second = 6;
constexpr double flips_per_second = 1.6;
constexpr double steps_per_second = 12;

}  // namespace

io::ImageFile Setup::open(const std::string& name) const {
  return io::open_image(name, format, rules, {.extent = io::ReadOptions::Extent::mip_chain, .part = part});
}

TaskMaker Setup::tasks_for(const Image& image, const io::Metadata& tags) const {
  return [setup = *this, size = image.size(), stored = image.format(), tags](const OwnRules& own) {
    return io::task_for(size, stored, tags, {setup.target, own.over(setup.rules)});
  };
}

void SetSetup::operator()(View& view) const {
  view.setup = setup;
  if (view.mode == Mode::scene && !std::holds_alternative<Mips>(setup.target)) view.mode = Mode::side_by_side;
}

void SetSharedRule::operator()(View& view) const {
  rule->copy(values, view.setup.rules);
  for (int slot = 0; slot < std::ssize(view.slots); ++slot) SetOwnRule{slot, rule}(view);
}

void SetOwnRule::operator()(View& view) const {
  if (slot >= std::ssize(view.slots)) return;
  OwnRules own = view.slots[slot].own_rules();
  values ? own.set(*rule, *values) : own.clear(*rule);
  view.slots[slot] = view.slots[slot].with(own);
}

void PickStrategy::operator()(View& view) const {
  if (is_file_mips(choice)) view.setup.target = Mips{};
  if (slot < std::ssize(view.slots))
    view.slots.at(slot) = choice;
  else if (view.slots.size() < max_slots)
    view.slots.push_back(choice);
}

void RemoveSlot::operator()(View& view) const {
  if (view.slots.size() > 2 && slot < std::ssize(view.slots)) view.slots.erase(view.slots.begin() + slot);
}

void AddImages::operator()(View& view) const {
  for (const std::string& name : names)
    if (std::ranges::count(view.images, name) == 0) view.images.push_back(name);
  if (!names.empty())
    view.image = static_cast<int>(std::ranges::find(view.images, names.front()) - view.images.begin());
}

void StepImage::operator()(View& view) const {
  const auto count = static_cast<int>(view.images.size());
  view.image = (view.image + by % count + count) % count;
}

void Zoom::operator()(View& view) const {
  const double wanted = std::clamp(view.zoom * factor, 1.0, max_zoom);
  view.centre = anchor + (view.centre - anchor) * (view.zoom / wanted);
  view.zoom = wanted;
}

void StepAnimation::operator()(View& view) const {
  view.is_playing = false;
  view.step = std::floor(view.step) + by;
  view.flips = std::floor(view.flips) + 1;
}

void AdvanceTime::operator()(View& view) const {
  if (view.is_paused) return;
  if (view.is_moving) view.shift += texels_per_second * seconds;
  if (view.is_flying && view.mode == Mode::scene) view.flight += seconds;
  if (view.is_playing && (view.mode == Mode::flip || view.is_scene(Arrangement::flip)))
    view.flips += flips_per_second * seconds;
  if (view.is_playing && (view.mode == Mode::order || view.mode == Mode::overview))
    view.step += steps_per_second * seconds;
}

void update(View& view, const Command& command) {
  command(view);
  clamp_to_valid(view);
}

void clamp_to_valid(View& view) {
  view.image = std::clamp(view.image, 0, static_cast<int>(view.images.size()) - 1);
  view.level = std::clamp(view.level, 1, 16);
  view.setup.late = std::clamp(view.setup.late, 0, max_late_frames);
  view.gain = std::clamp(view.gain, 1.0 / 32, 32.0);
  view.wipe = std::clamp(view.wipe, 0.0, 1.0);
  view.exposure = std::clamp(view.exposure, -16.0, 16.0);
  view.zoom = std::clamp(view.zoom, 1.0, max_zoom);
  view.probe = glm::clamp(view.probe, 0.0, 1.0);
  view.step = std::clamp(view.step, 0.0, 1e9);
  // A file's own mip levels cannot follow a moving source.
  if (std::ranges::any_of(view.slots, is_file_mips)) view.is_moving = false;
  view.shift = view.is_moving ? std::clamp(view.shift, 0.0, 1e9) : 0;
  if (view.mode == Mode::scene) view.setup.target = Mips{};
  view.lod_bias = std::clamp(view.lod_bias, -4.0, 4.0);
  view.threshold = std::clamp(view.threshold, 0.01, 1.0);
  view.pitch = std::clamp(view.pitch, 1.0, 90.0);
  view.distance = std::clamp(view.distance, 0.25, 200.0);
  for (double* value : {&view.flight, &view.camera_x, &view.camera_y, &view.heading})
    *value = std::clamp(*value, -1e9, 1e9);
  // The image cannot be pushed out of sight, and at zoom 1 it is centred.
  const double margin = 0.5 / view.zoom;
  view.centre = glm::clamp(view.centre, margin, 1 - margin);
}

std::vector<std::string> files_of(const View& view) {
  std::vector<std::string> files = view.images;
  for (const Choice& choice : view.slots)
    if (choice.strategy().file) files.push_back(choice.strategy().name);
  return files;
}

int nearest_factor_index(const Task& task) {
  const auto* by = std::get_if<By>(&task.target);
  const double factor =
      by != nullptr ? by->factor : static_cast<double>(task.size.width) / task.levels.front().x.target;
  const auto distance = [&](int stop) { return std::abs(std::log(stop / factor)); };
  return static_cast<int>(std::ranges::min_element(factors, {}, distance) - factors.begin());
}

int shown_result(const View& view, const Task& task) {
  return std::min(view.level, static_cast<int>(task.levels.size())) - 1;
}

glm::dvec2 extent_of(const Footprint& footprint) {
  const auto along = [](const Axis& axis) {
    return static_cast<double>(axis.source) * axis.unit / axis.step;
  };
  return {along(footprint.x), along(footprint.y)};
}

}  // namespace mipfold::viewer
