// Shaders from Shadertoy and from engines.
#include "core/patterns.hpp"
#include "measure/scores.hpp"
#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "user/checked.hpp"

namespace mipfold::testing {
namespace {

// Loading a pasted shader needs a GL context.
class PastedShaders : public ::testing::Test {
 protected:
  void SetUp() override { static_cast<void>(devices()); }
};

// The first texel, where an 8×4 image becomes 2×1.
std::vector<double> first_texel_from(const Choice& choice) {
  std::vector<double> samples =
      Variant{choice}.samples(flat_image({8, 4}, parse_format("rgba32f"), {1, 2, 3, 4}), {By{4}});
  samples.resize(4);
  return samples;
}

TEST_F(PastedShaders, FourTapsAreTheMeanInAnyFormat) {
  const Choice choice = open_choice("example:shadertoy.frag");
  for (const char* format : {"srgb8", "sr8", "srgb16", "la16f", "rgb32f"}) {
    const Image image =
        convert(make_pattern("card", {32, 24}).view(), parse_format(format), Conversion::keep_light);
    const Result result = verified(choice, image, {By{4}, {.alpha = Alpha::independent}});
    EXPECT_EQ(result.reason, "");
    // A sampler's sRGB curve is only near the true one.
    EXPECT_LT(result.distance.value().tolerances, 3) << format;
  }
  const Image leaves = make_pattern("foliage", {48, 48});
  EXPECT_LT(verified(choice, leaves, {By{4}, {.alpha = Alpha::independent, .coverage = 0.8}})
                .distance.value()
                .error,
            2);
}

TEST_F(PastedShaders, ShadertoysUniformsAreFilledIn) {
  const Choice choice = from_text("a.frag", R"(// @knob lift 0.5 0.0 1.0
    void mainImage(out vec4 c, vec2 p) {
      c = vec4(p.x + iResolution.x, iChannelResolution[0].y, iTime + lift, texture(iChannel0, p / iResolution.xy).z);
    })",
                                  "iTime=100");
  EXPECT_THAT(first_texel_from(choice), ElementsAre(2.5, 4, 100.5, 3));
}

TEST_F(PastedShaders, AnEnginesShaderRunsWhateverItsNames) {
  const std::string body = R"(
    uniform sampler2D uScene;
    uniform vec2 u_TexelSize, resolution, tint;
    uniform int taps[2];
    uniform bool is_on;
    out vec4 result;
    void main() {
      vec4 sample = texture(uScene, UV);
      result = vec4(UV.x + u_TexelSize.x, resolution.x, sample.w * tint.y, is_on ? float(taps[1]) : 0.0);
    })";
  // `sample` is a keyword in ES, and from 4.00 on.
  for (const std::string start :
       {"#version 330 core\nin vec2 UV;",
        "\xef\xbb\xbf#version 300 es\r\nprecision highp float;\r\nin vec2 UV;\r\n#define sample texel",
        "#version 450\nlayout(location = 3) in vec2 UV;\n#define sample texel",
        "in Data { vec2 uv; } data;\n#define UV data.uv"}) {
    const Choice choice = from_text("a.frag", start + body, "tint_y=-10,taps_1=7,is_on=1");
    EXPECT_THAT(first_texel_from(choice), Pointwise(DoubleNear(1e-5), std::array{0.375, 2.0, -40.0, 7.0}))
        << start;
    EXPECT_THAT(choice.strategy().file->assumptions,
                ::testing::IsSupersetOf({"u_TexelSize is 1 / the input's size",
                                         "resolution is the output's size", "tint starts at 0"}));
  }
}

TEST_F(PastedShaders, AlphaThatIsNotWrittenIs1) {
  for (const char* text : {"void mainImage( out vec4 c, vec2 p) { c.rgb += vec3(5, 6, 7); }",
                           "out vec3 c;\nvoid main() { c = vec3(5, 6, 7); }"})
    EXPECT_THAT(first_texel_from(from_text("a.frag", text)), ElementsAre(5, 6, 7, 1)) << text;
}

TEST_F(PastedShaders, MayHavePassesAndDeclareAReduction) {
  const Choice choice = from_text("a.frag", R"(#version 330
    // @op min
    uniform sampler2D depth;
    out vec4 nearest;
    vec4 pair(ivec2 step) {
      ivec2 at = ivec2(gl_FragCoord.xy) * (step + 1);
      return min(texelFetch(depth, at, 0), texelFetch(depth, at + step, 0));
    }
    // @pass across size=target,source
    void main() { nearest = pair(ivec2(1, 0)); }
    // @pass down
    void main() { nearest = pair(ivec2(0, 1)); })");
  EXPECT_TRUE(verified(choice, random_image({16, 12}, srgba8, 1), {By{2}}).is_exact());
  EXPECT_GT(verified(choice, random_image({16, 12}, srgba8, 1), {By{4}}).unsafe_count, 0U);
}

TEST_F(PastedShaders, OneRunDownMakesEveryLevelEvenWithoutAlpha) {
  const Choice choice = from_text("a.frag", R"(#version 330
    uniform sampler2D scene;
    in vec2 uv;
    out vec3 colour;
    // @pass down repeat=down
    void main() { colour = texture(scene, uv).rgb; })");
  const Image opaque =
      convert(make_pattern("zoneplate", {32, 16}).view(), parse_format("rgba16f"), Conversion::keep_light);
  const Result result = verified(choice, opaque, {Mips{}});
  EXPECT_TRUE(result.is_exact());
  EXPECT_EQ(result.passes, 10) << "each of five levels is made once, and converted";
}

TEST_F(PastedShaders, AnOffsetInTextureCoordinatesIsScoredAtTheRealSize) {
  const auto aliasing_of = [](const std::string& offset) {
    const Choice choice = from_text(
        "a.frag", "uniform sampler2D scene;\nin vec2 uv;\nout vec4 c;\nvoid main() { vec2 d = " + offset +
                      "; c = (texture(scene, uv - d) + texture(scene, uv + d)) / 2.0; }");
    const Image image({128, 128}, parse_format("rgba16f"));
    Result result = verified(choice, image, {By{2}});
    add_scores(devices(), result, make_task(image.size(), image.format(), {By{2}}), [] {});
    return result.scores.value().aliasing;
  };
  EXPECT_NEAR(aliasing_of("vec2(1.0 / 128.0)"), aliasing_of("1.0 / vec2(textureSize(scene, 0))"), 1e-3);
}

TEST_F(PastedShaders, WhatCannotRunSaysWhatIsExpected) {
  static_cast<void>(devices());
  for (const auto& [text, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, p) + texture(iChannel1, p); }",
            "2 samplers"},
           {"in vec2 a; in vec4 b; out vec4 c; void main() { c = b + a.x; }", "2 inputs"},
           {"out vec4 a; out vec4 b; void main() { a = b = vec4(1); }", "2 outputs"},
           {"uniform samplerCube sky; out vec4 c; void main() { c = texture(sky, vec3(1)); }",
            "the uniform sky"},
           {"uniform B { vec4 tint; }; out vec4 c; void main() { c = tint; }", "uniform block"},
           {"layout(set = 0, binding = 1) uniform sampler2D a; out vec4 c; void main() {}", "Vulkan's GLSL"},
           {"#version 120\nvoid main() { gl_FragColor = vec4(1); }", "too old"},
           {"float4 main(float2 uv : TEXCOORD) : SV_Target { return 1; }", "HLSL"}})
    EXPECT_THAT(error_of(ErrorCode::bad_file, [&, text = text] { from_text("a.frag", text); }),
                AllOf(HasSubstr("a.frag: "), HasSubstr(words), HasSubstr("one sampler2D")));
  glDisable(GL_DEBUG_OUTPUT);
  const Result result =
      verified(from_text("a.frag", "void mainImage(out vec4 c, vec2 p) {\n\n  c = nonsense;\n}"),
               Image({4, 4}, srgba8), {By{2}});
  glEnable(GL_DEBUG_OUTPUT);
  EXPECT_TRUE(result.has_failed());
  EXPECT_THAT(result.reason, AllOf(HasSubstr("a.frag:3"), HasSubstr("nonsense")));
}

TEST_F(Cli, TheCommandLineSetsAPastedShadersUniforms) {
  write("a.frag", "#version 330\nuniform float grey;\nout vec4 c;\nvoid main() { c = vec4(grey); }");
  const Outcome outcome =
      run("mipfold reduce pattern:noise:2x2 --by 2 --color linear -s a.frag:grey=0.2 -o out.png");
  EXPECT_THAT(outcome.err, HasSubstr("grey starts at 0"));
  EXPECT_THAT(samples_in("out.png"), ElementsAre(51, 51, 51, 51));
}

}  // namespace
}  // namespace mipfold::testing
