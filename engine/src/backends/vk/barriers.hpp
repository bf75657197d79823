#pragma once

#include <array>
#include <span>

#include "backends/vk/memory.hpp"

namespace mipfold::vk {

inline constexpr VkAccessFlags any_access = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;

[[nodiscard]] inline VkImageMemoryBarrier layout_change(VkImage image, const VkImageSubresourceRange& range,
                                                        VkImageLayout from, VkImageLayout to) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
          .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
          .dstAccessMask = any_access,
          .oldLayout = from,
          .newLayout = to,
          .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
          .image = image,
          .subresourceRange = range};
}

/// Everything after it waits for everything before it, and sees what that wrote.
inline void record_full_barrier(const Device& device, VkCommandBuffer commands,
                                std::span<const VkImageMemoryBarrier> images = {}) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                               any_access};
  device.vk().CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &memory, 0, nullptr,
                                 count_of(images), images.data());
}

inline void record_layout_change(const Device& device, VkCommandBuffer commands, const Region& region,
                                 VkImageLayout from, VkImageLayout to) {
  record_full_barrier(device, commands, std::array{layout_change(region.image, region.range(), from, to)});
}

}  // namespace mipfold::vk
