#pragma once

#include <array>
#include <optional>
#include <vector>

#include "backends/vk/memory.hpp"
#include "backends/vk/pipelines.hpp"
#include "plan/plan.hpp"

namespace mipfold::vk {

/// A plan's tables, counters and sums. They share one buffer, because a device allows few allocations.
class ScratchBuffer {
 public:
  /// The device and the plan must outlive it.
  ScratchBuffer(const Device& device, const Plan& plan);

  /// In the order of their bindings.
  [[nodiscard]] std::array<VkDescriptorBufferInfo, storage_buffers> ranges_of(std::size_t pass) const;
  [[nodiscard]] VkDescriptorBufferInfo counters() const { return described(counters_); }

  /// Returns whether there was any table to upload.
  bool record_tables(VkCommandBuffer commands) const;
  /// Sets every byte of the sums and the counters.
  void record_fill(VkCommandBuffer commands, std::byte value) const;

 private:
  struct Range {
    VkDeviceSize offset = 0;
    VkDeviceSize bytes = 0;
  };
  [[nodiscard]] VkDescriptorBufferInfo described(Range range) const {
    return {buffer_->handle(), range.offset, range.bytes};
  }

  const Device& device_;
  const Plan& plan_;
  std::vector<Range> tables_;  // By pass.
  Range counters_;
  std::vector<Range> sums_;
  std::optional<Buffer> buffer_;
};

}  // namespace mipfold::vk
