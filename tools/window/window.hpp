#pragma once

#include <memory>

#include "gl/context.hpp"
#include "mipfold/image.hpp"

struct GLFWwindow;

namespace mipfold {

/// A GLFW window and its context. Only one may exist at a time.
class Window final : public Context {
 public:
  /// It starts hidden. Throws ErrorCode::unavailable.
  explicit Window(Checking checking);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window() override;

  [[nodiscard]] GLADloadfunc loader() const override;
  [[nodiscard]] GLFWwindow* handle() const { return window_; }

  /// The size that the desktop wants of a pixel, such as 2 on a 4K laptop.
  [[nodiscard]] float display_scale() const;
  /// Shows it at `size`, or as much of that as the screen has room for.
  void show(Size size);

 private:
  GLFWwindow* window_ = nullptr;
};

/// A hidden window where there is a display, because some drivers share textures with OpenCL only under GLX.
/// Otherwise EGL.
[[nodiscard]] std::unique_ptr<Context> open_context(Context::Checking checking = Context::Checking::none);

}  // namespace mipfold
