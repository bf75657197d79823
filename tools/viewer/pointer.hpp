#pragma once

#include <deque>

#include "window/window.hpp"

namespace mipfold::viewer {

/// Replays the mouse to Dear ImGui one change a frame. By itself it sees only where the mouse is when a frame
/// starts, so a click during a slow frame would land wherever the mouse went next.
class Pointer {
 public:
  explicit Pointer(Window& window);
  Pointer(const Pointer&) = delete;
  Pointer& operator=(const Pointer&) = delete;
  ~Pointer();

  /// Call it between the back end's NewFrame and Dear ImGui's.
  void replay();
  [[nodiscard]] bool has_backlog() const { return !waiting_.empty(); }

 private:
  struct State {
    float x = -1;
    float y = -1;
    bool is_down = false;
    float wheel = 0;
  };

  State& record();

  Window& window_;
  State shown_;
  std::deque<State> waiting_;
};

}  // namespace mipfold::viewer
