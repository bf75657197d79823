#pragma once

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer {

/// Dear ImGui and the panels, drawing to a window or to a picture. Each screen has its own context.
class Screen {
 public:
  /// `size` is used only without a window. For video frames, `video_letters` are those of the captions.
  Screen(gl::Device& device, Window* window, Size size, std::optional<std::string> video_letters = {});
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  [[nodiscard]] bool has_pending_input() const { return input_ && input_->has_pending_input(); }
  [[nodiscard]] Size pixels() const { return input_ ? input_->pixels() : size_; }
  /// While recording, the screen draws the mouse pointer itself, so that the video has it.
  void set_recording(bool is_recording) {
    state_.is_recording = is_recording;
    state_.has_recorded |= is_recording;
  }
  [[nodiscard]] std::vector<unsigned> missing_letters();

  /// Draws to the window, and handles its next events.
  [[nodiscard]] ui::Outbox draw(const View& view, const Snapshot& snapshot, const Status& status);
  /// Draws to an sRGB RGB8 image, without the mouse.
  [[nodiscard]] Image capture(const View& view, const Snapshot& snapshot, const Status& status,
                              const std::optional<VideoLayout>& video = {});

 private:
  void start_frame();
  ui::Outbox finish_frame(const View& view, const Snapshot& snapshot, const Status& status,
                          std::span<const KeyPress> presses, const VideoLayout* video, GLuint framebuffer);

  gl::Device& device_;
  ImGuiContext* context_;
  Size size_;
  std::optional<std::string> video_letters_;
  std::optional<Input> input_;
  ui::State state_;
  std::pair<float, float> theme_{};  // Its scale and its pixel density.
  std::optional<RenderTarget> target_;
};

}  // namespace mipfold::viewer
