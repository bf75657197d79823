#include "measure/frame_loop.hpp"

#include <algorithm>

namespace mipfold {
namespace {

constexpr int runs_of_frames = 7;
// Enough frames for the start and the end of a run not to count, and too few to fill a driver's queue.
constexpr double max_frames_in_a_run = 100;
constexpr double run_us = 40'000;

}  // namespace

FrameLoop::FrameLoop(Source& source, Job& job)
    : source_(source), clock_(source.devices().gl()), result_format_(job.plan().result_format()), job_(&job) {
  const int last = job.plan().results - 1;
  last_result_ = {job.texture(last), job.plan().surfaces[result_surface(last)]};
  run(1);
}

FrameLoop::FrameLoop(Source& source, Transport& transport, const Plan& plan, int late)
    : source_(source),
      clock_(source.devices().gl()),
      result_format_(plan.result_format()),
      late_(late),
      transport_(&transport) {
  ocl::guarded([&] {
    ring_ = std::make_unique<FrameRing>(transport, plan, late);
    // This fills every source of the ring, and later frames leave them as they are.
    const auto unread = [](std::span<const gl::Texture> /*results*/) {};
    for (int frame = 0; frame <= late; ++frame)
      ring_->run_frame(
          [&](const gl::Texture& texture) { gl::upload(texture.region(), source.image().view()); }, unread);
    ring_->drain(unread);
  });
  gl::check_errors("preparing the frames");
}

void FrameLoop::draw_from(GLuint texture) {
  constexpr auto draw = Timeline::Step::draw;
  tracer().on_host(draw, [&] { tracer().on_gl(draw, [&] { clock_.queue_draw(texture); }); });
}

FrameLoop::Times FrameLoop::run(int frames) {
  using enum Timeline::Step;
  const FrameRing::WriteSource use_source = [&](const gl::Texture& texture) { draw_from(texture.name()); };
  const FrameRing::ReadResults use_results = [&](std::span<const gl::Texture> results) {
    last_result_ = results.back().region();
    draw_from(last_result_.texture);
  };
  const Stopwatch watch;
  ocl::guarded([&] {
    for (int frame = 0; frame < frames; ++frame) {
      if (ring_) {
        ring_->run_frame(use_source, use_results);
        continue;
      }
      use_source(source_.texture());
      tracer().on_host(passes, [&] { tracer().on_gl(passes, [&] { job_->run(); }); });
      draw_from(last_result_.texture);
    }
    if (ring_) ring_->drain(use_results);
  });
  const double host_us = watch.elapsed();
  tracer().on_host(wait, [] { glFinish(); });
  return {host_us, watch.elapsed()};
}

FrameRate FrameLoop::rate(const std::function<void()>& tick) {
  int frames = 2 * (late_ + 1);
  // A software renderer queues nothing, so more frames would show no more.
  if (source_.devices().info(Api::gl).processor == Processor::gpu) {
    const double frame_us = run(frames).total_us / frames;
    frames = std::max(frames, static_cast<int>(std::min(run_us / frame_us, max_frames_in_a_run)));
  }
  std::vector<double> intervals;
  std::vector<double> host;
  for (const Stopwatch watch; intervals.size() < (watch.elapsed() < 0.5e6 ? runs_of_frames : 3);) {
    tick();
    glFinish();
    const Times times = run(frames);
    intervals.push_back(times.total_us / frames);
    host.push_back(times.host_us / frames);
  }
  gl::check_not_lost();
  return {late_, summarise(intervals), summarise(host)};
}

Timeline FrameLoop::timeline() {
  const bool has_timestamps = source_.devices().clock(Api::gl) == Clock::device;
  std::vector<Timeline> all;
  try {
    for (const Stopwatch watch; all.size() < (watch.elapsed() < 0.2e6 ? 15 : 3);) {
      glFinish();
      tracer().start(has_timestamps ? FrameTracer::GlTimer::timestamps : FrameTracer::GlTimer::finishes);
      run(late_ + 1);
      all.push_back(ocl::guarded([&] { return tracer().finish(); }));
    }
  } catch (...) {
    tracer().cancel();
    throw;
  }
  std::ranges::sort(all, {}, &Timeline::total_us);
  return all[all.size() / 2];
}

void FrameLoop::check(const reference::Level& answer, const reference::Distance& verified) const {
  // Another transport may store the image in another way, and so round it differently.
  if (reference::compare(gl::download(last_result_, result_format_).view(), answer).steps >
      verified.steps + 1)
    fail(ErrorCode::device, "a frame that was not waited for gave wrong pixels");
}

}  // namespace mipfold
