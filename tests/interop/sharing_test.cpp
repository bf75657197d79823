// The two copy-free transports, on a stand-in, because software drivers have neither.
#include "backends/cl/executor.hpp"
#include "backends/cl/runtime/backend.hpp"
#include "interop/stand_in.hpp"
#include "interop/transport.hpp"
#include "measure/comparison.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

using ::testing::Contains;

using Sharing = ::testing::TestWithParam<TransportKind>;

TEST_P(Sharing, StrategiesKeepTheRulesAndAreRight) {
  const auto on = open_devices({.transport = GetParam()});
  const SharingStandIn stand_in;
  on->backend(Api::cl);
  for (const char* name : {"cl.chain", "cl.fused"}) {
    Source source(*on, random_image({75, 40}, srgba8, 1));
    Variant{Choice::parse(name)}.check(source, {Mips{}});
  }
}

TEST_P(Sharing, ARunHandsOverOnceHoweverManyPassesItHas) {
  const auto on = open_devices({.transport = GetParam()});
  const SharingStandIn stand_in;
  // Made before OpenCL starts, as a borrowed texture would be.
  Source source(*on, random_image({75, 40}, srgba8, 2));
  static_cast<void>(source.texture());
  const auto job = job_for(source, "cl.chain", {Mips{}});
  const int before = SharingStandIn::acquisitions();
  job->run();
  EXPECT_EQ(SharingStandIn::acquisitions(), before + 1);
  Variant{Choice::parse("cl.chain")}.check(source, {Mips{}});
}

TEST_P(Sharing, ADriverThatLosesPixelsIsNotBelieved) {
  const auto on = open_devices({.transport = GetParam()});
  const SharingStandIn stand_in(SharingStandIn::Behaviour::loses_pixels);
  EXPECT_ERROR(on->backend(Api::cl), unavailable, "the pixels did not arrive");
}

INSTANTIATE_TEST_SUITE_P(CopyFree, Sharing,
                         ::testing::Values(TransportKind::gl_sharing, TransportKind::external_memory));

TEST(Transports, TheFirstThatWorksIsUsed) {
  for (const auto& [behaviour, kind] :
       {std::pair{SharingStandIn::Behaviour::faithful, TransportKind::gl_sharing},
        {SharingStandIn::Behaviour::loses_pixels, TransportKind::host_copy}}) {
    const auto on = open_devices();
    const SharingStandIn stand_in(behaviour);
    EXPECT_EQ(on->info(Api::cl).transport, kind);
  }
}

TEST(Transports, ALostOpenClDeviceIsAClearError) {
  const auto on = open_devices({.transport = TransportKind::host_copy});
  const SharingStandIn stand_in;
  Source source(*on, random_image({8, 8}, srgba8, 1));
  const auto job = job_for(source, "cl.box", {By{2}});
  SharingStandIn::lose_device();
  EXPECT_ERROR(job->run(), device, "the OpenCL device was lost");
}

TEST(Clocks, EventsThatReadZeroGiveWayToTheHostsClock) {
  for (const auto& [behaviour, clock] : {std::pair{SharingStandIn::Behaviour::faithful, Clock::device},
                                         {SharingStandIn::Behaviour::has_no_clock, Clock::host}}) {
    const auto on = open_devices({.transport = TransportKind::host_copy});
    const SharingStandIn stand_in(behaviour);
    Source source(*on, random_image({64, 64}, srgba8, 1));
    CacheFlush flush(*on);
    Comparison comparison(source, make_task({64, 64}, srgba8, {By{4}}), flush,
                          {.cache = MeasureOptions::Cache::hot, .samples = 6});
    comparison.add(Choice::parse("cl.chain"));
    comparison.measure();
    comparison.measure_passes();
    const Result result = comparison.results().at(0);
    EXPECT_EQ(result.clock, clock);
    EXPECT_GT(result.device_us.value().min, 0);
    EXPECT_GT(result.pass_us.at(1).us.min, 0);
  }
}

TEST(Transports, EachFallsBackOnFinishesAndSaysWhy) {
  using enum SharingStandIn::Behaviour;
  const auto on = open_devices();
  for (const auto& [behaviour, kind, reason] :
       {std::tuple{has_no_gl_event, TransportKind::gl_sharing, "does not list cl_khr_gl_event"},
        {has_no_gl_semaphores, TransportKind::external_memory, "OpenGL has no GL_EXT_semaphore"},
        {has_no_opencl_semaphores, TransportKind::external_memory, "has no cl_khr_semaphore"},
        {has_no_vulkan_semaphores, TransportKind::external_memory,
         "Vulkan has no VK_KHR_external_semaphore"}}) {
    const SharingStandIn stand_in(behaviour);
    on->change_opencl(kind, "");
    const DeviceInfo& info = on->info(Api::cl);
    EXPECT_EQ(info.transport_method, TransportMethod::finishes);
    EXPECT_THAT(info.why_finishes, HasSubstr(reason));
    on->change_opencl(std::nullopt, "");
  }
}

TEST(StandIn, CatchesEachBreach) {
  const auto on = open_devices();
  const SharingStandIn stand_in(SharingStandIn::Behaviour::has_no_gl_event);
  Transport& transport = *ocl::ClBackend::of(*on).transport();
  const cl::CommandQueue& queue = transport.device().queue();
  const std::array textures{transport.allocate({4, 4}, rgba8), transport.allocate({4, 4}, rgba8)};
  const Plan copy =
      make_plan(Choice::parse("cl.box"), make_task({4, 4}, rgba8, {By{1}}), on->limits(Api::cl, rgba8));
  const auto hand_over = transport.link(copy, textures[0], {&textures[1], 1});
  const std::vector surfaces = hand_over->surfaces();
  const std::vector images{surfaces[0].memory, surfaces[1].memory};
  const Image pixels({4, 4}, rgba8);

  ocl::Executor(transport.device(), copy, surfaces).run();
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("a kernel used a texture that GL holds"));

  gl::upload(textures[0].region(), pixels.view());
  queue.enqueueAcquireGLObjects(&images);
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("acquired before GL had finished"));
  gl::upload(textures[0].region(), pixels.view());
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("GL used a texture that OpenCL holds"));
  hand_over->acquire();
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("acquired twice"));

  queue.enqueueReleaseGLObjects(&images);
  gl::upload(textures[0].region(), pixels.view());
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("GL went on before the release had finished"));
  hand_over->release();
  EXPECT_THAT(SharingStandIn::take_breaches(), Contains("released what was not acquired"));
}

}  // namespace
}  // namespace mipfold::testing
