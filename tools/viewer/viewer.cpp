#include "viewer/viewer.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "viewer/pointer.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer {
namespace {

// Dear ImGui and the pictures, drawing to a window or to any framebuffer.
class Screen {
 public:
  explicit Screen(Window* window) : window_(window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    if (window_ != nullptr) {
      window_->show(usual_size);
      ImGui_ImplGlfw_InitForOpenGL(window_->handle(), true);
      pointer_.emplace(*window_);
    }
    ImGui_ImplOpenGL3_Init("#version 450 core");
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen() {
    ImGui_ImplOpenGL3_Shutdown();
    if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
  }

  [[nodiscard]] Size pixels() const {
    Size size = usual_size;
    if (window_ != nullptr) glfwGetFramebufferSize(window_->handle(), &size.width, &size.height);
    return size;
  }

  [[nodiscard]] bool has_backlog() const { return pointer_ && pointer_->has_backlog(); }

  Commands draw(const View& view, const Session& session, GLuint framebuffer) {
    if (pointer_) {
      ImGui_ImplGlfw_NewFrame();
      pointer_->replay();
    } else {
      ImGui::GetIO().DisplaySize = {usual_size.width, usual_size.height};
    }
    ImGui_ImplOpenGL3_NewFrame();
    fit_theme();
    ImGui::NewFrame();
    Commands commands;
    ui::draw_window({view, session, commands}, pictures_);
    ImGui::Render();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    return commands;
  }

 private:
  // The layout scales with the window, in steps, so that the fonts are not rebuilt for every pixel of a
  // resize.
  void fit_theme() {
    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float scale = std::max(
        0.625F, std::floor(16 * std::min(size.x / usual_size.width, size.y / usual_size.height)) / 16);
    if (std::exchange(scale_, scale) == scale) return;
    ImGui_ImplOpenGL3_DestroyFontsTexture();
    ui::apply_theme(scale);
    ImGui_ImplOpenGL3_CreateFontsTexture();
  }

  Window* window_;
  std::optional<Pointer> pointer_;
  ui::Pictures pictures_;
  float scale_ = 0;
};

void set_title(Window& window, const View& view, const Session& session, std::string& shown) {
  const std::string title = fmt::format("mipfold: {} against {}, {}", view.sides[0].name(),
                                        view.sides[1].name(), describe(session.task()));
  if (std::exchange(shown, title) != title) glfwSetWindowTitle(window.handle(), title.c_str());
}

}  // namespace

void show(Window& window, Session& session, View view) {
  constexpr double patience = 0.7;  // Seconds without input, after which the user counts as idle.
  Screen screen(&window);
  std::string title;
  double last_input = -patience;
  while (glfwWindowShouldClose(window.handle()) == GLFW_FALSE) {
    const Commands commands = screen.draw(view, session, 0);
    glfwSwapBuffers(window.handle());
    set_title(window, view, session, title);
    for (const Command& command : commands) apply(view, command);

    const ImGuiIO& io = ImGui::GetIO();
    if (!commands.empty() || screen.has_backlog() || ImGui::IsAnyMouseDown() || io.MouseDelta.x != 0 ||
        io.MouseDelta.y != 0)
      last_input = glfwGetTime();
    const bool is_busy = glfwGetTime() - last_input < patience;
    // After a command, the screen shows it before anything slow begins.
    if (commands.empty() && !screen.has_backlog())
      session.advance(view, is_busy ? Session::User::busy : Session::User::idle);
    if (view.paused && !is_busy && !screen.has_backlog())
      glfwWaitEventsTimeout(0.5);
    else
      glfwPollEvents();
  }
}

Image screenshot(Window* window, Session& session, View view) {
  Screen screen(window);
  const auto present = [&] {
    if (window == nullptr) return;
    glfwPollEvents();
    screen.draw(view, session, 0);
    glfwSwapBuffers(window->handle());
  };
  present();
  session.settle(view);
  present();

  const gl::Texture canvas(screen.pixels(), GL_RGBA8);
  const gl::Framebuffer framebuffer = gl::make_framebuffer(canvas.name());
  // Dear ImGui sizes some things from the frame before.
  for (int frame = 0; frame < 3; ++frame) screen.draw(view, session, framebuffer.name());
  Image image = gl::download(canvas.region(), {Channels::rgb, Encoding::unorm8, Transfer::srgb});
  const int height = image.size().height;
  for (int y = 0; y < height / 2; ++y)
    std::swap_ranges(image.row(y), image.row(y + 1), image.row(height - 1 - y));
  return image;
}

}  // namespace mipfold::viewer
