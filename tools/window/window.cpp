#include "window/window.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>

#include "core/fail.hpp"
#include "platform/egl_context.hpp"
#include "platform/posix.hpp"

namespace mipfold {

Window::Window(Checking checking) {
  if (glfwInit() == GLFW_TRUE) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, checking == Checking::debug ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    window_ = glfwCreateWindow(64, 64, "mipfold", nullptr, nullptr);
  }
  if (window_ == nullptr) {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string reason = cause != nullptr ? cause : "GLFW gave no reason";
    glfwTerminate();
    fail(ErrorCode::unavailable, "cannot open a window: {}", reason);
  }
  glfwMakeContextCurrent(window_);
}

Window::~Window() { glfwTerminate(); }

GLADloadfunc Window::loader() const { return glfwGetProcAddress; }

float Window::display_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(window_, &scale, nullptr);
  return scale;
}

void Window::show(Size size) {
  int left = 0;
  int top = 0;
  Size room = size;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
    glfwGetMonitorWorkarea(monitor, &left, &top, &room.width, &room.height);
  size = {std::min(size.width, room.width), std::min(size.height, room.height)};
  glfwSetWindowSizeLimits(window_, std::min(size.width, 1000), std::min(size.height, 640), GLFW_DONT_CARE,
                          GLFW_DONT_CARE);
  glfwSetWindowSize(window_, size.width, size.height);
  glfwSetWindowPos(window_, left + (room.width - size.width) / 2, top + (room.height - size.height) / 2);
  glfwShowWindow(window_);
  glfwSwapInterval(1);
}

std::unique_ptr<Context> open_context(Context::Checking checking) {
  if (platform::has_display()) {
    try {
      return std::make_unique<Window>(checking);
    } catch (const Error& error) {
      fmt::print(stderr, "mipfold: {}; using EGL instead\n", error.what());
    }
  }
  return platform::open_egl_context(checking);
}

}  // namespace mipfold
