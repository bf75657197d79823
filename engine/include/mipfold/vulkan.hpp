#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>

#include "mipfold/prepared.hpp"

/// Mip levels in the caller's command buffer. Nothing here submits work or waits for it. A call that fails
/// throws Error and records nothing.
namespace mipfold {

/// The caller's objects, for Vulkan 1.1 or later. No feature or extension needs to be enabled.
struct VulkanDevice {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
};

/// A 2D image with optimal tiling and one sample, described as it was created. A cube's faces are layers.
struct VulkanImage {
  VkImage image = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Size size{};
  std::uint32_t levels = 0;
  std::uint32_t layers = 1;
  VkImageUsageFlags usage = 0;   ///< It needs SAMPLED and STORAGE.
  VkImageCreateFlags flags = 0;  ///< An sRGB format needs MUTABLE_FORMAT and EXTENDED_USAGE.
};

struct VulkanLayouts {
  /// Of level 0. The other levels may be in any layout, because their contents are discarded.
  VkImageLayout before = VK_IMAGE_LAYOUT_UNDEFINED;
  /// Of every level.
  VkImageLayout after = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
};

/// The views, descriptors and scratch memory for one image. Like any Vulkan object, it must live until the
/// commands that it recorded have finished.
class VulkanRequest {
 public:
  virtual ~VulkanRequest() = default;
  /// Records the work with barriers before and after it, so any number of frames may be in flight on one
  /// queue. It replaces the bound compute pipeline, its descriptor sets and the push constants.
  virtual void record(VkCommandBuffer commands, VulkanLayouts layouts) const = 0;
};

/// Keeps the pipelines for one device. Destroy it and its requests before the device. Any thread may use it.
class VulkanContext {
 public:
  explicit VulkanContext(const VulkanDevice& device);

  /// For making levels 1 and up from level 0, in every layer.
  [[nodiscard]] std::unique_ptr<VulkanRequest> prepare_mipmap(const VulkanImage& image,
                                                              const Method& method = {}) const;
  /// Prepares a request and records it. Keep the result until the commands have finished.
  [[nodiscard]] std::unique_ptr<VulkanRequest> generate_mipmap(VkCommandBuffer commands,
                                                               const VulkanImage& image,
                                                               VulkanLayouts layouts,
                                                               const Method& method = {}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace mipfold
