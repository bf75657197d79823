#pragma once

#include <functional>
#include <memory>

#include "interop/frame_ring.hpp"
#include "measure/probes.hpp"
#include "measure/result.hpp"
#include "reference/reference.hpp"

namespace mipfold {

/// Runs frames one after another, as a renderer would: each draws from its source, reduces it, and draws from
/// a result. The host waits only where a hand-over makes it.
class FrameLoop {
 public:
  /// Each frame uses its own result. The job must have textures.
  FrameLoop(Source& source, Job& job);
  /// For an OpenCL plan. Each frame uses the result of the frame `late` before.
  FrameLoop(Source& source, Transport& transport, const Plan& plan, int late);

  /// `tick` is called between two runs of frames.
  [[nodiscard]] FrameRate rate(const std::function<void()>& tick);
  /// Of late + 1 frames that start on an idle device. It is the median of several.
  [[nodiscard]] Timeline timeline();
  /// Throws ErrorCode::device if the last frame's last level is further from the answer than `verified` was.
  void check(const reference::Level& answer, const reference::Distance& verified) const;

 private:
  struct Times {
    double host_us = 0;
    double total_us = 0;
  };
  Times run(int frames);
  void draw_from(GLuint texture);
  [[nodiscard]] FrameTracer& tracer() { return transport_ != nullptr ? transport_->tracer() : own_tracer_; }

  Source& source_;
  FrameClock clock_;
  Format result_format_;
  int late_ = 0;
  Job* job_ = nullptr;
  Transport* transport_ = nullptr;
  std::unique_ptr<FrameRing> ring_;
  FrameTracer own_tracer_;
  gl::Region last_result_;
};

}  // namespace mipfold
