// The levels that the public GL calls make.
#include <tuple>
#include <utility>

#include "api/caller_texture.hpp"
#include "mipfold/gl.hpp"

namespace mipfold::testing {
namespace {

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

}  // namespace
}  // namespace mipfold::testing
