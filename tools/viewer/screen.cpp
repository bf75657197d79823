#include "viewer/screen.hpp"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>

namespace mipfold::viewer {

Screen::Screen(Window* window, Size size) : window_(window), size_(size) {
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  if (window_ != nullptr) {
    ImGui_ImplGlfw_InitForOpenGL(window_->handle(), false);  // Only for its map of keys and its clipboard.
    input_.emplace(*window_);
  }
  ImGui_ImplOpenGL3_Init("#version 450 core");
}

Screen::~Screen() {
  ImGui_ImplOpenGL3_Shutdown();
  if (window_ != nullptr) ImGui_ImplGlfw_Shutdown();
  ImGui::DestroyContext();
}

// The layout needs 1280×720 at a scale of 1. A larger window gets somewhat more room, or the display's own
// scale where that fits. It goes in steps, so that the fonts are not rebuilt for every pixel of a resize.
void Screen::start_frame() {
  ImGuiIO& io = ImGui::GetIO();
  if (input_)
    input_->start_frame();
  else
    io.DisplaySize = {static_cast<float>(size_.width), static_cast<float>(size_.height)};
  ImGui_ImplOpenGL3_NewFrame();
  const float density = std::max(1.0F, io.DisplayFramebufferScale.x);
  const float most = std::min(io.DisplaySize.x / 1280, io.DisplaySize.y / 720);
  const float wanted = std::max(0.86F * most, input_ ? input_->display_scale() / density : 1);
  const std::pair theme(std::max(0.6F, std::floor(15 * std::min(wanted, most)) / 15), density);
  if (std::exchange(theme_, theme) == theme) return;
  ImGui_ImplOpenGL3_DestroyFontsTexture();
  ui::apply_theme(theme.first, density);
  ImGui_ImplOpenGL3_CreateFontsTexture();
}

ui::Outbox Screen::finish_frame(const View& view, const Session& session, std::span<const Stroke> strokes,
                                GLuint framebuffer) {
  ImGui::NewFrame();
  ui::Outbox outbox;
  std::vector<Reading> readings;
  for (int slot = 0; session.is_ready() && slot < std::ssize(view.slots); ++slot)
    readings.push_back(session.reading(view, slot));
  ui::draw_window({view, session, readings, strokes, state_, outbox});
  ImGui::Render();
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  return outbox;
}

ui::Outbox Screen::draw(const View& view, const Session& session) {
  start_frame();
  const Input::Frame events = input_.value().replay();
  ui::Outbox outbox = finish_frame(view, session, events.strokes, 0);
  if (!events.dropped.empty()) outbox.actions.emplace_back(OpenFiles{events.dropped});
  return outbox;
}

Image Screen::photograph(const View& view, const Session& session) {
  const gl::Texture canvas(input_ ? input_->pixels() : size_, GL_RGBA8);
  const gl::Framebuffer framebuffer = gl::make_framebuffer(canvas.name());
  // Dear ImGui sizes some things from the frame before.
  for (int frame = 0; frame < 3; ++frame) {
    start_frame();
    ImGui::GetIO().MousePos = {-FLT_MAX, -FLT_MAX};
    finish_frame(view, session, {}, framebuffer.name());
  }
  Image image = gl::download(canvas.region(), {Channels::rgb, Encoding::unorm8, Transfer::srgb});
  const int height = image.size().height;
  for (int y = 0; y < height / 2; ++y)
    std::swap_ranges(image.row(y), image.row(y + 1), image.row(height - 1 - y));
  return image;
}

}  // namespace mipfold::viewer
