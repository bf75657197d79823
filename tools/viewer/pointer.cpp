#include "viewer/pointer.hpp"

#include <GLFW/glfw3.h>
#include <imgui.h>

namespace mipfold::viewer {

Pointer::Pointer(Window& window) : window_(window) {
  static constexpr auto record_in = [](GLFWwindow* handle) -> State& {
    return static_cast<Pointer*>(glfwGetWindowUserPointer(handle))->record();
  };
  glfwSetWindowUserPointer(window.handle(), this);
  glfwSetCursorPosCallback(window.handle(), [](GLFWwindow* handle, double x, double y) {
    State& state = record_in(handle);
    state.x = static_cast<float>(x);
    state.y = static_cast<float>(y);
  });
  glfwSetMouseButtonCallback(window.handle(),
                             [](GLFWwindow* handle, int button, int action, int /*modifiers*/) {
                               if (button == GLFW_MOUSE_BUTTON_LEFT)
                                 record_in(handle).is_down = action == GLFW_PRESS;
                             });
  glfwSetScrollCallback(window.handle(), [](GLFWwindow* handle, double /*x*/, double y) {
    record_in(handle).wheel = static_cast<float>(y);
  });
  double x = 0;
  double y = 0;
  glfwGetCursorPos(window.handle(), &x, &y);
  shown_ = {static_cast<float>(x), static_cast<float>(y)};
}

Pointer::~Pointer() {
  glfwSetCursorPosCallback(window_.handle(), nullptr);
  glfwSetMouseButtonCallback(window_.handle(), nullptr);
  glfwSetScrollCallback(window_.handle(), nullptr);
}

Pointer::State& Pointer::record() {
  const State last = waiting_.empty() ? shown_ : waiting_.back();
  return waiting_.emplace_back(State{last.x, last.y, last.is_down});
}

void Pointer::replay() {
  // A run of moves, a run of turns of the wheel, or one press or release.
  const auto kind_of = [&](const State& next) {
    return next.is_down != shown_.is_down ? 2 : next.wheel != 0 ? 1 : 0;
  };
  float wheel = 0;
  const int kind = waiting_.empty() ? 0 : kind_of(waiting_.front());
  while (!waiting_.empty() && kind_of(waiting_.front()) == kind) {
    shown_ = waiting_.front();
    waiting_.pop_front();
    wheel += shown_.wheel;
    if (kind == 2) break;
  }
  ImGuiIO& io = ImGui::GetIO();
  io.MousePos = {shown_.x, shown_.y};
  io.MouseDown[ImGuiMouseButton_Left] = shown_.is_down;
  io.MouseWheel = wheel;
}

}  // namespace mipfold::viewer
