#pragma once

#include <bit>

#include "backends/vk/runtime/backend.hpp"
#include "backends/vk/runtime/transfers.hpp"
#include "support/devices.hpp"

namespace mipfold::testing {

inline VulkanImage srgb_image(Size size, std::uint32_t levels) {
  return {.format = VK_FORMAT_R8G8B8A8_SRGB,
          .size = size,
          .levels = levels,
          .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                   VK_IMAGE_USAGE_TRANSFER_DST_BIT,
          .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT};
}

/// An image as a caller of the library has it. Level 0 is in the GENERAL layout, and the others in none.
class CallersImage {
 public:
  CallersImage(vk::Queue& queue, const VulkanImage& shape) : queue_(queue), described_(shape) {
    const vk::Device& device = queue.device();
    const vk::Functions& vk = device.vk();
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .flags = shape.flags,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = shape.format,
                                 .extent = {static_cast<std::uint32_t>(shape.size.width),
                                            static_cast<std::uint32_t>(shape.size.height), 1},
                                 .mipLevels = shape.levels,
                                 .arrayLayers = shape.layers,
                                 .samples = VK_SAMPLE_COUNT_1_BIT,
                                 .usage = shape.usage};
    image_ = device.create(vk.CreateImage, vk.DestroyImage, info, "creating an image");
    described_.image = image_.get();
    VkMemoryRequirements needs{};
    vk.GetImageMemoryRequirements(device.handle(), image_.get(), &needs);
    const VkMemoryAllocateInfo memory{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
                                      static_cast<std::uint32_t>(std::countr_zero(needs.memoryTypeBits))};
    memory_ = device.create(vk.AllocateMemory, vk.FreeMemory, memory, "allocating memory");
    vk::check(vk.BindImageMemory(device.handle(), image_.get(), memory_.get(), 0), "binding memory");
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer) vk::make_general(queue, region(0, layer));
  }

  [[nodiscard]] const VulkanImage& described() const { return described_; }
  [[nodiscard]] vk::Region region(std::uint32_t level, std::uint32_t layer) const {
    return {image_.get(), level, layer};
  }
  [[nodiscard]] Image read(std::uint32_t level, std::uint32_t layer, Format format) const {
    return vk::download(queue_, region(level, layer), mip_size(described_.size, static_cast<int>(level)),
                        format);
  }

 private:
  vk::Queue& queue_;
  VulkanImage described_;
  vk::Owned<VkDeviceMemory> memory_;
  vk::Owned<VkImage> image_;
};

}  // namespace mipfold::testing
