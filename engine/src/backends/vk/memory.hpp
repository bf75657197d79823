#pragma once

#include <cstddef>
#include <span>

#include "backends/vk/device.hpp"

/// Buffers and images, each with an allocation of its own. They throw ErrorCode::out_of_memory.
namespace mipfold::vk {

class Buffer {
 public:
  enum class Place { device, host };

  Buffer(const Device& device, std::size_t bytes, Place place);

  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }
  /// Empty unless it is on the host.
  [[nodiscard]] std::span<std::byte> bytes() const { return mapped_; }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  std::span<std::byte> mapped_;
};

/// A borrowed level and layer of an image.
struct Region {
  VkImage image = VK_NULL_HANDLE;
  std::uint32_t level = 0;
  std::uint32_t layer = 0;

  [[nodiscard]] VkImageSubresourceLayers layers() const {
    return {VK_IMAGE_ASPECT_COLOR_BIT, level, layer, 1};
  }
  [[nodiscard]] VkImageSubresourceRange range() const {
    return {VK_IMAGE_ASPECT_COLOR_BIT, level, 1, layer, 1};
  }
};

/// A 2D image of one level, with every usage that its format has.
class Texture {
 public:
  /// Throws ErrorCode::unsupported if the device cannot export the format as `exported`. The default flag
  /// allows views that decode sRGB.
  Texture(const Device& device, Size size, VkFormat format, VkExternalMemoryHandleTypeFlagBits exported = {},
          VkImageCreateFlags flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT);

  [[nodiscard]] Region region() const { return {image_.get()}; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] VkDeviceMemory memory() const { return memory_.get(); }
  [[nodiscard]] VkDeviceSize memory_bytes() const { return memory_bytes_; }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  Size size_;
  VkDeviceSize memory_bytes_ = 0;
};

}  // namespace mipfold::vk
