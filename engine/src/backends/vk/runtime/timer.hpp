#pragma once

#include <vector>

#include "backends/vk/runtime/queue.hpp"

namespace mipfold::vk {

/// The device's times between marks in its commands. Without timestamps they are all 0, and the probe of the
/// clock then turns to the host's.
class Timer {
 public:
  Timer(const Queue& queue, std::uint32_t laps);

  /// It must come before the first mark.
  void record_reset(VkCommandBuffer commands) const;
  /// Notes the time at which all earlier commands have finished.
  void record_mark(VkCommandBuffer commands);
  /// In microseconds. The commands must have been submitted.
  [[nodiscard]] std::vector<double> read() const;

 private:
  const Device& device_;
  std::uint32_t bits_;
  std::uint32_t marks_;
  std::uint32_t next_ = 0;
  Owned<VkQueryPool> pool_;
};

}  // namespace mipfold::vk
