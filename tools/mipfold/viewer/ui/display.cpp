#include "viewer/ui/display.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "core/heat.hpp"
#include "core/srgb_curves.hpp"
#include "plan/program_text.hpp"
#include "viewer/uniforms.hpp"

namespace mipfold::viewer {

double heat_scale(Format format, double gain) { return (is_float(format) ? 0.004 : 4) / gain; }

GLuint Display::render(gl::Device& device, const DisplayParams& params) {
  if (!target_ || target_->size() != params.pixels) target_.emplace(params.pixels);
  if (shown_ == params) return target_->texture();
  if (!program_)
    program_ =
        device.program(ShaderKind::fragment, std::string(embedded_shader("shaders/viewer/display.frag")));
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target_->framebuffer());
  glViewport(0, 0, params.pixels.width, params.pixels.height);
  glUseProgram(program_->name());
  const Uniforms uniforms(*program_);
  uniforms.set("placement", glm::vec4(params.corner * params.extent, params.pixel * params.extent));
  uniforms.set("extent", glm::vec2(params.extent));
  uniforms.set("shift", params.shift);
  uniforms.set("channels", static_cast<int>(params.format.channels));
  uniforms.set("shown", static_cast<int>(params.channel));
  uniforms.set("is_premultiplied", params.alpha == Alpha::premultiplied);
  uniforms.set("ignores_alpha", params.backdrop == Backdrop::opaque);
  uniforms.set("is_light", is_float(params.format));
  uniforms.set("brightness", std::exp2(params.exposure));
  const double scale = heat_scale(params.format, params.gain) / (is_float(params.format) ? 1 : 255);
  uniforms.set("heat_scale", params.other == 0 ? 0 : scale);
  uniforms.set_colours("heat_stops", heat_stops);
  uniforms.set("curve", glm::vec4(glm::make_vec4(srgb_decode_curve.data())));
  uniforms.set("curve_start", srgb_decode_start);
  uniforms.set("to_srgb", params.to_srgb);
  glBindTextureUnit(0, params.texture);
  glBindTextureUnit(1, params.other != 0 ? params.other : params.texture);
  device.draw();
  shown_ = params;
  return target_->texture();
}

}  // namespace mipfold::viewer
