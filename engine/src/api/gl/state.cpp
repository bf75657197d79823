#include "api/gl/state.hpp"

#include <algorithm>

namespace mipfold::api {
namespace {

constexpr std::array<GLenum, 6> image_queries{GL_IMAGE_BINDING_NAME,    GL_IMAGE_BINDING_LEVEL,
                                              GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_LAYER,
                                              GL_IMAGE_BINDING_ACCESS,  GL_IMAGE_BINDING_FORMAT};
// The two alignments first.
constexpr std::array<GLenum, 14> pixel_settings{
    GL_PACK_ALIGNMENT,   GL_UNPACK_ALIGNMENT,   GL_PACK_SWAP_BYTES,   GL_UNPACK_SWAP_BYTES,
    GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,  GL_PACK_IMAGE_HEIGHT, GL_UNPACK_IMAGE_HEIGHT,
    GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,    GL_UNPACK_SKIP_ROWS,
    GL_PACK_SKIP_IMAGES, GL_UNPACK_SKIP_IMAGES};

// Each target, with the query for its binding.
constexpr std::array<std::pair<GLenum, GLenum>, 11> texture_targets{
    {{GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
     {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
     {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
     {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
     {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
     {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
     {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
     {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
     {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
     {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
     {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE}}};

GLuint texture_bound_to(GLenum target) {
  return gl::integer(std::ranges::find(texture_targets, target, &std::pair<GLenum, GLenum>::first)->second);
}

// Each with the interface that lists its subroutine uniforms.
constexpr std::array<std::pair<GLenum, GLenum>, 6> stages{
    {{GL_VERTEX_SHADER, GL_VERTEX_SUBROUTINE_UNIFORM},
     {GL_TESS_CONTROL_SHADER, GL_TESS_CONTROL_SUBROUTINE_UNIFORM},
     {GL_TESS_EVALUATION_SHADER, GL_TESS_EVALUATION_SUBROUTINE_UNIFORM},
     {GL_GEOMETRY_SHADER, GL_GEOMETRY_SUBROUTINE_UNIFORM},
     {GL_FRAGMENT_SHADER, GL_FRAGMENT_SUBROUTINE_UNIFORM},
     {GL_COMPUTE_SHADER, GL_COMPUTE_SUBROUTINE_UNIFORM}}};

GLint64 indexed_integer(GLenum name, GLuint index) {
  GLint64 value = 0;
  glGetInteger64i_v(name, index, &value);
  return value;
}

}  // namespace

SavedSubroutines::SavedSubroutines() {
  GLint program = gl::integer(GL_CURRENT_PROGRAM);
  const GLint pipeline = program == 0 ? gl::integer(GL_PROGRAM_PIPELINE_BINDING) : 0;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    const auto [stage, uniforms] = stages[i];
    if (pipeline != 0) glGetProgramPipelineiv(pipeline, stage, &program);
    GLint count = 0;
    // Mesa reports an error for the second query if the program lacks the stage.
    if (program != 0) glGetProgramInterfaceiv(program, uniforms, GL_ACTIVE_RESOURCES, &count);
    if (count != 0) glGetProgramStageiv(program, stage, GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS, &count);
    for (GLint location = 0; location < count; ++location)
      glGetUniformSubroutineuiv(stage, location, &chosen_[i].emplace_back());
  }
}

SavedSubroutines::~SavedSubroutines() {
  for (std::size_t i = 0; i < stages.size(); ++i)
    if (!chosen_[i].empty())
      glUniformSubroutinesuiv(stages[i].first, static_cast<GLsizei>(chosen_[i].size()), chosen_[i].data());
}

SavedBindings::SavedBindings(std::size_t image_units)
    : program_(gl::integer(GL_CURRENT_PROGRAM)),
      active_unit_(gl::integer(GL_ACTIVE_TEXTURE)),
      general_buffer_(gl::integer(GL_SHADER_STORAGE_BUFFER_BINDING)),
      image_units_(image_units) {
  // Running transform feedback forbids a change of program.
  pauses_feedback_ =
      gl::integer(GL_TRANSFORM_FEEDBACK_ACTIVE) != 0 && gl::integer(GL_TRANSFORM_FEEDBACK_PAUSED) == 0;
  if (pauses_feedback_) glPauseTransformFeedback();
  glActiveTexture(GL_TEXTURE0);
  texture_ = gl::integer(GL_TEXTURE_BINDING_2D);
  sampler_ = gl::integer(GL_SAMPLER_BINDING);
  for (GLuint unit = 0; unit < image_units; ++unit)
    for (std::size_t i = 0; i < image_queries.size(); ++i)
      glGetIntegeri_v(image_queries[i], unit, &images_.at(unit)[i]);
  for (GLuint index = 0; index < buffers_.size(); ++index) {
    if (const auto buffer = static_cast<GLuint>(indexed_integer(GL_SHADER_STORAGE_BUFFER_BINDING, index));
        buffer != 0)
      buffers_[index] = {buffer, indexed_integer(GL_SHADER_STORAGE_BUFFER_START, index),
                         indexed_integer(GL_SHADER_STORAGE_BUFFER_SIZE, index)};
  }
}

SavedBindings::~SavedBindings() {
  // Mesa clears it when a buffer is deleted that is bound at any index.
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, general_buffer_);
  // Unlike those for one buffer, these calls leave the general binding alone.
  for (GLuint index = 0; index < buffers_.size(); ++index) {
    const Range& range = buffers_[index];
    if (range.size == 0)
      glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, index, 1, &range.buffer);
    else
      glBindBuffersRange(GL_SHADER_STORAGE_BUFFER, index, 1, &range.buffer, &range.start, &range.size);
  }
  for (GLuint unit = 0; unit < image_units_; ++unit) {
    const auto [texture, level, is_layered, layer, access, format] = images_[unit];
    glBindImageTexture(unit, texture, level, static_cast<GLboolean>(is_layered), layer, access, format);
  }
  glBindSampler(0, sampler_);
  glBindTexture(GL_TEXTURE_2D, texture_);
  glActiveTexture(active_unit_);
  // A program that the caller has deleted exists only while it is in use.
  glUseProgram(program_ != 0 && glIsProgram(program_) == GL_TRUE ? program_ : 0);
  if (pauses_feedback_) glResumeTransformFeedback();
}

SavedPixelStore::SavedPixelStore(GLuint buffer)
    : pack_buffer_(gl::integer(GL_PIXEL_PACK_BUFFER_BINDING)),
      unpack_buffer_(gl::integer(GL_PIXEL_UNPACK_BUFFER_BINDING)) {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    settings_[i] = gl::integer(pixel_settings[i]);
    glPixelStorei(pixel_settings[i], i < 2 ? 1 : 0);
  }
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
}

SavedPixelStore::~SavedPixelStore() {
  for (std::size_t i = 0; i < settings_.size(); ++i) glPixelStorei(pixel_settings[i], settings_[i]);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer_);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack_buffer_);
}

BoundTexture::BoundTexture(GLenum target, GLuint name) : target_(target), before_(texture_bound_to(target)) {
  glBindTexture(target_, name);
}

BoundTexture::~BoundTexture() { glBindTexture(target_, before_); }

GLenum target_of(GLuint texture) {
  std::array<GLuint, texture_targets.size()> before{};
  for (std::size_t i = 0; i < before.size(); ++i) before[i] = gl::integer(texture_targets[i].second);
  glBindTextureUnit(gl::integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0, texture);
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto [target, binding] = texture_targets[i];
    if (static_cast<GLuint>(gl::integer(binding)) != texture) continue;
    glBindTexture(target, before[i]);
    return target;
  }
  return GL_NONE;
}

}  // namespace mipfold::api
