#include "interop/frame_tracer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace mipfold {
namespace {

// One moment, by a device's clock and by the host's.
struct ClockPair {
  std::int64_t device_ns = 0;
  double host_us = 0;

  [[nodiscard]] double on_host(std::uint64_t nanoseconds) const {
    return host_us + static_cast<double>(static_cast<std::int64_t>(nanoseconds) - device_ns) / 1000;
  }
};

// The quickest of a few readings leaves the least doubt about when it was taken.
ClockPair read_gl_clock(const Stopwatch& watch) {
  ClockPair best;
  double shortest_us = HUGE_VAL;
  for (int attempt = 0; attempt < 5; ++attempt) {
    GLint64 nanoseconds = 0;
    const double before = watch.elapsed();
    glGetInteger64v(GL_TIMESTAMP, &nanoseconds);
    const double taken = watch.elapsed() - before;
    if (taken < shortest_us) best = {nanoseconds, before + taken / 2};
    shortest_us = std::min(shortest_us, taken);
  }
  return best;
}

}  // namespace

void FrameTracer::start(GlTimer timer) { recording_.emplace(Recording{timer}); }

void FrameTracer::mark_gl(Step step) {
  if (!recording_) return;
  gl::Query timestamp;
  if (recording_->timer == GlTimer::timestamps) {
    timestamp = gl::create<gl::Query>(glCreateQueries, GLenum{GL_TIMESTAMP});
    glQueryCounter(timestamp.name(), GL_TIMESTAMP);
  } else {
    glFinish();
  }
  recording_->gl_marks.push_back({step, std::move(timestamp), now()});
}

cl::Event* FrameTracer::event_for(Step step) {
  return recording_ ? &recording_->commands.emplace_back(Command{step, now()}).event : nullptr;
}

void FrameTracer::Recording::add_gl_spans() {
  const ClockPair clock = timer == GlTimer::timestamps ? read_gl_clock(watch) : ClockPair{};
  const auto time_of = [&](const GlMark& mark) {
    if (timer == GlTimer::finishes) return mark.host_us;
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(mark.timestamp.name(), GL_QUERY_RESULT, &nanoseconds);
    return clock.on_host(nanoseconds);
  };
  for (std::size_t i = 0; i < gl_marks.size(); i += 2)
    timeline.spans.push_back(
        {Timeline::Lane::gl, gl_marks[i].step, time_of(gl_marks[i]), time_of(gl_marks[i + 1])});
}

// OpenCL 1.2 cannot read the device's clock, but it stamps each command as it is queued. The host read its
// own clock just before, so the command with the least delay between the two ties them best.
void FrameTracer::Recording::add_opencl_spans() {
  std::optional<ClockPair> clock;
  for (const Command& command : commands) {
    command.event.wait();
    const cl_ulong queued = command.event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
    if (!clock || clock->on_host(queued) < command.queued_us)
      clock = {static_cast<std::int64_t>(queued), command.queued_us};
  }
  if (!clock) return;
  for (const Command& command : commands)
    timeline.spans.push_back({Timeline::Lane::opencl, command.step,
                              clock->on_host(command.event.getProfilingInfo<CL_PROFILING_COMMAND_START>()),
                              clock->on_host(command.event.getProfilingInfo<CL_PROFILING_COMMAND_END>())});
}

Timeline FrameTracer::finish() {
  Recording recording = std::exchange(recording_, std::nullopt).value();
  recording.timeline.total_us = recording.watch.elapsed();
  recording.add_gl_spans();
  recording.add_opencl_spans();
  return std::move(recording.timeline);
}

}  // namespace mipfold
