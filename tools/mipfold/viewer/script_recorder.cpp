#include "viewer/script_recorder.hpp"

#include <cmath>

namespace mipfold::viewer {
namespace {

// Changes this close together are one gesture. A long gesture becomes several moves, to keep its path.
constexpr double gesture_gap = 0.25;
constexpr double max_move_seconds = 0.8;

// Short numbers make the file easier to edit.
double rounded(double value, double parts) { return std::round(value * parts) / parts; }

View tidied(View view) {
  view.images = {view.image_name()};
  view.image = 0;
  view.panel = recorded_panel(view);
  view.probe = View{}.probe;  // A script's frames do not show it.
  for (const AnimatedField& field : animated_fields) view.*field.value = rounded(view.*field.value, 1000);
  for (double* clock : {&view.shift, &view.flips, &view.flight}) *clock = rounded(*clock, 1000);
  view.centre = {rounded(view.centre.x, 1e6), rounded(view.centre.y, 1e6)};
  clamp_to_valid(view);
  return view;
}

// Clears the fields that moves or time can change.
View settings_of(View view) {
  for (const AnimatedField& field : animated_fields) view.*field.value = 0;
  view.shift = 0;
  view.centre = {};
  if (view.is_playing) view.flips = 0;
  if (view.is_flying) view.flight = 0;
  return view;
}

}  // namespace

// These two modes need a video frame's whole width.
Panel recorded_panel(const View& view) {
  return view.mode == Mode::overview || view.mode == Mode::passes ? Panel::hidden : view.panel;
}

void ScriptRecorder::add(double seconds, View view) {
  seconds = rounded(seconds, 100);
  view = tidied(std::move(view));
  auto& scenes = script_.scenes;
  if (!scenes.empty()) scenes.back().duration = std::max(0.01, rounded(seconds - scene_start_, 100));
  if (!last_ || settings_of(view) != settings_of(*last_)) {
    if (last_ && seconds == scene_start_) scenes.pop_back();
    scenes.push_back({.view = view, .duration = 0.01});
    scene_start_ = seconds;
  } else {
    add_move(rounded(seconds - scene_start_, 100), view);
  }
  last_ = std::move(view);
}

void ScriptRecorder::add_move(double seconds, const View& view) {
  const View& last = last_.value();
  const auto has_changed = [&](const AnimatedField& field) {
    return view.*field.value != last.*field.value && !(field.value == &View::step && view.is_playing);
  };
  if (view.centre == last.centre && std::ranges::none_of(animated_fields, has_changed)) return;
  auto& moves = script_.scenes.back().moves;
  const double free_from = moves.empty() ? 0 : rounded(moves.back().at + moves.back().duration, 100);
  const bool goes_on = !moves.empty() && seconds - free_from <= gesture_gap;
  if (!goes_on || (moves.back().duration >= max_move_seconds && seconds > free_from)) {
    if (goes_on) moves.back().ease = Ease::linear;
    moves.push_back({.at = std::max(free_from, rounded(seconds - gesture_gap, 100)),
                     .ease = goes_on ? Ease::linear : Ease::smooth});
  }
  Move& move = moves.back();
  move.duration = rounded(seconds - move.at, 100);
  if (view.centre != last.centre) move.centre = view.centre;
  for (const AnimatedField& field : animated_fields)
    if (has_changed(field)) move.*field.goal = view.*field.value;
}

}  // namespace mipfold::viewer
