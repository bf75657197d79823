// Every strategy against its plan and the reference.
#include <hwy/highway.h>

#include <limits>
#include <random>
#include <set>

#include "backends/cpu/kernel.hpp"
#include "core/patterns.hpp"
#include "measure/verify.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

class Strategies : public ::testing::TestWithParam<Variant> {
 protected:
  static void check(Size size, Format format, const Rules& rules, std::initializer_list<Target> targets) {
    Source source(devices(), random_image(size, format, size.width * 31 + size.height));
    for (const Target& target : targets) GetParam().check(source, {target, rules});
  }

  // A software driver takes seconds to compile each program, and these variants repeat the bodies of others.
  static bool takes_only_a_few() {
    const Choice& choice = GetParam().choice;
    const bool repeats = GetParam().kernels == Variant::Kernels::gpu ||
                         choice.knobs().odd == Knobs::Odd::cascade || choice.strategy().name == "cl.task";
    return repeats && devices().info(choice.strategy().api).processor == Processor::cpu;
  }

  // One request for each fused kernel. Each is a program to compile, so the other strategies get fewer.
  static void check_each_kernel(const char* format_name, const Rules& rules) {
    SCOPED_TRACE(::testing::Message() << format_name << " op " << static_cast<int>(rules.op));
    const Format format = parse_format(format_name);
    check({47, 35}, format, rules, {Mips{}});
    if (!GetParam().choice.strategy().name.ends_with(".fused") || !GetParam().is_exact()) return;
    check({64, 64}, format, rules, {Mips{}, By{8}});
  }
};

TEST_P(Strategies, AwkwardSizes) {
  for (const Size size : {Size{1, 1},
                          {1, 97},
                          {131, 1},
                          {2, 2},
                          {3, 3},
                          {7, 9},
                          {55, 57},
                          {63, 65},
                          {64, 64},
                          {113, 127},
                          {128, 32},
                          {200, 104},
                          {257, 129}})
    check(size, srgba8, {}, {Mips{}, By{3}, To{{1, 1}}});
}

TEST_P(Strategies, PowerOfTwoRatios) {
  check({384, 128}, srgba8, {}, {By{1}, By{2}, By{4}, By{16}, By{32}, By{128}, To{{24, 64}}});
  check({100, 70}, srgba8, {}, {By{32}, By{1000}});
}

TEST_P(Strategies, SeededRandomSizes) {
  std::mt19937 random(2048);
  const auto up_to = [&](int max) { return static_cast<int>(random() % max) + 1; };
  for (int round = 0; round < 12; ++round) {
    const Size size{up_to(300), up_to(300)};
    check(size, srgba8, {},
          {Mips{}, To{{up_to(size.width), up_to(size.height)}}, By{up_to(40)}, Fit{up_to(100)}});
  }
}

TEST_P(Strategies, ChainsWithSeveralCarries) {
  check({8192, 1}, srgba8, {}, {Mips{}});
  check({3, 5003}, srgba8, {}, {Mips{}, To{{2, 3}}});
  check({1283, 1091}, srgba8, {}, {Mips{}});
  check({2048, 2048}, srgba8, {}, {Mips{}});
}

TEST_P(Strategies, EveryFormat) {
  check_each_kernel("rgba32f", {});
  check_each_kernel("sla8", {});
  if (takes_only_a_few()) return;
  for (const char* format : {"sr8", "rg8", "srgb8", "r16", "srgba16", "rg16f", "rgba16f", "r32f", "la32f",
                             "rgb32f", "r11g11b10f", "rgb10a2"})
    check_each_kernel(format, {});
}

TEST_P(Strategies, EveryRule) {
  check_each_kernel("r32f", {.op = Op::max});
  check_each_kernel("srgba8", {.coverage = 0.7});
  if (takes_only_a_few()) return;
  check_each_kernel("srgba8", {.color = Color::linear, .alpha = Alpha::independent});
  check_each_kernel("srgba8", {.alpha = Alpha::premultiplied});
  check_each_kernel("rgba8", {});
  check_each_kernel("srgba8", {.op = Op::min});
  check_each_kernel("rgba8", {.op = Op::normal});
  check_each_kernel("la16f", {.coverage = 0.3});
  check_each_kernel("srgba8", {.alpha = Alpha::premultiplied, .coverage = 0.7});
}

TEST_P(Strategies, NonFiniteValuesReachOnlyTheTexelsThatCoverThem) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  for (const char* name : {"r32f", "rg16f"}) {
    const Format format = parse_format(name);
    auto samples = samples_of(random_image({47, 35}, format, 5));
    samples[0] = samples[700] = std::nan("");
    samples[300] = samples.back() = infinity;
    samples[1200] = -infinity;
    Source source(devices(), image_of({47, 35}, format, samples));
    if (const Strategy& strategy = GetParam().choice.strategy();
        !strategy.shader_kind && strategy.api != Api::cpu)
      continue;  // The driver promises nothing of them.
    for (const Rules& rules :
         {Rules{}, Rules{.op = Op::max}, Rules{.op = Op::min}, Rules{.non_finite = NonFinite::zero}})
      GetParam().check(source, {Mips{}, rules});
  }
}

MIPFOLD_FOR_EACH_API(Strategies, variants);

TEST(Normals, SixteenBitOnesThatNearlyCancelStayExact) {
  const Image noise = make_pattern("noise", {2001, 1001});
  Source source(devices(), convert(noise.view(), parse_format("rgba16"), Conversion::keep_numbers));
  for (const char* name : {"compute.fused", "cl.fused", "cpu.simd"})
    Variant{Choice::parse(name)}.check(source, {To{{1, 1}}, {.op = Op::normal}});
}

// The driver promises no arithmetic, but where every side halves evenly it must come near the mean.
double drivers_worst_error(const char* strategy) {
  double worst = 0;
  for (const char* format : {"srgb8", "rgba8", "r16"}) {
    Source source(devices(), random_image({64, 32}, parse_format(format), 1));
    for (const Target& target : {Target{Mips{}}, Target{By{4}}}) {
      const Task task = make_task({64, 32}, parse_format(format), {target, {.alpha = Alpha::independent}});
      const auto job = prepare(source, task, Choice::parse(strategy)).job;
      worst = std::max(worst, verify(*job, source, task).distance.error);
    }
  }
  return worst;
}

TEST(DriverStrategies, ComeNearTheMeanAndWouldNotIfTheyTookOneTexel) {
  constexpr double near_enough = 6;
  EXPECT_LT(drivers_worst_error("gl.mipmap"), near_enough);
  EXPECT_LT(drivers_worst_error("gl.blit"), near_enough);

  const Replaced<glBlitNamedFramebuffer> nearest([](GLuint from, GLuint to, GLint a, GLint b, GLint c,
                                                    GLint d, GLint e, GLint f, GLint g, GLint h,
                                                    GLbitfield mask, GLenum) {
    Replaced<glBlitNamedFramebuffer>::real(from, to, a, b, c, d, e, f, g, h, mask, GL_NEAREST);
  });
  const Replaced<glGenerateTextureMipmap> idle([](GLuint) {});
  EXPECT_GT(drivers_worst_error("gl.mipmap"), near_enough);
  EXPECT_GT(drivers_worst_error("gl.blit"), near_enough);
}

TEST(Highway, EveryTargetOfThisProcessorIsExact) {
  std::set<std::string> tried;
  const auto targets = hwy::SupportedAndGeneratedTargets();
  for (const auto target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(cpu::instruction_set());
    tried.insert(cpu::instruction_set());
    for (const auto& [name, format] : named_formats()) {
      Source source(devices(), random_image({75, 37}, format, 1));
      for (const Rules& rules : {Rules{}, Rules{.alpha = Alpha::independent}, Rules{.op = Op::min},
                                 Rules{.op = Op::max}, Rules{.non_finite = NonFinite::zero}})
        for (const Target& to : {Target{Mips{}}, Target{To{{9, 5}}}})
          Variant{Choice::parse("cpu.simd")}.check(source, {to, rules});
      Source even(devices(), random_image({74, 6}, format, 2));
      for (const Rules& rules : {Rules{}, Rules{.alpha = Alpha::independent}, Rules{.op = Op::max}})
        Variant{Choice::parse("cpu.simd")}.check(even, {By{2}, rules});
    }
    Source special(devices(), image_of({4, 1}, parse_format("r16f"), {std::nan(""), 1, HUGE_VAL, 2}));
    for (const Op op : {Op::mean, Op::min, Op::max})
      Variant{Choice::parse("cpu.simd")}.check(special, {By{2}, {.op = op}});
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_EQ(tried.size(), targets.size()) << "each target must really have run";
}

class Shapes : public ::testing::TestWithParam<Variant> {};

TEST_P(Shapes, EveryValueOfEveryKnobIsExact) {
  Source even(devices(), random_image({192, 128}, srgba8, 1));
  Source odd(devices(), random_image({131, 150}, srgba8, 2));
  for (const Knob& knob : GetParam().choice.strategy().knobs) {
    for (const std::string_view value : std::span(knob.values).subspan(1)) {
      Variant variant = GetParam();
      variant.choice.set(knob.name, value);
      variant.check(even, {Mips{}});
      variant.check(even, {By{32}});
      variant.check(odd, {Mips{}});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Gl, Shapes, ::testing::Values(Variant{Choice::parse("compute.fused")}),
                         variant_name);
INSTANTIATE_TEST_SUITE_P(Vk, Shapes, ::testing::Values(Variant{Choice::parse("vk.fused")}), variant_name);
INSTANTIATE_TEST_SUITE_P(Cl, Shapes,
                         ::testing::Values(Variant{Choice::parse("cl.fused"), Variant::Kernels::gpu}),
                         variant_name);

}  // namespace
}  // namespace mipfold::testing
