#pragma once

#include "core/stopwatch.hpp"
#include "runtime/job.hpp"

/// Work that reduces nothing. Strategies are compared with it, or timed between it.
namespace mipfold {

/// Starts to time one run, calling its argument just before.
using Probe = std::function<PendingTimes(const std::function<void()>&)>;

/// A few ways to only read every source texel and write as many bytes as the results hold. The fastest of
/// them is the floor. There are none if the device allows no buffer of that size.
[[nodiscard]] std::vector<Probe> floor_probes(Source& source, const Task& task, Api api);

/// Empties the caches of whatever an API runs on.
class CacheFlush {
 public:
  explicit CacheFlush(Devices& devices) : devices_(devices) {}
  /// On a GPU it only queues the work, which keeps the GPU busy while the host queues what is to be timed.
  void operator()(Api api);
  /// An idle GPU lowers its clock to as little as a quarter. This keeps it busy until it is back at full
  /// speed.
  void wake(Api api);

 private:
  [[nodiscard]] bool is_awake() const;

  Devices& devices_;

  std::vector<std::byte> host_bytes_;
  std::optional<Stopwatch> since_gpu_flush_;
};

/// Times a job as a renderer would meet it: between a draw that uses the source and one that uses the result.
class FrameClock {
 public:
  explicit FrameClock(gl::Device& device);
  [[nodiscard]] double microseconds(Job& job, GLuint source);
  /// Draws one pixel from the texture.
  void queue_draw(GLuint texture);
  /// The same, and waits.
  void draw_from(GLuint texture);

 private:
  gl::Device& device_;
  gl::SharedProgram program_;
  gl::Texture pixel_;
  gl::Framebuffer framebuffer_;
};

}  // namespace mipfold
