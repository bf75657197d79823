#pragma once

#include <functional>
#include <span>

#include "backends/vk/memory.hpp"
#include "backends/vk/pipelines.hpp"
#include "backends/vk/runtime/instance.hpp"

namespace mipfold::vk {

/// A recorded command buffer. It may be submitted any number of times.
using Commands = Owned<VkCommandBuffer>;

/// The program's own logical device and its one queue. No feature is enabled, as with a caller of the
/// library.
class Queue {
 public:
  using Recorder = std::function<void(VkCommandBuffer)>;

  /// The instance must outlive the queue.
  Queue(const Instance& instance, const DeviceEntry& entry, std::span<const char* const> extensions = {});

  [[nodiscard]] const VulkanDevice& handles() const { return handles_; }
  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] Pipelines& pipelines() { return pipelines_; }
  [[nodiscard]] std::uint32_t family() const { return family_.index; }
  [[nodiscard]] bool can_blit() const { return (family_.properties.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0; }
  /// 0 if it has no timestamps.
  [[nodiscard]] std::uint32_t timestamp_bits() const { return family_.properties.timestampValidBits; }

  /// They start with a full barrier, so submissions run one after another.
  [[nodiscard]] Commands record(const Recorder& body);
  void submit(const Commands& commands);
  void wait();
  /// Records, submits and waits.
  void run_once(const Recorder& body);

 private:
  struct Family {
    std::uint32_t index = 0;
    VkQueueFamilyProperties properties{};
  };
  [[nodiscard]] static Family choose_family(const Instance& instance, const DeviceEntry& entry);

  Family family_;
  Owned<VkDevice> owned_;
  VulkanDevice handles_;
  Device device_;
  Pipelines pipelines_;
  Owned<VkCommandPool> pool_;
  VkQueue queue_ = VK_NULL_HANDLE;
};

}  // namespace mipfold::vk
