// Frame after frame, with a source that changes in each. GL only queues copies, so a missing wait shows.
#include <algorithm>
#include <cstring>
#include <iostream>

#include "core/patterns.hpp"
#include "interop/frame_ring.hpp"
#include "interop/stand_in.hpp"
#include "measure/hand_overs.hpp"
#include "mipfold/reduce.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

// Frame n sees a wide image from n blocks to the right, so its result is a part of that image's.
class MovingSource {
 public:
  MovingSource(Size size, int frames)
      : size_(size),
        frames_(frames),
        wide_(convert(make_pattern("noise", {size.width + block * frames, size.height}).view(), rgba8,
                      Conversion::keep_numbers)),
        answer_(reduce(wide_.view(), request).front()) {}

  // `missing` applies only while the frames run.
  [[nodiscard]] int wrong_frames(Transport& transport, int late,
                                 std::optional<MissingWaits::For> missing = {}) const {
    const Plan plan = make_plan(Choice::parse("cl.fused"), make_task(size_, rgba8, request),
                                transport.device().limits(transport.storage(rgba8)));
    const gl::Texture wide = gl::texture_of(wide_.view());
    std::vector<gl::Texture> history;
    history.reserve(frames_);
    for (int frame = 0; frame < frames_; ++frame)
      history.emplace_back(plan.surfaces[result_surface(0)], GL_RGBA8);
    int taken = 0;
    const FrameRing::ReadResults keep = [&](std::span<const gl::Texture> results) {
      gl::copy(results.front().region(), history.at(taken++).region());
    };
    FrameRing ring(transport, plan, late);
    {
      std::optional<MissingWaits> control;
      if (missing) control.emplace(*missing);
      for (int frame = 0; frame < frames_; ++frame) {
        const gl::Region part{.texture = wide.name(), .size = size_, .x = block * frame};
        ring.run_frame([&](const gl::Texture& source) { gl::copy(part, source.region()); }, keep);
        EXPECT_EQ(taken, std::max(0, frame + 1 - late));
      }
      ring.drain(keep);
    }
    int wrong = 0;
    for (int frame = 0; frame < frames_; ++frame) wrong += is_right(history.at(frame), frame) ? 0 : 1;
    return wrong;
  }

 private:
  [[nodiscard]] bool is_right(const gl::Texture& result, int frame) const {
    const Image pixels = gl::download(result.region(), rgba8);
    for (int y = 0; y < pixels.size().height; ++y)
      if (std::memcmp(pixels.view().row(y), answer_.view().row(y) + 4 * frame, 4UL * pixels.size().width) !=
          0)
        return false;
    return true;
  }

  static constexpr int block = 4;
  // A maximum involves no rounding, so the bytes must match.
  static inline const Request request{By{block}, {.alpha = Alpha::independent, .op = Op::max}};

  Size size_;
  int frames_;
  Image wide_;
  Image answer_;
};

struct Way {
  TransportKind kind;
  TransportMethod method;

  [[nodiscard]] std::unique_ptr<Transport> open() const {
    return open_transport(kind, ocl::survey_devices().devices.front(),
                          method == TransportMethod::finishes ? Finishes::always : Finishes::if_needed);
  }
  [[nodiscard]] bool host_waits() const {
    return method == TransportMethod::finishes || method == TransportMethod::mapped_buffer;
  }
  // A plain read-back waits by itself.
  [[nodiscard]] std::vector<MissingWaits::For> waits() const {
    if (method == TransportMethod::implicit_sync) return {};
    if (kind == TransportKind::host_copy && method == TransportMethod::finishes)
      return {MissingWaits::For::opencl};
    return {MissingWaits::For::gl, MissingWaits::For::opencl};
  }
};
std::ostream& operator<<(std::ostream& out, const Way& way) {
  return out << transport_text(to_string(way.kind), way.method);
}

std::vector<Way> all_ways() {
  std::vector<Way> ways;
  for (const TransportKind kind : transport_kinds)
    ways.insert(ways.end(), {{kind, fastest_method(kind)}, {kind, TransportMethod::finishes}});
  return ways;
}

using StandInFrames = ::testing::TestWithParam<Way>;

TEST_P(StandInFrames, AreRightAndGoWrongWithoutEitherWait) {
  const Way way = GetParam();
  static_cast<void>(devices());
  using enum SharingStandIn::Behaviour;
  const SharingStandIn stand_in(way.method == TransportMethod::finishes ? has_no_gl_event : faithful);
  const auto transport = way.open();
  ASSERT_EQ(transport->method(), way.method) << transport->why_finishes;
  const MovingSource source({48, 20}, 10);
  for (const int late : {0, 1, 3}) EXPECT_EQ(source.wrong_frames(*transport, late), 0) << late;
  EXPECT_THAT(SharingStandIn::take_breaches(), ::testing::IsEmpty());

  for (const MissingWaits::For api : way.waits()) {
    EXPECT_GT(source.wrong_frames(*transport, 0, api), 0);
    static_cast<void>(SharingStandIn::take_breaches());
  }
}

TEST_P(StandInFrames, MakeTheHostWaitOnlyIfTheMethodMust) {
  const Way way = GetParam();
  const auto on = open_devices(
      {.transport = way.kind,
       .finishes = way.method == TransportMethod::finishes ? Finishes::always : Finishes::if_needed});
  const SharingStandIn stand_in;
  EXPECT_EQ(on->info(Api::cl).transport_method, way.method);
  Source source(*on, random_image({8, 8}, srgba8, 1));
  const auto job = job_for(source, "cl.box", {By{2}});
  job->run();
  const int before = SharingStandIn::host_waits();
  job->run();
  EXPECT_EQ(SharingStandIn::host_waits() > before, way.host_waits());
  SharingStandIn::lose_device();
  EXPECT_ERROR(job->read(result_surface(0)), device, "the OpenCL device was lost");
}

INSTANTIATE_TEST_SUITE_P(EachMethod, StandInFrames, ::testing::ValuesIn(all_ways()));

// Software drivers have only host-copy.
TEST(RealFrames, AreRightInEveryWayThatTheDriversHave) {
  const bool is_gpu = devices().info(Api::gl).processor == Processor::gpu;
  const MovingSource source = is_gpu ? MovingSource({2048, 2048}, 60) : MovingSource({48, 20}, 10);
  for (const Way& way : all_ways()) {
    SCOPED_TRACE(way);
    std::unique_ptr<Transport> transport;
    try {
      transport = way.open();
    } catch (const Error& error) {
      EXPECT_NE(way.kind, TransportKind::host_copy) << error.what();
    }
    if (!transport || transport->method() != way.method) continue;
    for (const int late : {0, 1, 3, max_late_frames})
      EXPECT_EQ(source.wrong_frames(*transport, late), 0) << late;
    std::cout << way << " was tested\n" << std::flush;

    // A driver may order gl-sharing without promising it, and in software a race is rarely lost.
    if (!is_gpu || way.kind == TransportKind::gl_sharing || !way.host_waits()) continue;
    int wrong = 0;
    for (const MissingWaits::For api : way.waits()) wrong += source.wrong_frames(*transport, 0, api);
    EXPECT_GT(wrong, 0);
    std::cout << "  without its waits, " << wrong << " frames were wrong\n" << std::flush;
  }
}

TEST(Timelines, HaveEachStepOnItsLaneForEveryTransport) {
  const auto on = open_devices({.transport = TransportKind::host_copy});
  const SharingStandIn stand_in;
  Source source(*on, random_image({48, 20}, srgba8, 1));
  CacheFlush flush(*on);
  Comparison comparison(source, make_task({48, 20}, srgba8, {By{4}}), flush,
                        {.extent = MeasureOptions::Extent::device_time});
  const Comparison::Entry& entry = comparison.add(Choice::parse("cl.box"));
  for (const TransportKind kind : transport_kinds) {
    SCOPED_TRACE(to_string(kind));
    const TracedFrames traced = trace_frames(source, entry, kind, 2, [] {});
    ASSERT_EQ(traced.problem, "");
    EXPECT_EQ(traced.method, fastest_method(kind));
    EXPECT_EQ(traced.rate.late, 2);
    const auto count = [&](Timeline::Lane lane, Timeline::Step step) {
      return std::ranges::count_if(traced.timeline.spans, [&](const Timeline::Span& span) {
        return span.lane == lane && span.step == step && span.start_us <= span.end_us;
      });
    };
    using Lane = Timeline::Lane;
    EXPECT_EQ(count(Lane::host, Timeline::Step::send), 3);
    EXPECT_EQ(count(Lane::gl, Timeline::Step::draw), 6);
    EXPECT_EQ(count(Lane::opencl, Timeline::Step::passes), 3);
    for (const Lane lane : {Lane::gl, Lane::opencl})
      EXPECT_EQ(count(lane, Timeline::Step::receive), kind == TransportKind::host_copy ? 3 : 0);
  }
}

TEST(FrameRates, WrongPixelsFailTheStrategy) {
  const auto on = open_devices({.transport = TransportKind::gl_sharing});
  const SharingStandIn stand_in(SharingStandIn::Behaviour::has_no_gl_event);
  Source source(*on, random_image({48, 20}, srgba8, 1));
  CacheFlush flush(*on);
  Comparison comparison(source, make_task({48, 20}, srgba8, {By{4}}), flush,
                        {.cache = MeasureOptions::Cache::hot, .extent = MeasureOptions::Extent::frame_time});
  Comparison::Entry& entry = comparison.add(Choice::parse("cl.box"));
  entry.frame_us = {1};
  {
    const MissingWaits control(MissingWaits::For::gl);
    comparison.measure_frame_rates();
  }
  static_cast<void>(SharingStandIn::take_breaches());
  EXPECT_TRUE(entry.info.has_failed());
  EXPECT_THAT(entry.info.reason, HasSubstr("wrong pixels"));
}

}  // namespace
}  // namespace mipfold::testing
