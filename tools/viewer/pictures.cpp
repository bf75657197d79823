#include "viewer/pictures.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "plan/program_text.hpp"

namespace mipfold::viewer {

GLuint Picture::render(gl::Device& device, const Shot& shot) {
  if (!texture_ || texture_->size() != shot.pixels) {
    texture_.emplace(shot.pixels, GL_RGBA8);
    framebuffer_ = gl::make_framebuffer(texture_->name());
  }
  if (shown_ != shot) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, shot.pixels.width, shot.pixels.height);
    glUseProgram(device.program(Form::fragment, std::string(embedded_shader("shaders/display.frag"))));
    glUniform4fv(0, 1, glm::value_ptr(glm::vec4(shot.corner * shot.extent, shot.pixel * shot.extent)));
    glUniform2fv(1, 1, glm::value_ptr(glm::vec2(shot.extent)));
    glUniform1i(2, static_cast<int>(shot.format.channels));
    glUniform1i(3, is_float(shot.format) ? 1 : 0);
    glBindTextureUnit(0, shot.texture);
    device.draw();
    shown_ = shot;
  }
  return texture_->name();
}

}  // namespace mipfold::viewer
