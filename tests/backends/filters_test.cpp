// Wide filters: their weights, their edges, and every kernel that serves them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "measure/verify.hpp"
#include "mipfold/reduce.hpp"
#include "runtime/choices.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "user/user_shader.hpp"

namespace mipfold::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Pointwise;

constexpr Edges wrapping{Edge::wrap, Edge::wrap};
constexpr std::array wide_filters{Filter::triangle,    Filter::gaussian, Filter::mitchell,
                                  Filter::catmull_rom, Filter::lanczos3, Filter::kaiser};

std::vector<double> filtered_row(const char* format, const std::vector<double>& row, const Request& request) {
  const Image image = image_of({static_cast<int>(row.size()), 1}, parse_format(format), row);
  return samples_of(reduce(image.view(), request).at(0));
}

struct FilterCase {
  Size size;
  const char* format = nullptr;
  Request request;
};

// Each reaches another kernel, or another branch of one.
const std::array<FilterCase, 5> kernel_cases{{
    {{280, 136}, "srgba8", {Mips{}, {.filter = Filter::lanczos3, .edges = wrapping}}},
    {{301, 97},
     "srgba8",
     {To{{83, 41}}, {.coverage = 0.5, .filter = Filter::mitchell, .edges = {Edge::mirror, Edge::wrap}}}},
    {{700, 50}, "rgba32f", {To{{3, 7}}, {.filter = Filter::kaiser, .negative = Negative::zero}}},
    {{67, 45}, "rg16", {By{2}, {.op = Op::normal, .filter = Filter::gaussian}}},
    {{33, 40}, "r16f", {To{{11, 40}}, {.filter = Filter::catmull_rom, .edges = wrapping}}},
}};

void check_case(const Variant& variant, const FilterCase& one) {
  Source source(devices(), random_image(one.size, parse_format(one.format), 1));
  const Task task = make_task(one.size, source.image().format(), one.request);
  const auto job = variant.job(source, task);
  const std::string what =
      fmt::format("{}, {}, {}, {}", variant.choice.name(), describe(task), one.format, to_string(task.rules));
  ASSERT_TRUE(job) << what;
  const Verification verification = verify(*job, source, task);
  EXPECT_EQ(verification.bug, "") << what;
  EXPECT_TRUE(!variant.is_exact() || verification.distance.is_exact())
      << what << " is off by " << verification.distance.error;
}

TEST(Filters, HalveWithTheWeightsOfTheirDefinitions) {
  // One half of each filter's weights, worked out apart from mipfold.
  const std::array<std::vector<double>, 6> halves{
      {{0.375, 0.125},
       {0.35232, 0.1295266, 0.0174137, 0.0007397},
       {0.391059, 0.1280382, -0.0117188, -0.0073785},
       {0.4335938, 0.1132812, -0.0351562, -0.0117188},
       {0.4463854, 0.1355053, -0.0666373, -0.0339986, 0.0150561, 0.0036891},
       {0.443077, 0.1339917, -0.0656892, -0.0339188, 0.0162324, 0.0063068}}};
  for (std::size_t n = 0; n < halves.size(); ++n) {
    for (std::size_t tap = 0; tap < 7; ++tap) {
      std::vector<double> row(32);
      row[17 + tap] = 1;
      EXPECT_NEAR(filtered_row("r32f", row, {By{2}, {.filter = wide_filters.at(n)}}).at(8),
                  tap < halves.at(n).size() ? halves.at(n)[tap] : 0, 1e-6)
          << n << ", " << tap;
    }
  }
}

TEST(Filters, FindWhatTheEdgeSaysOutsideTheImage) {
  const auto halved = [](Filter filter, Edge edge) {
    return filtered_row("r32f", {256, 0, 0, 0, 0, 0, 0, 0, 0, 0},
                        {By{2}, {.filter = filter, .edges = {edge, Edge::clamp}}});
  };
  // Catmull-Rom's weights are -3, -9, 29, 111, 111, 29, -9, -3 of 256.
  EXPECT_THAT(halved(Filter::catmull_rom, Edge::clamp), ElementsAre(128, -12, 0, 0, 0));
  EXPECT_THAT(halved(Filter::catmull_rom, Edge::mirror), ElementsAre(140, -12, 0, 0, 0));
  EXPECT_THAT(halved(Filter::catmull_rom, Edge::wrap), ElementsAre(111, -9, 0, -3, 29));
}

TEST(Filters, TakeEachMipLevelFromTheUnclampedLevelBefore) {
  const std::vector<double> row{0, 0, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255};
  const Rules rules{.filter = Filter::lanczos3};
  const std::vector<double> twice =
      filtered_row("r32f", filtered_row("r32f", row, {By{2}, rules}), {By{2}, rules});
  const Image level = reduce(image_of({16, 1}, parse_format("r8"), row).view(), {Mips{}, rules}).at(1);
  for (std::size_t x = 0; x < twice.size(); ++x)
    EXPECT_NEAR(samples_of(level).at(x), std::clamp(twice[x], 0.0, 255.0), 0.51);
}

TEST(Filters, KeepAnOvershootFiniteAndCanKeepItAboveZero) {
  const std::vector<double> step{0, 0, 0, 0, 0, 0, 65504, 65504, 65504, 65504, 65504, 65504};
  const auto kept = filtered_row("r16f", step, {By{2}, {.filter = Filter::lanczos3}});
  EXPECT_LT(std::ranges::min(kept), -100);
  EXPECT_EQ(std::ranges::max(kept), 65504);
  EXPECT_EQ(std::ranges::min(filtered_row("r16f", step,
                                          {By{2}, {.filter = Filter::lanczos3, .negative = Negative::zero}})),
            0);
}

TEST(Filters, RebuildZOfTwoChannelNormalsFirst) {
  // (1, 0, 0) and (0, 0, 1).
  const Image normals = image_of({2, 1}, parse_format("rg32f"), {1, 0, 0, 0});
  for (const char* name : {"cpu.loop", "cpu.simd", "compute.fused"})
    EXPECT_THAT(Variant{Choice::parse(name)}.samples(normals, {By{2}, {.op = Op::normal}}),
                Pointwise(DoubleNear(1e-6), {std::sqrt(0.5), 0.0}))
        << name;
}

TEST(Filters, TheHostIsExactWithEveryFilterFormatAndEdge) {
  std::size_t n = 0;
  for (const NamedFormat& named : named_formats()) {
    for (const Target& target : {Target{Mips{}}, Target{To{{17, 9}}}, Target{By{3}}}) {
      const Edges edges{static_cast<Edge>(n / 6 % 3), static_cast<Edge>(n / 18 % 3)};
      const FilterCase one{{70, 23},
                           named.name.c_str(),
                           {target, {.filter = wide_filters.at((n + n / 6) % 6), .edges = edges}}};
      for (const char* name : {"cpu.loop", "cpu.simd"}) check_case({Choice::parse(name)}, one);
      ++n;
    }
  }
}

TEST(Filters, TheTunedStrategiesAreExact) {
  for (const char* name : {"compute.fused", "cpu.simd", "cpu.loop"})
    for (const FilterCase& one : kernel_cases) check_case({Choice::parse(name)}, one);
}

TEST(Filters, TheOpenClKernelsAreExact) {
  check_case({Choice::parse("cl.fused")}, kernel_cases[2]);
  check_case({Choice::parse("cl.fused"), Variant::Kernels::gpu}, kernel_cases[0]);
  check_case({Choice::parse("cl.fused"), Variant::Kernels::gpu}, kernel_cases[1]);
}

TEST(VkFilters, EveryKernelFollowsItsPlan) {
  for (const FilterCase& one : kernel_cases) check_case({Choice::parse("vk.fused")}, one);
  for (const char* name : {"vk.chain", "vk.box"}) check_case({Choice::parse(name)}, kernel_cases[1]);
}

TEST(Filters, ChainsAndBoxesFollowTheirPlans) {
  for (const char* name : {"frag.box", "frag.box:passes=separable", "compute.box:passes=separable",
                           "frag.chain", "compute.chain:scratch=f32"}) {
    check_case({Choice::parse(name)}, kernel_cases[0]);
    check_case({Choice::parse(name)}, kernel_cases[1]);
  }
  check_case({Choice::parse("cl.chain:radix=4")}, kernel_cases[4]);
  check_case({Choice::parse("frag.box:passes=separable")}, {{45, 31}, "srgba8", {Mips{}}});
  check_case({Choice::parse("compute.box:passes=separable")}, {{45, 31}, "r32f", {By{4}, {.op = Op::max}}});
}

TEST(Filters, ANanReachesOnlyTheTexelsThatCoverIt) {
  // At this ratio some texels lie just on the radius, and some have a weight of exactly 0.
  for (const int at : {13, 14}) {
    std::vector<double> samples(std::size_t{30} * 30, 1);
    samples[at * 30 + at] = std::numeric_limits<double>::quiet_NaN();
    for (const char* name : {"compute.fused", "cpu.simd", "cpu.loop"}) {
      const auto result = Variant{Choice::parse(name)}.samples(
          image_of({30, 30}, parse_format("r32f"), samples), {By{3}, {.filter = Filter::catmull_rom}});
      EXPECT_EQ(std::ranges::count_if(result, [](double v) { return std::isnan(v); }), at == 13 ? 9 : 16)
          << name;
    }
  }
}

TEST(Filters, FaintTexelsKeepTheColourOfTheirNeighbours) {
  // Small leaves in two greens. Clear texels are a third green.
  const Size size{100, 100};
  const std::vector<double> noise = samples_of(random_image({20, 20}, parse_format("r8"), 2));
  std::vector<double> samples;
  for (int i = 0; i < 100 * 100; ++i) {
    const double leaf = noise[i / 500 * 20 + i % 100 / 5];
    samples.insert(samples.end(), {leaf < 20 ? 50.0 : 70.0,
                                   leaf < 20   ? 140.0
                                   : leaf < 40 ? 170.0
                                               : 155.0,
                                   60, leaf < 40 ? 255.0 : 0.0});
  }
  std::string undeclared = shader_text("example:lanczos.frag");
  undeclared.replace(undeclared.find("@filter lanczos3"), 16, "@filter other");
  for (const Choice& choice :
       {open_choice("cpu.simd:filter=lanczos3"), open_choice("compute.fused:filter=lanczos3"),
        open_choice("example:lanczos.frag"), Choice(user_strategy("other.frag", undeclared))}) {
    const auto result =
        Variant{choice}.samples(image_of(size, srgba8, samples), {By{4}, choice.own_rules().over({})});
    int faint = 0;
    for (std::size_t i = 0; i < result.size(); i += 4) {
      faint += result[i + 3] == 0 ? 1 : 0;
      EXPECT_THAT(std::vector(&result[i], &result[i + 3]),
                  Pointwise(DoubleNear(result[i + 3] == 0 ? 15.5 : 45), {60, 155, 60}))
          << choice.name() << ", alpha " << result[i + 3];
    }
    EXPECT_GT(faint, 50);
  }
}

TEST(Filters, TilesLeaveNoSeams) {
  Source source(devices(), random_image({150, 110}, srgba8, 3));
  Limits small = devices().limits(Api::gl, srgba8);
  small.max_side = 64;
  for (const Target& target : {Target{Mips{}}, Target{To{{47, 31}}}}) {
    const Task task =
        make_task({150, 110}, srgba8, {target, {.filter = Filter::lanczos3, .edges = wrapping}});
    for (const char* name : {"compute.fused", "frag.box"}) {
      const auto job = make_tiled_job(source, task, Choice::parse(name), small);
      EXPECT_TRUE(verify(*job, source, task).distance.is_exact()) << name << " " << job->tiles();
    }
    EXPECT_ERROR(make_tiled_job(source, task, Choice::parse("frag.chain"), small), unsupported, "exact one");
  }
}

TEST(Filters, ACopyKeepsItsFilter) {
  const Image image = random_image({40, 30}, srgba8, 4);
  const Request request{By{2}, {.filter = Filter::lanczos3, .edges = wrapping}};
  for (const char* name : {"compute.fused", "compute.box"}) {
    const Choice choice = Choice::parse(name);
    const Choice copy(
        user_strategy("copy.comp", copy_of(choice, make_task(image.size(), srgba8, request), {})));
    EXPECT_EQ(Variant{copy}.samples(image, request), Variant{choice}.samples(image, request)) << name;
  }
}

TEST(Filters, WhatCannotServeThemSaysSo) {
  const auto plan_of = [](const char* name, const Rules& rules) {
    return make_plan(open_choice(name), make_task({64, 64}, srgba8, {By{2}, rules}), {});
  };
  for (const char* name :
       {"gl.blit", "gl.mipmap", "cl.task", "frag.chain:taps=bilinear", "frag.box:order=morton"})
    EXPECT_ERROR(plan_of(name, {.filter = Filter::kaiser}), unsupported, "the box filter");
  EXPECT_ERROR(plan_of("example:mean.frag", {.filter = Filter::kaiser}), unsupported, "its own filter");
  EXPECT_ERROR(plan_of("cpu.simd", {.op = Op::max, .filter = Filter::kaiser}), bad_request, "only the box");
}

}  // namespace
}  // namespace mipfold::testing
