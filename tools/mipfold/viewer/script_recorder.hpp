#pragma once

#include "viewer/script.hpp"

namespace mipfold::viewer {

/// The panel that a recording of this view has beside its pictures.
[[nodiscard]] Panel recorded_panel(const View& view);

/// Turns the user's actions into a script: a scene for each change of settings, and moves for drags.
class ScriptRecorder {
 public:
  /// `seconds` must never decrease.
  void add(double seconds, View view);
  [[nodiscard]] const Script& script() const { return script_; }

 private:
  void add_move(double seconds, const View& view);

  Script script_;
  std::optional<View> last_;
  double scene_start_ = 0;
};

}  // namespace mipfold::viewer
