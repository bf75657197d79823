#pragma once

#include <functional>
#include <list>

#include "backends/cl/executor.hpp"
#include "interop/transport.hpp"

namespace mipfold {

/// Runs a plan in OpenCL for frame after frame, and gives GL each frame's results `late` frames later. A GPU
/// then changes between the two APIs less often. Each frame that is under way has its own textures.
class FrameRing {
 public:
  using WriteSource = std::function<void(const gl::Texture&)>;
  using ReadResults = std::function<void(std::span<const gl::Texture>)>;

  /// The transport must outlive the ring.
  FrameRing(Transport& transport, const Plan& plan, int late);

  /// Sends the source that `write` makes. Then it calls `read` with the results of the frame `late` before,
  /// if there is one.
  void run_frame(const WriteSource& write, const ReadResults& read);
  /// Calls `read` for each frame that is still under way, oldest first.
  void drain(const ReadResults& read);

 private:
  struct Slot {
    Slot(Transport& transport, const Plan& plan);

    gl::Texture source;
    std::vector<gl::Texture> results;
    std::unique_ptr<HandOver> hand_over;
    std::vector<ocl::Surface> surfaces;
    ocl::Executor executor;
  };

  void read_oldest(const ReadResults& read);

  FrameTracer& tracer_;
  std::list<Slot> free_;
  std::list<Slot> under_way_;
};

}  // namespace mipfold
