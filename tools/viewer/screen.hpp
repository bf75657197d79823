#pragma once

#include "viewer/input.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer {

/// Dear ImGui and the panels, drawing to a window or to any framebuffer.
class Screen {
 public:
  /// `size` counts only without a window.
  Screen(Window* window, Size size);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  [[nodiscard]] bool has_backlog() const { return input_ && input_->has_backlog(); }

  /// A frame that takes the window's next events.
  [[nodiscard]] ui::Outbox draw(const View& view, const Session& session);
  /// A frame with no mouse in it.
  [[nodiscard]] Image photograph(const View& view, const Session& session);

 private:
  void start_frame();
  ui::Outbox finish_frame(const View& view, const Session& session, std::span<const Stroke> strokes,
                          GLuint framebuffer);

  Window* window_;
  Size size_;
  std::optional<Input> input_;
  ui::State state_;
  std::pair<float, float> theme_{};  // Its scale and its pixel density.
};

}  // namespace mipfold::viewer
