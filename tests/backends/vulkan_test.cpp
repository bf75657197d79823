// What is particular to Vulkan. Its strategies also run every test that MIPFOLD_FOR_EACH_API lists.
#include <algorithm>
#include <array>

#include "backends/vk/executor.hpp"
#include "backends/vk/runtime/backend.hpp"
#include "measure/pass_trace.hpp"
#include "plan/probes.hpp"
#include "plan/slices.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/replaced.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

void check_fused_chain(Devices& on, const char* format) {
  Source source(on, random_image({75, 37}, parse_format(format), 1));
  Variant{Choice::parse("vk.fused")}.check(source, {Mips{}});
}

// Without this, silence from the validation layer would prove nothing.
TEST(VkValidation, ReportsAMissingBarrier) {
  std::string complaints;
  const auto on = open_devices({.on_vulkan_complaint = [&](std::string_view text) { complaints += text; }});
  vk::VkBackend& backend = vk::VkBackend::of(*on);
  SKIP_WITHOUT("Vulkan's validation layer", backend.instance().validates());
  vk::Queue& queue = backend.queue();
  const Plan plan =
      make_plan(Choice::parse("vk.chain"), make_task({8, 8}, rgba8, {By{4}}), backend.limits(rgba8));
  const vk::LinkedImage source(queue, std::nullopt, {8, 8}, rgba8, VK_FORMAT_R8G8B8A8_UNORM);
  const vk::LinkedImage result(queue, std::nullopt, {2, 2}, rgba8, VK_FORMAT_R8G8B8A8_UNORM);
  const vk::Executor executor(queue.pipelines(), plan);
  const auto binding = executor.bind(std::array{source.texture().region(), result.texture().region()});
  static_cast<void>(queue.record([&](VkCommandBuffer commands) { executor.record(commands, binding); }));
  EXPECT_EQ(complaints, "");
  static_cast<void>(queue.record([&](VkCommandBuffer commands) {
    for (vk::Executor::Step step : executor.steps()) {
      step.waits = false;
      executor.record(commands, binding, step);
    }
  }));
  EXPECT_THAT(complaints, HasSubstr("SYNC-HAZARD-READ-AFTER-WRITE"));
}

TEST(VkTransports, EachCarriesEveryKindOfTexelAndLaterChanges) {
  for (const TransportKind kind : {TransportKind::external_memory, TransportKind::host_copy}) {
    SCOPED_TRACE(to_string(kind));
    const auto on = open_devices({.transport = kind});
    SKIP_WITHOUT("OpenGL and Vulkan drivers that share memory", on->try_open(Api::vk));
    EXPECT_EQ(on->info(Api::vk).transport, kind);
    for (const char* format : {"srgb8", "r16", "r11g11b10f"}) check_fused_chain(*on, format);

    Source source(*on, flat_image({9, 7}, srgba8, {10, 20, 30, 255}));
    for (const char* name : {"vk.box", "vk.blit"}) {
      const auto job = job_for(source, name, {To{{1, 1}}});
      for (const std::byte value : {std::byte{0}, std::byte{255}}) {
        source.edit([&](Image& image) { std::ranges::fill(image.bytes(), value); });
        job->follow_source();
        job->run();
        EXPECT_THAT(samples_of(gl::download({job->texture(0), {1, 1}}, srgba8)),
                    Each(std::to_integer<int>(value)));
      }
    }
  }
}

TEST(VkTransports, MemoryThatOnlySeemsSharedGivesWayToANamedCopy) {
  const auto open_with_separate_memory = [](std::optional<TransportKind> transport) {
    auto on = open_devices({.transport = transport});
    const Replaced<glTextureStorageMem2DEXT> separate(
        [](GLuint texture, GLsizei levels, GLenum format, GLsizei width, GLsizei height, GLuint, GLuint64) {
          glTextureStorage2D(texture, levels, format, width, height);
        });
    on->try_open(Api::vk);
    return on;
  };
  SKIP_WITHOUT("OpenGL and Vulkan drivers that share memory",
               devices().info(Api::vk).transport == TransportKind::external_memory);
  EXPECT_ERROR(open_with_separate_memory(TransportKind::external_memory)->backend(Api::vk), unavailable,
               "the pixels did not arrive");
  const auto on = open_with_separate_memory(std::nullopt);
  EXPECT_EQ(on->info(Api::vk).transport, TransportKind::host_copy);
  check_fused_chain(*on, "srgba8");
}

TEST(VkBackend, RunsWithoutGl) {
  const auto on = open_devices_without_gl();
  check_fused_chain(*on, "srgb8");
  EXPECT_EQ(on->info(Api::vk).transport, std::nullopt);
}

TEST(VkBackend, StaysClosedUntilAStrategyNeedsIt) {
  const auto on = open_devices();
  Source source(*on, random_image({16, 16}, srgba8, 1));
  for (const char* name : {"auto", "compute.fused", "cpu.simd"}) job_for(source, name, {By{2}})->run();
  EXPECT_THAT(on->open_devices(), Each(::testing::Field(&DeviceInfo::driver, Not(HasSubstr("Vulkan")))));
  job_for(source, "vk.box", {By{2}})->run();
  EXPECT_THAT(on->open_devices().back().driver, HasSubstr("Vulkan"));
}

TEST(VkBackend, KnowsWhetherItsDriverCutsLoopsShort) {
  Source source(devices(), Image({1, 1}, rgba8));
  const auto job = make_job(source, loop_probe(ShaderKind::vulkan, probed_iterations));
  job->run();
  const std::optional<int> limit = loop_limit_from(job->read_counters());
  EXPECT_EQ(devices().limits(Api::vk, rgba8).loop_limit, limit);
  const std::optional<int> in_library = vk::VkBackend::of(devices()).queue().device().limits().loop_limit;
  EXPECT_LE(in_library.value_or(probed_iterations), limit.value_or(probed_iterations));
}

TEST(VkBackend, SlicesGiveTheSamePixelsAndOneTimeForEachPass) {
  Source source(devices(), random_image({200, 120}, srgba8, 1));
  const Task task = make_task({200, 120}, srgba8, {Mips{}});
  Limits limits = devices().limits(Api::vk, srgba8);
  limits.watchdog_seconds = 1;
  for (const char* name : {"vk.box", "vk.fused"}) {
    Plan plan = make_plan(Choice::parse(name), task, limits);
    slice_long_launches(plan, 3, limits);
    ASSERT_GT(dispatch_count(plan), plan.passes.size()) << name;
    const auto job = make_job(source, std::move(plan));
    EXPECT_EQ(verify(*job, source, task).bug, "") << name;
    EXPECT_EQ(wait_for(job->start_timed(Timed::each_pass, [] {})).size(), job->plan().passes.size());
  }
}

TEST(VkBackend, TheCacheFlushRuns) {
  const auto on = open_devices();
  Backend& backend = on->backend(Api::vk);
  backend.flush_gpu_caches();
  backend.finish();
  check_fused_chain(*on, "srgba8");
}

TEST(VkBackend, ItsThreadsReadWhatThoseOfGlRead) {
  Source source(devices(), random_image({24, 24}, srgba8, 1));
  const auto fetches_of = [&](const char* name) {
    return trace_passes(source, job_for(source, name, {By{3}})->plan()).front().fetches;
  };
  EXPECT_EQ(fetches_of("vk.box"), 24 * 24);
  EXPECT_EQ(fetches_of("vk.box"), fetches_of("compute.box"));
}

TEST(VkStrategies, FusedMakesAChainOfPowersOfTwoInOneDispatch) {
  const Task task = make_task({1024, 512}, srgba8, {Mips{}});
  EXPECT_EQ(make_plan(Choice::parse("vk.fused"), task, devices().limits(Api::vk, srgba8)).passes.size(), 1);
}

TEST(VkStrategies, FollowTheirPlansWithEveryKnob) {
  Source source(devices(), random_image({96, 66}, srgba8, 1));
  for (const char* name : {"vk.box:order=hilbert,sum=tree", "vk.box:sum=four,unroll=on",
                           "vk.box:passes=separable", "vk.chain:radix=4,scratch=f16"})
    Variant{Choice::parse(name)}.check(source, {By{6}});
}

TEST(VkStrategies, ThoseThatLeaveTheMeanToTheHardwareComeNearIt) {
  for (const char* name : {"vk.blit", "vk.chain:taps=bilinear", "vk.box:taps=bilinear"}) {
    for (const char* format : {"srgb8", "r16"}) {
      Source source(devices(), random_image({64, 32}, parse_format(format), 1));
      const Task task = make_task({64, 32}, parse_format(format), {By{4}});
      const auto job = prepare(source, task, Choice::parse(name)).job;
      EXPECT_LT(verify(*job, source, task).distance.error, 6) << name << ", " << format;
    }
  }
}

}  // namespace
}  // namespace mipfold::testing
