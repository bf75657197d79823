#pragma once

#include <deque>
#include <optional>

#include "backends/cl/errors.hpp"
#include "backends/gl/objects.hpp"
#include "core/stopwatch.hpp"
#include "interop/timeline.hpp"

namespace mipfold {

/// Records a Timeline between start() and finish(). At other times it only runs the work that it is given.
class FrameTracer {
 public:
  using Step = Timeline::Step;
  /// GL's work is timed by its own timestamps, or else on the host between two calls of glFinish.
  enum class GlTimer { timestamps, finishes };

  /// GL must be idle.
  void start(GlTimer timer);
  /// All the work must be complete.
  [[nodiscard]] Timeline finish();
  void cancel() { recording_.reset(); }

  template <class Body>
  void on_host(Step step, const Body& body) {
    const double start_us = now();
    body();
    if (recording_) recording_->timeline.spans.push_back({Timeline::Lane::host, step, start_us, now()});
  }
  template <class Body>
  void on_gl(Step step, const Body& body) {
    mark_gl(step);
    body();
    mark_gl(step);
  }
  /// The event for the OpenCL command that is about to be queued. Null unless it is recording.
  [[nodiscard]] cl::Event* event_for(Step step);

 private:
  struct GlMark {
    Step step{};
    gl::Query timestamp;
    double host_us = 0;
  };
  struct Command {  // NOLINT(bugprone-exception-escape): see ocl::DeviceEntry.
    Step step{};
    double queued_us = 0;
    cl::Event event{};
  };
  struct Recording {
    GlTimer timer{};
    Stopwatch watch{};
    Timeline timeline{};
    std::vector<GlMark> gl_marks{};  // In pairs.
    std::deque<Command> commands{};

    void add_gl_spans();
    void add_opencl_spans();
  };

  [[nodiscard]] double now() const { return recording_ ? recording_->watch.elapsed() : 0; }
  void mark_gl(Step step);

  std::optional<Recording> recording_;
};

}  // namespace mipfold
