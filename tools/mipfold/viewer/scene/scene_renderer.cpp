#include "viewer/scene/scene_renderer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/texels.hpp"
#include "plan/program_text.hpp"
#include "viewer/uniforms.hpp"

namespace mipfold::viewer {
namespace {

// The loader is for OpenGL 4.5, where these belong to an extension.
constexpr GLenum texture_anisotropy = 0x84FE;
constexpr GLenum anisotropy_limit = 0x84FF;

void bind_for_sampling(const gl::Device& device, GLuint unit, const gl::Texture& texture,
                       const SceneFrame& frame) {
  constexpr std::array<GLint, 5> min_filters{GL_LINEAR, GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST,
                                             GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR};
  const SceneSampling sampling = frame.samples > 1 ? SceneSampling::no_mipmaps : frame.sampling;
  const GLuint name = texture.name();
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, min_filters.at(static_cast<std::size_t>(sampling)));
  glTextureParameteri(name, GL_TEXTURE_MAG_FILTER,
                      sampling == SceneSampling::nearest ? GL_NEAREST : GL_LINEAR);
  glTextureParameterf(name, GL_TEXTURE_LOD_BIAS, static_cast<float>(frame.lod_bias));
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glTextureParameteri(name, axis,
                        frame.chain->scenery() == Scenery::foliage ? GL_CLAMP_TO_EDGE : GL_REPEAT);
  if (has_anisotropic_sampler(device))
    glTextureParameteri(name, texture_anisotropy,
                        sampling == SceneSampling::anisotropic ? max_anisotropy : 1);
  glBindTextureUnit(unit, name);
  glBindSampler(unit, 0);
}

}  // namespace

bool has_anisotropic_sampler(const gl::Device& device) {
  static const bool has_extension = gl::has_extension("GL_EXT_texture_filter_anisotropic") &&
                                    gl::integer(anisotropy_limit) >= max_anisotropy;
  return has_extension && device.hardware().processor == Processor::gpu;
}

SceneFrame SceneFrame::of(const View& view, std::shared_ptr<const MipChain> chain, Size pixels,
                          double flight) {
  const Camera camera = Camera::of(view, chain->scenery(), flight);
  return {std::move(chain), pixels, camera, view.sampling, view.lod_bias, view.threshold, view.exposure};
}

// Sampling this texture shows which levels the driver really takes, which no formula can for every GPU.
const gl::Texture& SceneRenderer::level_numbers(const MipChain& chain) {
  const Size size = chain.texture().size();
  if (level_numbers_ && level_numbers_->size() == size) return *level_numbers_;
  level_numbers_ = make_chain_texture(size, GL_R8, chain.scenery());
  for (int level = 0; level < mip_level_count(size); ++level)
    for (gl::Region region = level_numbers_->region(level); region.layer < faces_; ++region.layer)
      gl::fill(region, {Channels::r, Encoding::unorm8, Transfer::linear}, static_cast<std::byte>(16 * level));
  return *level_numbers_;
}

void SceneRenderer::draw(gl::Device& device, const SceneFrame& frame, const gl::Texture& target,
                         glm::dvec2 first, glm::dvec2 stride) {
  const MipChain& chain = *frame.chain;
  const bool is_mirror = chain.scenery() == Scenery::mirror;
  if (faces_ != face_count(chain.scenery())) {
    std::string text(embedded_shader("shaders/viewer/scene.comp"));
    if (is_mirror) text.insert(text.find('\n'), "\n#define MIRROR");
    program_ = device.program(ShaderKind::compute, text);
    level_numbers_.reset();
    faces_ = face_count(chain.scenery());
  }
  if (is_mirror) glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  const bool needs_levels = frame.output == SceneOutput::tinted || frame.output == SceneOutput::level_only;
  bind_for_sampling(device, 0, chain.texture(), frame);
  bind_for_sampling(device, 1, needs_levels ? level_numbers(chain) : chain.texture(), frame);
  glBindImageTexture(0, target.name(), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
  glUseProgram(program_->name());
  const Uniforms uniforms(*program_);
  uniforms.set("eye", glm::vec3(frame.camera.eye));
  uniforms.set("to_ray", glm::mat3(frame.camera.to_ray(frame.pixels)));
  uniforms.set("grid", glm::vec4(first, stride));
  uniforms.set("scenery", static_cast<int>(chain.scenery()));
  uniforms.set("samples", frame.samples);
  uniforms.set("shown", static_cast<int>(frame.output));
  uniforms.set("threshold", frame.threshold);
  uniforms.set("brightness", std::exp2(frame.exposure));
  uniforms.set("is_premultiplied", chain.is_premultiplied());
  uniforms.set("lacks_z", chain.has_two_channels());
  const bool takes_own_taps =
      frame.sampling == SceneSampling::anisotropic && !has_anisotropic_sampler(device);
  uniforms.set("max_taps", takes_own_taps ? max_anisotropy : 1);
  uniforms.set_colours("level_colours", level_colours);
  uniforms.set("to_srgb", chain.to_srgb());
  glDispatchCompute((target.size().width + 7) / 8, (target.size().height + 7) / 8, 1);
  glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
}

GLuint SceneRenderer::render(gl::Device& device, const SceneFrame& frame) {
  if (!picture_ || picture_->size() != frame.pixels) picture_.emplace(frame.pixels, GL_RGBA8);
  if (shown_ != frame) draw(device, frame, *picture_, {0, 0}, {1, 1});
  shown_ = frame;
  return picture_->name();
}

Image SceneRenderer::sample(gl::Device& device, const SceneFrame& frame, Size cells) {
  const gl::Texture target(cells, GL_RGBA8);
  draw(device, frame, target, {0, 0}, to_vec(frame.pixels) / to_vec(cells));
  return gl::download(target.region(), srgba8);
}

std::optional<double> SceneRenderer::level_at(gl::Device& device, SceneFrame frame, glm::ivec2 pixel) {
  const gl::Texture target({1, 1}, GL_RGBA8);
  frame.output = SceneOutput::level_only;
  draw(device, frame, target, pixel, {1, 1});
  const Texel found = texel_at(gl::download(target.region(), rgba8).view(), 0, 0);
  return found[3] > 0 ? std::optional(found[0] * 255 / 16) : std::nullopt;
}

}  // namespace mipfold::viewer
