// What differs between drivers: their loops, clocks, watchdogs and limits, and which device to take.
#include "backends/cl/runtime/device_choice.hpp"
#include "measure/comparison.hpp"
#include "plan/probes.hpp"
#include "plan/program_text.hpp"
#include "plan/slices.hpp"
#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

class Drivers : public Cli {};

TEST(DriverCode, NoProgramReliesOnIsnanOrANativeFunction) {
  const auto expect_portable = [](const std::string& text) {
    EXPECT_THAT(text, AllOf(Not(HasSubstr("isnan(")), Not(HasSubstr("isinf(")), Not(HasSubstr("native_"))));
  };
  expect_portable(std::string(embedded_shader("shaders/viewer/display.frag")));

  for (const Strategy& strategy : strategies()) {
    if (!strategy.shader_kind || strategy.api == Api::vk) continue;  // Vulkan has the bodies of GL.
    // Between them, these reach every body.
    for (const Target target : std::initializer_list<Target>{Mips{}, By{4}, By{3}}) {
      for (const Size size : {Size{750, 400}, {256, 256}}) {
        for (const Processor processor : {Processor::gpu, Processor::cpu}) {
          const Plan plan =
              make_plan(Choice(strategy), make_task(size, srgba8, {target, {.coverage = 0.5}}), {processor});
          for (const Pass& pass : plan.passes) expect_portable(program_text(plan, pass));
        }
      }
    }
  }
}

TEST_F(Drivers, LongLoopsGiveTheRightPixelOrAnError) {
  // Only the last rows are white, so a loop that ends early gives a darker pixel.
  std::vector<double> samples(area({400, 400}), 255);
  std::fill_n(samples.begin(), 400 * 320, 0);
  save("in.png", "r8", {400, 400}, samples);
  // Its footprint is small, so no planner can foresee this loop.
  const std::string slow = R"(void main() {
    write_stored(target_texel(), splat(0.0f));  // A first guess must not pass for the result.
    float sum = 0.0f;
    for (int i = 0; i < source_size.x * source_size.y; ++i) sum += read_stored(ivec2(i % 400, i / 400)).x;
    write_stored(target_texel(), vec4(sum / 160000.0f, 0.0f, 0.0f, 1.0f));
  })";
  for (const char* name : {"slow.frag", "slow.comp", "slow.cl"}) write(name, slow);
  for (const auto& [name, target] :
       std::initializer_list<std::pair<std::string, const char*>>{{"frag.box", "1x1"},
                                                                  {"compute.box", "1x1"},
                                                                  {"cl.box", "1x1"},
                                                                  {"cl.task", "40x1"},
                                                                  {"cl.fused", "1x1"},
                                                                  {"slow.frag", "4x4"},
                                                                  {"slow.comp", "4x4"},
                                                                  {"slow.cl", "4x4"}}) {
    SCOPED_TRACE(name);
    std::filesystem::remove(*this / "out.png");
    const Outcome outcome = run(fmt::format("mipfold reduce in.png --to {} -s {} -o out.png", target, name));
    const Api api = name.find("cl") != std::string::npos ? Api::cl : Api::gl;
    if (devices().limits(api, rgba8).loop_limit && name != "cl.fused") {
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.err, HasSubstr("loops short after"));
      EXPECT_FALSE(std::filesystem::exists(*this / "out.png"));
    } else {
      ASSERT_EQ(outcome.status, 0) << outcome.err;
      EXPECT_THAT(samples_in("out.png"), Each(51));
    }
  }
}

TEST(DriverClocks, ATimerThatMissesTheWorkGivesWayToTheHostsClock) {
  const auto on = open_devices();
  const Replaced<glGetQueryObjectui64v> stopped(
      [](GLuint, GLenum, GLuint64* nanoseconds) { *nanoseconds = 1; });
  EXPECT_EQ(on->clock(Api::gl), Clock::host);
}

TEST(DriverClocks, ATimerThatAgreesWithTheHostIsUsed) {
  const auto on = open_devices();
  static Stopwatch watch;
  const Replaced<glBeginQuery> begin([](GLenum, GLuint) { watch.lap(); });
  const Replaced<glEndQuery> end([](GLenum) { glFinish(); });
  const Replaced<glGetQueryObjectui64v> read([](GLuint, GLenum, GLuint64* nanoseconds) {
    *nanoseconds = static_cast<GLuint64>(1000 * watch.elapsed());
  });
  EXPECT_EQ(on->clock(Api::gl), Clock::device);
}

TEST(DriverClocks, TheChosenOneCoversTheWorkOfEveryForm) {
  const auto on = open_devices();
  Source source(*on, random_image({1024, 1024}, srgba8, 1));
  // So few threads keep even a GPU busy for much longer than a launch takes.
  const Task task = make_task({1024, 1024}, srgba8, {By{128}});
  for (const char* name : {"frag.box", "compute.box", "cl.box"}) {
    const auto job = prepare(source, task, open_choice(name)).job;
    job->time_passes([] {});  // The first run may compile.
    double best_share = 0;
    for (int tries = 0; tries < 5; ++tries) {
      Stopwatch watch;
      const double reported = job->time_passes([&] { watch.lap(); });
      glFinish();
      best_share = std::max(best_share, reported / watch.elapsed());
    }
    EXPECT_GT(best_share, 0.3) << name;
  }
}

TEST(DriverWatchdog, SlicesGiveTheSamePixels) {
  const auto on = open_devices({.watchdog_seconds = 2});
  Source source(*on, random_image({150, 90}, srgba8, 1));
  for (const char* name :
       {"frag.box", "compute.chain", "cl.box", "compute.fused", "example:mean.frag", "example:team.cl"}) {
    const Task task = make_task({150, 90}, srgba8, {By{3}});
    const auto whole = prepare(source, task, open_choice(name)).job;
    whole->run();
    // In bands of rows, and then in pieces of a row.
    for (const double seconds : {1.9, 14.0}) {
      const auto sliced = prepare(source, task, open_choice(name), seconds).job;
      sliced->poison(std::byte{1});
      EXPECT_GT(sliced->time_passes([] {}), 0);
      EXPECT_GT(dispatch_count(sliced->plan()), sliced->plan().passes.size()) << name;
      EXPECT_EQ(sliced->read(result_surface(0)), whole->read(result_surface(0))) << name;
    }
  }
}

TEST(DriverWatchdog, EachSliceIsSafeUnlessOneWorkGroupIsNot) {
  const Limits limits{.watchdog_seconds =
                          watchdog_seconds({Processor::gpu, vendor_in("Intel(R) Corporation")})};
  const auto longest = [&](const char* name, double seconds) {
    Plan plan = make_plan(Choice::parse(name), make_task({2048, 2048}, srgba8, {By{32}}), limits);
    slice_long_launches(plan, seconds, limits);
    return plan.longest_dispatch_seconds;
  };
  EXPECT_LE(longest("compute.box", 0.9), 0.32);
  EXPECT_LE(longest("frag.chain", 30), 0.32);
  EXPECT_DOUBLE_EQ(longest("cl.task", 0.9), 0.9);
}

TEST_F(Drivers, WhatCannotBeSplitGetsAWarningFromReduceAndIsSkippedByBench) {
  const Outcome reduced =
      run("mipfold reduce pattern:noise:64x64 --by 4 -s cl.task --watchdog 1e-9 -o a.png");
  EXPECT_EQ(reduced.status, 0);
  EXPECT_THAT(reduced.err,
              AllOf(HasSubstr("warning: pattern:noise:64x64: with cl.task"), HasSubstr("may reset a GPU")));
  EXPECT_THAT(run("mipfold reduce pattern:noise:64x64 --by 2 -s frag.box --watchdog 1e-9 -o a.png").err,
              HasSubstr("in 16 dispatches"));
  EXPECT_THAT(run("mipfold bench pattern:noise:64x64 --by 4 -s cl.task --watchdog 1e-9").out,
              HasSubstr("unsupported: skipped: one work-group"));
}

TEST(DriverReset, IsAClearErrorAndGivesNoPixels) {
  Source source(devices(), random_image({8, 8}, srgba8, 1));
  const auto job = job_for(source, "compute.box", {By{2}});
  const Replaced<glGetGraphicsResetStatus> reset([]() -> GLenum { return GL_GUILTY_CONTEXT_RESET; });
  EXPECT_ERROR(job->read(result_surface(0)), device, "context was lost");
  EXPECT_ERROR(job->time_passes([] {}), device, "context was lost");
}

TEST(DriverLimits, NoBufferIsLargerThanTheDeviceAllows) {
  const Limits limits{.max_buffer_bytes = (std::size_t{128} << 20) - 1};
  const Plan flush = flush_plan(ShaderKind::compute, limits);
  EXPECT_LE(std::ranges::max(flush.sum_buffers) * sum_bytes, limits.max_buffer_bytes);
  EXPECT_GE(flush.scratch_bytes(), std::size_t{256} << 20);
  const Task task = make_task({4096, 4096}, srgba8, {Mips{}});
  EXPECT_ERROR(make_plan(Choice::parse("compute.fused"), task, {.max_buffer_bytes = 1024}), unsupported,
               "needs a buffer");
}

TEST(DriverChoice, OpenClFollowsGlAndPrefersSharingToACopy) {
  const Hardware intel{Processor::gpu, Vendor::intel, Uuid{1}};
  const Hardware first{Processor::gpu, Vendor::nvidia, Uuid{2}};
  const Hardware second{Processor::gpu, Vendor::nvidia, Uuid{3}};
  const std::vector<ocl::DeviceEntry> all{{{}, "Iris", "Intel", "", intel},
                                          {{}, "RTX 4080", "CUDA", "", first},
                                          {{}, "RTX 4090", "CUDA", "", second},
                                          {{}, "Xeon", "PoCL", "", {}}};
  const auto order = [&](const Hardware& gl, const DeviceOptions& options) {
    std::vector<std::string> names;
    for (const auto& [entry, transport] : opencl_attempts(all, options, gl))
      if (transport != TransportKind::external_memory)
        names.push_back(entry->name + (transport == TransportKind::host_copy ? " copies" : ""));
    return names;
  };
  EXPECT_THAT(order(second, {}), ElementsAre("RTX 4090", "RTX 4080", "Iris", "Xeon", "RTX 4090 copies",
                                             "RTX 4080 copies", "Iris copies", "Xeon copies"));
  EXPECT_THAT(order(intel, {.transport = TransportKind::host_copy, .cl_device = "4080"}),
              ElementsAre("RTX 4080 copies"));
  EXPECT_EQ(order({}, {}).front(), "Iris") << "a GPU beats the CPU that a software renderer runs on";

  const auto is_gls = [&](std::size_t index, const Hardware& gl) {
    return runs_on(all[index], TransportKind::host_copy, gl, all);
  };
  EXPECT_TRUE(is_gls(2, second));
  EXPECT_FALSE(is_gls(1, second) || is_gls(0, second) || is_gls(3, second));
  EXPECT_TRUE(is_gls(0, {Processor::gpu, Vendor::intel, Uuid{9}})) << "its driver has no other GPU";
  EXPECT_TRUE(is_gls(3, {}));
}

TEST_F(Drivers, GlDeviceTakesWhatDoctorNames) {
  const std::string name = devices().info(Api::gl).name;
  for (const std::string& wanted : {std::string("0"), name.substr(0, 4)})
    EXPECT_THAT(run("mipfold reduce pattern:noise:8x8 --by 2 -s frag.box -o a.png --gl-device " + wanted).err,
                HasSubstr("frag.box on " + name));
  for (const std::string command :
       {"reduce pattern:noise:8x8 --by 2 -o a.png", "bench", "view", "why", "doctor", "tune"})
    expect_refused(command + " --gl-device nonesuch", 1, "no OpenGL device matches 'nonesuch'; there is 0: ");
}

TEST_F(Drivers, ReportsSayWhetherGlAndOpenClRanOnDifferentDevices) {
  const Outcome outcome =
      run("mipfold bench pattern:noise:8x8 --by 2 --hot -s frag.box -s cl.box --json a.json --html a.html");
  const bool differ = devices().info(Api::gl).processor != devices().info(Api::cl).processor;
  EXPECT_EQ(json_in("a.json")["results"][1]["off_gl_device"], differ);
  for (const std::string& text : {outcome.out, text_in("a.html")})
    EXPECT_EQ(text.find("They ran on different devices") != std::string::npos, differ);
}

}  // namespace
}  // namespace mipfold::testing
