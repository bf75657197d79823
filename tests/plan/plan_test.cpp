// Plans are plain data, so these need no device, and can be of any size.
#include "support/devices.hpp"

namespace mipfold::testing {
namespace {

Plan plan_of(const char* strategy, Size size, Target target, const Limits& limits = {},
             Format format = srgba8, const Rules& rules = {}) {
  return make_plan(Choice::parse(strategy), make_task(size, format, {target, rules}), limits);
}

TEST(Choice, ReadsAndWritesKnobs) {
  EXPECT_EQ(Choice::parse("cl.fused:tile=32,odd=cascade").name(), "cl.fused:odd=cascade,tile=32");
  EXPECT_EQ(Choice::parse("cl.fused:odd=exact").name(), "cl.fused");
  EXPECT_EQ(Choice::parse("cl.fused:tile=32").knobs().tile, 32);
  EXPECT_EQ(Choice::parse("cl.fused:edge=wrap,clamp,tile=32").name(), "cl.fused:tile=32,edge=wrap,clamp");
}

TEST(Choice, SaysWhatItWouldAccept) {
  const auto refusal = [](const char* text) {
    return error_of(ErrorCode::bad_request, [&] { static_cast<void>(Choice::parse(text)); });
  };
  EXPECT_THAT(refusal("frag.bx"), HasSubstr("frag.box"));
  EXPECT_THAT(refusal("cl.fused:od=exact"), HasSubstr("the nearest is 'odd'. It has odd, "));
  EXPECT_THAT(refusal("auto:fliter=kaiser"), HasSubstr("the nearest is 'filter'"));
  EXPECT_THAT(refusal("auto:edge=wrap,clmap"), HasSubstr("the nearest is 'clamp'"));
  EXPECT_THAT(refusal("cl.fused:odd"), HasSubstr("exact, cascade"));
  EXPECT_THAT(refusal("cpu.loop:odd=exact"), HasSubstr("It has none"));
}

TEST(Plans, AChainHalvesUpwardsAndStopsAtTheTarget) {
  const Plan plan = plan_of("frag.chain", {101, 40}, To{{10, 15}});
  std::vector<Size> sizes;
  for (const Pass& pass : plan.passes) sizes.push_back(plan.surfaces[pass.targets.at(0)]);
  EXPECT_THAT(sizes, ElementsAre(Size{51, 20}, Size{26, 15}, Size{13, 15}, Size{10, 15}));
  EXPECT_EQ(plan_of("frag.chain", {2048, 2048}, By{32}).passes.size(), 5);
  EXPECT_EQ(plan_of("cl.fused", {2048, 2048}, By{32}).passes.size(), 1);
}

TEST(Plans, StrategiesSayWhyTheyDecline) {
  const auto reason = [](const char* strategy, Target target, const Limits& limits, Format format = srgba8) {
    return error_of(ErrorCode::unsupported, [&] { plan_of(strategy, {1024, 1024}, target, limits, format); });
  };
  EXPECT_THAT(reason("frag.box", By{256}, {.loop_limit = 65535}), HasSubstr("cuts loops short"));
  EXPECT_EQ(plan_of("frag.box", {1024, 1024}, By{128}, {.loop_limit = 65535}).passes.size(), 1);
  EXPECT_THAT(reason("gl.mipmap", By{3}, {}), HasSubstr("no mip level"));
  EXPECT_THAT(reason("compute.fused", By{2}, {.max_side = 512}), HasSubstr("512 texels a side"));
  EXPECT_THAT(reason("cl.box", By{2}, {}, parse_format("rgb10a2")), HasSubstr("rgb10a2"));
}

TEST(Plans, FusedScratchMemoryStaysWithinItsBound) {
  for (const Size size : {Size{1920, 1080},
                          {4095, 4095},
                          {8192, 1},
                          {32767, 1},
                          {3, 32767},
                          {6000, 4000},
                          {16384, 16384},
                          {32767, 32767}}) {
    for (const Target target : std::initializer_list<Target>{
             Mips{}, By{2}, By{65}, By{128}, Fit{640}, To{{1, 1}}, To{{size.width, 1}}, To{{1, size.height}},
             To{{std::max(1, size.width / 520), size.height}}}) {
      for (const char* strategy : {"compute.fused", "cl.fused:odd=cascade", "cpu.simd"}) {
        // One byte a texel leaves the least room.
        const Plan plan = plan_of(strategy, size, target, {}, parse_format("r8"));
        const std::size_t tables = std::size_t{128} * (size.width + size.height);
        const std::size_t allowed =
            (1 << 20) + (std::holds_alternative<Mips>(target) ? area(size) / 2 + tables : area(size) / 10);
        EXPECT_LT(plan.scratch_bytes(), allowed)
            << strategy << " " << to_string(size) << " to " << to_string(plan.surfaces[1]);
      }
    }
  }
  EXPECT_LT(plan_of("compute.fused", {4095, 2}, Mips{}, {}, srgba8, {.coverage = 0.5}).scratch_bytes(),
            1 << 20);
}

TEST(Plans, FusedLaunchesFitTheLeastThatADeviceMustOffer) {
  for (const Size size : {Size{32768, 32768}, {32767, 32767}, {32768, 1}, {1, 32767}}) {
    for (const Target target : std::initializer_list<Target>{Mips{}, By{1}, By{3}, To{{1, 1}}}) {
      for (const Pass& pass : plan_of("compute.fused", size, target, {.max_lanes = 256}).passes) {
        const auto& launch = std::get<Launch>(pass.work);
        EXPECT_LE(pass.targets.size(), 8);
        EXPECT_LE(std::max(launch.groups.width, launch.groups.height), 65535);
        EXPECT_LE(launch.defines.at("SHARED_SUMS") * sum_bytes, 32768);
      }
    }
  }
}

TEST(Plans, ReducingToOneTexelKeepsTheWholeGpuBusy) {
  for (const Size size : {Size{8192, 8192}, {6000, 4000}}) {
    const Plan plan = plan_of("compute.fused", size, To{{1, 1}});
    const auto& first = std::get<Launch>(plan.passes.front().work);
    EXPECT_GT(area(first.groups) * first.lanes, 250'000);
  }
}

}  // namespace
}  // namespace mipfold::testing
