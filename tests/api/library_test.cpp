// The public calls, on textures and queues that are made as a caller makes them.
#include <thread>
#include <utility>

#include "backends/cl/runtime/backend.hpp"
#include "backends/cl/surface.hpp"
#include "mipfold/gl.hpp"
#include "mipfold/opencl.hpp"
#include "mipfold/reduce.hpp"
#include "reference/compare.hpp"
#include "support/allocations.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

enum class Allocation { tex_storage, tex_image };

// A texture with noise in level 0 of each layer.
struct CallerTexture {
  CallerTexture(GLenum kind, GLenum internal, const char* format_name, Size size, int layers = 1,
                Allocation allocation = Allocation::tex_storage, unsigned seed = 1)
      : target(kind),
        format(parse_format(format_name)),
        name((static_cast<void>(devices()), gl::create<gl::TextureName>(glCreateTextures, kind))) {
    const bool is_array = kind == GL_TEXTURE_2D_ARRAY;
    const auto [order, type] = gl::host_layout(format);
    const auto levels = static_cast<int>(footprints(size, Mips{}).size()) + 1;
    glBindTexture(kind, name.name());
    if (allocation == Allocation::tex_storage)
      is_array ? glTexStorage3D(kind, levels, internal, size.width, size.height, layers)
               : glTexStorage2D(kind, levels, internal, size.width, size.height);
    else if (is_array)
      glTexImage3D(kind, 0, static_cast<GLint>(internal), size.width, size.height, layers, 0, order, type,
                   nullptr);
    for (int face = 0; allocation == Allocation::tex_image && !is_array && face < layers; ++face)
      glTexImage2D(layers == 6 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind, 0,
                   static_cast<GLint>(internal), size.width, size.height, 0, order, type, nullptr);
    glBindTexture(kind, 0);
    for (int layer = 0; layer < layers; ++layer)
      write(images.emplace_back(random_image(size, format, seed + layer)), 0, layer);
  }

  void write(const Image& image, int level, int layer = 0) const {
    const auto [order, type] = gl::host_layout(format);
    const auto [width, height] = image.size();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBindTexture(target, name.name());
    if (target == GL_TEXTURE_2D_ARRAY)
      glTexSubImage3D(target, level, 0, 0, layer, width, height, 1, order, type, image.bytes().data());
    else
      glTexSubImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, level, 0, 0,
                      width, height, order, type, image.bytes().data());
    glBindTexture(target, 0);
  }
  [[nodiscard]] Image read(int level, int layer = 0) const {
    return gl::download({name.name(), mip_size(images[0].size(), level), level, layer}, format);
  }
  // The worst of some levels, in units of what an exact result may be off.
  [[nodiscard]] double error(int layer = 0, const Rules& rules = {}, int last = 99) const {
    const Image& source = images[layer];
    const auto answer = reference::answer(source.view(), make_task(source.size(), format, {Mips{}, rules}));
    reference::Distance worst;
    for (int level = 1; level <= std::min<int>(last, static_cast<int>(answer.size())); ++level)
      worst.widen(reference::compare(read(level, layer).view(), answer[level - 1]));
    return worst.tolerances;
  }

  GLenum target;
  Format format;
  gl::TextureName name;
  std::vector<Image> images;
};

TEST(Library, MakesExactLevelsInEveryKindOfTexture) {
  struct Kind {
    GLenum target = 0;
    GLenum internal = 0;
    const char* format = nullptr;
    Size size;
    int layers = 1;
  };
  for (const Kind& kind : {Kind{GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {128, 64}},
                           {GL_TEXTURE_2D, GL_SRGB8, "srgb8", {37, 21}},
                           {GL_TEXTURE_2D_ARRAY, GL_RGBA16F, "rgba16f", {37, 21}, 3},
                           {GL_TEXTURE_CUBE_MAP, GL_SRGB8_ALPHA8, "srgba8", {64, 64}, 6},
                           {GL_TEXTURE_CUBE_MAP, GL_SRGB8, "srgb8", {64, 64}, 6}}) {
    for (const Allocation allocation : {Allocation::tex_storage, Allocation::tex_image}) {
      const CallerTexture texture(kind.target, kind.internal, kind.format, kind.size, kind.layers,
                                  allocation);
      generate_mipmap(texture.name.name());
      for (int layer = 0; layer < kind.layers; ++layer)
        EXPECT_LE(texture.error(layer), 1)
            << kind.format << ", layer " << layer << (allocation == Allocation::tex_image ? ", mutable" : "");
    }
  }
  const CallerTexture unsized(GL_TEXTURE_2D, GL_RGBA, "rgba8", {37, 21}, 1, Allocation::tex_image);
  generate_mipmap(unsized.name.name(), {.strategy = "compute.box"});
  EXPECT_LE(unsized.error(), 1);
  const CallerTexture chained(GL_TEXTURE_2D, GL_R32F, "r32f", {32, 32});
  generate_mipmap(chained.name.name(), {{.op = Op::min}, "compute.chain"});
  EXPECT_LE(chained.error(0, {.op = Op::min}), 1);
  generate_mipmap(chained.name.name(), {{.op = Op::min}, "compute.chain:op=max"});
  EXPECT_LE(chained.error(0, {.op = Op::max}), 1) << "a rule that is a knob goes first";
}

TEST(Library, MakesExactLevelsInOrdinaryTextures) {
  for (const auto& [internal, format] : {std::pair<GLenum, const char*>{GL_RGBA8, "rgba8"},
                                         {GL_RGBA, "rgba8"},
                                         {GL_RGB8, "rgb8"},
                                         {GL_SRGB_ALPHA, "srgba8"},
                                         {GL_SRGB8, "srgb8"},
                                         {GL_R16F, "r16f"}}) {
    for (const GLint filter : {GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR}) {
      const CallerTexture texture(GL_TEXTURE_2D, internal, format, {32, 16}, 1, Allocation::tex_image);
      glTextureParameteri(texture.name.name(), GL_TEXTURE_MIN_FILTER, filter);
      generate_mipmap(texture.name.name(), {}, {.last_level = 2});
      EXPECT_LE(texture.error(0, {}, 2), 1) << format << ", while it is incomplete";
      texture.write(random_image({16, 8}, texture.format, 5), 1);
      generate_mipmap(texture.name.name());
      EXPECT_LE(texture.error(), 1) << format;
    }
  }
  // These read their own results, or filter the source, which takes a view.
  for (const char* strategy : {"compute.chain", "compute.chain:taps=bilinear"}) {
    const CallerTexture fixed(GL_TEXTURE_2D, GL_RGBA8, "rgba8", {32, 32});
    const CallerTexture loose(GL_TEXTURE_2D, GL_RGBA8, "rgba8", {32, 32}, 1, Allocation::tex_image);
    for (const CallerTexture* texture : {&fixed, &loose})
      generate_mipmap(texture->name.name(), {{.alpha = Alpha::independent}, strategy});
    EXPECT_TRUE(fixed.read(3) == loose.read(3)) << strategy;
  }
}

TEST(Library, ReadsAMutableSourceTwiceInARow) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {64, 64}, 1, Allocation::tex_image);
  const CallerTexture copy(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {64, 64}, 1, Allocation::tex_storage, 2);
  generate_mipmap(texture.name.name());
  reduce(GlImage{texture.name.name()}, GlImage{copy.name.name()},
         {{.color = Color::linear, .alpha = Alpha::independent}});
  EXPECT_TRUE(copy.read(0) == texture.images[0]);
}

TEST(Library, MakesStorageImmutableOnlyWhenAsked) {
  for (const auto& [target, internal, layers] :
       {std::tuple<GLenum, GLenum, int>{GL_TEXTURE_2D, GL_SRGB8_ALPHA8, 1},
        {GL_TEXTURE_2D, GL_SRGB_ALPHA, 1},
        {GL_TEXTURE_CUBE_MAP, GL_SRGB8_ALPHA8, 6},
        {GL_TEXTURE_2D_ARRAY, GL_SRGB8_ALPHA8, 2}}) {
    const CallerTexture texture(target, internal, "srgba8", {64, 64}, layers, Allocation::tex_image);
    const GLuint name = texture.name.name();
    const auto is_immutable = [&] {
      GLint value = GL_FALSE;
      glGetTextureParameteriv(name, GL_TEXTURE_IMMUTABLE_FORMAT, &value);
      return value != GL_FALSE;
    };
    generate_mipmap(name);
    EXPECT_ERROR(generate_mipmap(name, {.strategy = "frag.box"}, {.may_make_immutable = true}), unsupported,
                 "compute.*");
    EXPECT_FALSE(is_immutable());
    texture.write(random_image({32, 32}, srgba8, 5), 1);
    generate_mipmap(name, {}, {.last_level = 2, .may_make_immutable = true});
    EXPECT_TRUE(is_immutable());
    for (int layer = 0; layer < layers; ++layer) {
      EXPECT_TRUE(texture.read(0, layer) == texture.images[layer]);
      EXPECT_LE(texture.error(layer), 1) << "the levels past the range are kept";
    }
  }
}

TEST(Library, APreparedChainLeavesTheTexturesParametersFree) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {1024, 512});
  prepare_mipmap(texture.name.name())->run();
  glTextureParameteri(texture.name.name(), GL_TEXTURE_WRAP_S, GL_MIRRORED_REPEAT);
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
  EXPECT_LE(texture.error(), 1);
}

TEST(Library, FollowsANameToItsNewTexture) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {128, 64}, 1,
                                Allocation::tex_storage, seed);
    generate_mipmap(texture.name.name());
    EXPECT_LE(texture.error(), 1);
  }
}

TEST(Library, TouchesOnlyTheLevelsAndLayersOfItsRange) {
  for (const Size size : {Size{128, 64}, {75, 50}}) {
    for (const int last : {1, 4}) {
      const CallerTexture texture(GL_TEXTURE_2D_ARRAY, GL_SRGB8_ALPHA8, "srgba8", size, 2);
      const Image after = random_image(mip_size(size, last + 1), srgba8, 7);
      const Image beside = random_image(mip_size(size, 1), srgba8, 8);
      texture.write(after, last + 1, 1);
      texture.write(beside, 1, 0);
      generate_mipmap(texture.name.name(), {}, {.last_level = last, .first_layer = 1});
      EXPECT_LE(texture.error(1, {}, last), 1);
      EXPECT_TRUE(texture.read(last + 1, 1) == after && texture.read(1, 0) == beside);

      glTextureParameteri(texture.name.name(), GL_TEXTURE_BASE_LEVEL, 1);
      glTextureParameteri(texture.name.name(), GL_TEXTURE_MAX_LEVEL, 2);
      generate_mipmap(texture.name.name(), {}, {.layer_count = 1});
      const auto answer = reference::answer(beside.view(), make_task(beside.size(), srgba8, {Mips{}}));
      EXPECT_TRUE(reference::compare(texture.read(2).view(), answer[0]).is_exact());
    }
  }
}

TEST(Library, AChangedRectangleLeavesTheRestAlone) {
  for (const Allocation allocation : {Allocation::tex_storage, Allocation::tex_image}) {
    CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {256, 128}, 1, allocation);
    generate_mipmap(texture.name.name());
    paste(flat_image({40, 9}, srgba8, {255, 0, 0, 255}).view(), texture.images[0], 170, 70);
    texture.write(texture.images[0], 0);
    Image marked = texture.read(1);
    const std::byte right = std::exchange(marked.bytes()[0], ~marked.bytes()[0]);
    texture.write(marked, 1);
    generate_mipmap(texture.name.name(), {}, {.changed = Rect{170, 70, 40, 9}});
    Image level = texture.read(1);
    EXPECT_EQ(std::exchange(level.bytes()[0], right), ~right);
    texture.write(level, 1);
    EXPECT_LE(texture.error(0, {}, 6), 1);
    EXPECT_LE(texture.error(), 2) << "the last levels are rounded twice";
  }
}

TEST(Library, AChangedRectangleMakesMissingLevelsWhole) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {256, 128}, 1, Allocation::tex_image);
  generate_mipmap(texture.name.name(), {}, {.changed = Rect{0, 0, 8, 8}});
  EXPECT_LE(texture.error(), 1);
}

TEST(Library, AWideFilterRebuildsTheWholeTextureForAChangedRectangle) {
  const CallerTexture texture(GL_TEXTURE_2D, GL_SRGB8_ALPHA8, "srgba8", {128, 64});
  const Rules rules{.filter = Filter::lanczos3, .edges = {Edge::wrap, Edge::wrap}};
  generate_mipmap(texture.name.name(), {rules}, {.changed = Rect{0, 0, 8, 8}});
  EXPECT_LE(texture.error(0, rules), 1);
}

TEST(Library, ADepthTextureIsTheSourceOfAConservativePyramid) {
  const CallerTexture pyramid(GL_TEXTURE_2D, GL_R32F, "r32f", {16, 8});
  for (const GLenum internal : {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT24, GL_DEPTH24_STENCIL8,
                                GL_DEPTH_COMPONENT, GL_DEPTH_COMPONENT16}) {
    const auto depth = gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_2D});
    std::vector<float> values(std::size_t{37} * 21, 0.25F);
    values[37 * 10 + 18] = 0.75F;  // Where four of the target's texels meet.
    glBindTexture(GL_TEXTURE_2D, depth.name());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    const bool is_mutable = internal == GL_DEPTH_COMPONENT || internal == GL_DEPTH_COMPONENT16;
    is_mutable ? glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal), 37, 21, 0, GL_DEPTH_COMPONENT,
                              GL_FLOAT, nullptr)
               : glTexStorage2D(GL_TEXTURE_2D, 1, internal, 37, 21);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 37, 21, GL_DEPTH_COMPONENT, GL_FLOAT, values.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glBindTexture(GL_TEXTURE_2D, 0);
    const Method farthest{{.op = Op::max}};
    reduce(GlImage{depth.name()}, GlImage{pyramid.name.name()}, farthest);
    generate_mipmap(pyramid.name.name(), farthest);
    const auto samples = samples_of(pyramid.read(0));
    EXPECT_EQ(std::ranges::count_if(samples, [](double value) { return std::abs(value - 0.75) < 1e-4; }), 4)
        << internal;
    EXPECT_NEAR(std::ranges::min(samples), 0.25, 1e-4);
    EXPECT_NEAR(samples_of(pyramid.read(4)).front(), 0.75, 1e-4);
    EXPECT_ERROR(generate_mipmap(depth.name()), unsupported, "GL_R32F");
  }
}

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

TEST(Library, FloatsAreLinearUnderTheDefaultTransfer) {
  const std::array values{0.0F, 1.0F};
  const ImageView source{{2, 1}, {Channels::r, Encoding::float32}, std::as_bytes(std::span(values)).data()};
  EXPECT_EQ(samples_of(reduce(source, {By{2}}).front()).front(), 0.5);
  EXPECT_ERROR(reduce(source, {By{2}, {.coverage = 0.5}}), bad_request, "needs alpha");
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

TEST(Library, ReducesImagesAndBuffersOnTheCallersQueue) {
  const ocl::Device theirs(ocl::ClBackend::of(devices()).device().entry());
  cl_command_queue queue = theirs.queue()();
  const Image image = random_image({37, 21}, srgba8, 4);
  for (const Storage storage : {Storage::images, Storage::buffers}) {
    std::vector<ocl::Surface> surfaces;
    std::vector<ClImage> given;
    for (const Size size : {image.size(), {18, 10}, {9, 5}, {5, 7}}) {
      surfaces.push_back(ocl::Surface::allocate(theirs, size, srgba8, storage));
      given.push_back({surfaces.back().memory(), storage == Storage::buffers ? size : Size{}});
    }
    surfaces[0].write(theirs, image.bytes().data());
    prepare_mipmap(queue, std::span(given).first(3))->run();
    reduce(queue, given[0], given[3]);
    for (const ocl::Surface& surface : std::span(surfaces).subspan(1)) {
      Image result(surface.size, srgba8);
      surface.read(theirs, result.bytes().data());
      EXPECT_TRUE(reference::compare(
                      result.view(),
                      reference::answer(image.view(), make_task(image.size(), srgba8, {To{surface.size}}))[0])
                      .is_exact());
    }
    EXPECT_ERROR(generate_mipmap(queue, given), bad_request, "level 3 must be 4x2");
  }
  release_queue(queue);
}

}  // namespace
}  // namespace mipfold::testing
