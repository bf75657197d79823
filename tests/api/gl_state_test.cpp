// What the public GL calls must leave alone: the caller's state, its heap, and after an error its texture.
#include <thread>

#include "api/caller_texture.hpp"
#include "mipfold/gl.hpp"
#include "support/allocations.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

std::vector<GLint64> state_now() {
  std::vector<GLint64> state;
  for (const GLenum name : {GL_CURRENT_PROGRAM,
                            GL_ACTIVE_TEXTURE,
                            GL_SHADER_STORAGE_BUFFER_BINDING,
                            GL_PIXEL_PACK_BUFFER_BINDING,
                            GL_PIXEL_UNPACK_BUFFER_BINDING,
                            GL_PACK_ALIGNMENT,
                            GL_UNPACK_ALIGNMENT,
                            GL_PACK_ROW_LENGTH,
                            GL_UNPACK_SKIP_ROWS,
                            GL_UNPACK_SWAP_BYTES,
                            GL_DRAW_FRAMEBUFFER_BINDING,
                            GL_READ_FRAMEBUFFER_BINDING,
                            GL_VERTEX_ARRAY_BINDING,
                            GL_BLEND,
                            GL_SCISSOR_TEST,
                            GL_RASTERIZER_DISCARD,
                            GL_DITHER,
                            GL_FRAMEBUFFER_SRGB,
                            GL_TRANSFORM_FEEDBACK_ACTIVE,
                            GL_TRANSFORM_FEEDBACK_PAUSED})
    state.push_back(gl::integer(name));
  for (GLuint index = 0; index < 8; ++index) {
    for (const GLenum name : {GL_SHADER_STORAGE_BUFFER_BINDING, GL_SHADER_STORAGE_BUFFER_START,
                              GL_SHADER_STORAGE_BUFFER_SIZE, GL_IMAGE_BINDING_NAME, GL_IMAGE_BINDING_LEVEL,
                              GL_IMAGE_BINDING_LAYERED, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT})
      glGetInteger64i_v(name, index, &state.emplace_back());
    glActiveTexture(GL_TEXTURE0 + index);
    for (const GLenum name : {GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_2D_ARRAY, GL_SAMPLER_BINDING})
      state.push_back(gl::integer(name));
  }
  glActiveTexture(static_cast<GLenum>(state[1]));
  return state;
}

TEST(Library, IsRightWhateverStateItFindsAndLeavesItSo) {
  for (const Allocation allocation : {Allocation::tex_storage, Allocation::tex_image}) {
    // Three channels and a swizzle take the way through pixel buffers.
    const bool is_mutable = allocation == Allocation::tex_image;
    const CallerTexture texture(GL_TEXTURE_2D, is_mutable ? GL_SRGB8 : GL_SRGB8_ALPHA8,
                                is_mutable ? "srgb8" : "srgba8", {128, 64}, 1, allocation);
    const CallerTexture other(GL_TEXTURE_2D, GL_RGBA8, "rgba8", {4, 4});
    const CallerTexture array(GL_TEXTURE_2D_ARRAY, GL_RGBA8, "rgba8", {4, 4}, 2);
    const gl::Buffer buffer = gl::make_buffer(1024);
    const gl::Buffer fed = gl::make_buffer(16);
    const char* const feeding = R"(#version 450
      layout(xfb_offset = 0) out float fed;
      subroutine float Food();
      subroutine uniform Food food;
      layout(index = 0) subroutine(Food) float bread() { return 1.0; }
      layout(index = 1) subroutine(Food) float milk() { return 2.0; }
      void main() { fed = food(); })";
    const GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &feeding);
    GLuint sampler = 0;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_LOD, 3);
    glTextureParameteri(texture.name.name(), GL_TEXTURE_SWIZZLE_R, GL_ZERO);
    const auto set_against_it = [&](bool is_on) {
      for (const GLenum feature : {GL_BLEND, GL_SCISSOR_TEST, GL_RASTERIZER_DISCARD, GL_FRAMEBUFFER_SRGB})
        (is_on ? glEnable : glDisable)(feature);
      const GLboolean writes = is_on ? GL_FALSE : GL_TRUE;
      glColorMask(writes, writes, writes, writes);
      for (const GLenum place : {GL_PIXEL_PACK_BUFFER, GL_PIXEL_UNPACK_BUFFER})
        glBindBuffer(place, is_on ? buffer.name() : 0);
      for (const GLenum setting : {GL_PACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SWAP_BYTES})
        glPixelStorei(setting, is_on ? 3 : 0);
      glPixelStorei(GL_PACK_ALIGNMENT, 8);
      glBindSampler(0, is_on ? sampler : 0);
      glActiveTexture(is_on ? GL_TEXTURE5 : GL_TEXTURE0);
    };
    for (const GLuint unit : {0, 5})
      for (const CallerTexture* bound : {&other, &array}) glBindTextureUnit(unit, bound->name.name());
    glBindImageTexture(1, array.name.name(), 1, GL_TRUE, 0, GL_READ_WRITE, GL_RGBA8);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 1, buffer.name(), 256, 512);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 2, buffer.name());
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, fed.name());
    glUseProgram(program);
    GLuint food = is_mutable ? 0 : 1;  // Either may be the default.
    glUniformSubroutinesuiv(GL_VERTEX_SHADER, 1, &food);
    glBeginTransformFeedback(GL_POINTS);
    set_against_it(true);
    glDisable(GL_DEBUG_OUTPUT);
    glEnable(GL_NONE);  // An error of the caller's own.
    glEnable(GL_DEBUG_OUTPUT);

    const auto before = state_now();
    release_gl_context();
    generate_mipmap(texture.name.name());
    EXPECT_EQ(state_now(), before);
    glGetUniformSubroutineuiv(GL_VERTEX_SHADER, 0, &food);
    EXPECT_EQ(food, is_mutable ? 0U : 1U);
    EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
    set_against_it(false);
    glEndTransformFeedback();
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteSamplers(1, &sampler);
    EXPECT_LE(texture.error(), 1);
  }
}

TEST(Library, AProgramThatWasDeletedInUseLeavesNoError) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {128, 64});
  const char* const text = "#version 450\nvoid main() {}";
  const GLuint program = glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &text);
  glUseProgram(program);
  glDeleteProgram(program);
  generate_mipmap(texture.name.name());
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

TEST(Library, APreparedRequestRunsWithoutAllocating) {
  for (const Allocation allocation : {Allocation::tex_storage, Allocation::tex_image}) {
    CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {128, 64}, 1, allocation);
    const auto request = prepare_mipmap(texture.name.name());
    request->run();  // Drivers finish compiling on first use.
    texture.write(texture.images[0] = random_image({128, 64}, srgba8, 9), 0);
    const std::size_t before = allocations();
    request->run();
    EXPECT_EQ(allocations(), before);
    EXPECT_LE(texture.error(), 1);
    std::jthread([&] { EXPECT_ERROR(request->run(), unavailable, "not current"); }).join();
  }
}

TEST(Library, ErrorsHaveNamesAndLeaveTheTextureUntouched) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_RGBA8, "rgba8", {8, 8}, 1, Allocation::tex_image);
  const GLuint name = texture.name.name();
  const auto empty = gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_2D});
  const gl::Texture integers({4, 4}, GL_RGBA8UI, 3);
  const gl::Texture floats({4, 4}, GL_R32F);
  const auto half_a_cube = gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_CUBE_MAP});
  glBindTexture(GL_TEXTURE_CUBE_MAP, half_a_cube.name());
  glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  EXPECT_ERROR(generate_mipmap(987654), bad_request, "not a texture");
  EXPECT_ERROR(generate_mipmap(empty.name()), incomplete_texture, "no level 0");
  EXPECT_ERROR(generate_mipmap(half_a_cube.name()), incomplete_texture, "face 1");
  EXPECT_ERROR(generate_mipmap(integers.name()), unsupported, "format GL_RGBA8UI");
  const auto volume = gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_3D});
  EXPECT_ERROR(generate_mipmap(volume.name()), unsupported, "is a GL_TEXTURE_3D");
  EXPECT_THAT(error_of(ErrorCode::bad_request, [&] { generate_mipmap(name, {.strategy = "mine.frag"}); }),
              ::testing::EndsWith("This call takes auto, compute.chain, compute.box, compute.fused"));
  EXPECT_ERROR(generate_mipmap(name, {.strategy = "frag.box"}), unsupported, "compute.*");
  EXPECT_ERROR(reduce(GlImage{name}, GlImage{floats.name()}), unsupported, "rgba8");
  EXPECT_ERROR(generate_mipmap(name, {}, {.last_level = 4}), bad_request, "0 to 3");
  EXPECT_ERROR(generate_mipmap(name, {}, {.changed = Rect{4, 4, 5, 1}}), bad_request, "within 8x8");
  std::jthread([&] { EXPECT_ERROR(generate_mipmap(name), unavailable, "no OpenGL context"); }).join();
  GLint width = -1;
  glGetTextureLevelParameteriv(name, 1, GL_TEXTURE_WIDTH, &width);
  EXPECT_EQ(width, 0);
  EXPECT_TRUE(texture.read(0) == texture.images[0]);
}

int calls_before_failure = 0;

// No test can fill a device, so this makes the loader's `Function` ignore one call.
template <auto& Function>
Replaced<Function> failing_once() {
  return Replaced<Function>([](auto... arguments) {
    if (--calls_before_failure != -1) Replaced<Function>::real(arguments...);
  });
}

TEST(Library, ALackOfMemoryAtAnyAllocationLeavesTheTextureUntouched) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8, "srgb8", {128, 64}, 1, Allocation::tex_image);
  const auto attempt = [&](int room) {
    release_gl_context();
    calls_before_failure = room;
    const auto scratch = failing_once<glTextureStorage2D>();
    const auto buffers = failing_once<glNamedBufferStorage>();
    const auto levels = failing_once<glTexImage2D>();
    generate_mipmap(texture.name.name());
  };
  std::string complaints;
  for (int room = 0;; ++room) {
    glDisable(GL_DEBUG_OUTPUT);
    glEnable(0);  // An error of the caller's, which it has not read yet.
    glEnable(GL_DEBUG_OUTPUT);
    try {
      attempt(room);
      EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM});
      break;
    } catch (const Error& error) {
      ASSERT_EQ(error.code(), ErrorCode::out_of_memory) << error.what();
      complaints += error.what();
      EXPECT_EQ(glGetError(), GLenum{GL_INVALID_ENUM}) << error.what();
    }
    GLint width = -1;
    glGetTextureLevelParameteriv(texture.name.name(), 1, GL_TEXTURE_WIDTH, &width);
    ASSERT_EQ(width, 0) << complaints;
    EXPECT_TRUE(texture.read(0) == texture.images[0]);
  }
  for (const char* what : {"a texture", "a buffer", "level 1", "level 7"})
    EXPECT_THAT(complaints, HasSubstr(what));
  EXPECT_LE(texture.error(), 1);
}

}  // namespace
}  // namespace mipfold::testing
