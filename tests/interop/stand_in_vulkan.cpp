// The stand-in's Vulkan. The engine asks the loader for most functions by name, and gets these instead.
#include <algorithm>
#include <vector>

#include "interop/stand_in.hpp"
#include "platform/sharing.hpp"

namespace mipfold::testing {
namespace {

bool has_vulkan_semaphores() { return !behaves(SharingStandIn::Behaviour::has_no_vulkan_semaphores); }

VkResult create_image(VkDevice device, const VkImageCreateInfo* info, const VkAllocationCallbacks* allocator,
                      VkImage* image) {
  constexpr VkImageUsageFlags every_usage =
      VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
      VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT;
  require(info->usage == every_usage, "an image for GL lacks a usage that its format supports");
  require(info->flags == 0, "an image has flags that OpenCL cannot be told");
  VkImageCreateInfo plain = *info;
  const auto* external = static_cast<const VkExternalMemoryImageCreateInfo*>(info->pNext);
  require(external->handleTypes == vulkan_handle_type, "an image is not made for this system's handles");
  if (!can_vulkan_export) plain.pNext = nullptr;
  return REAL(vkCreateImage)(device, &plain, allocator, image);
}

// Software drivers export no semaphores, so the extension is added to the list, and removed again.
VkResult list_extensions(VkPhysicalDevice /*gpu*/, const char* /*layer*/, std::uint32_t* count,
                         VkExtensionProperties* extensions) {
  *count = has_vulkan_semaphores() ? 1 : 0;
  if (*count != 0 && extensions != nullptr) {
    *extensions = {};
    std::ranges::copy(vulkan_semaphore_extension, extensions->extensionName);
  }
  return VK_SUCCESS;
}

VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* device) {
  const std::vector<std::string_view> enabled(info->ppEnabledExtensionNames,
                                              info->ppEnabledExtensionNames + info->enabledExtensionCount);
  std::vector wanted{vulkan_memory_extension};
  if (has_vulkan_semaphores()) wanted.push_back(vulkan_semaphore_extension);
  require(enabled == wanted, "Vulkan's extensions are not enabled");
  VkDeviceCreateInfo plain = *info;
  plain.enabledExtensionCount = can_vulkan_export ? 1 : 0;
  return REAL(vkCreateDevice)(gpu, &plain, allocator, device);
}

PFN_vkVoidFunction imitation_of(std::string_view name) {
  if (!is_standing_in()) return nullptr;
  VulkanFunctions all = system_imitations();
  all.insert({IMITATION(vkCreateImage, create_image),
              IMITATION(vkEnumerateDeviceExtensionProperties, list_extensions),
              IMITATION(vkCreateDevice, create_device), IMITATION(vkGetDeviceProcAddr, vkGetDeviceProcAddr)});
  return all[name];
}

}  // namespace

extern "C" {

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char* name) {
  const PFN_vkVoidFunction imitation = imitation_of(name);
  return imitation != nullptr ? imitation : REAL(vkGetInstanceProcAddr)(instance, name);
}

PFN_vkVoidFunction vkGetDeviceProcAddr(VkDevice device, const char* name) {
  const PFN_vkVoidFunction imitation = imitation_of(name);
  return imitation != nullptr ? imitation : REAL(vkGetDeviceProcAddr)(device, name);
}

VkResult vkCreateSemaphore(VkDevice device, const VkSemaphoreCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkSemaphore* semaphore) {
  if (!is_standing_in()) return REAL(vkCreateSemaphore)(device, info, allocator, semaphore);
  require(static_cast<const VkExportSemaphoreCreateInfo*>(info->pNext)->handleTypes == vulkan_semaphore_type,
          "a semaphore is not made for this system's handles");
  VkSemaphoreCreateInfo plain = *info;
  plain.pNext = nullptr;
  return REAL(vkCreateSemaphore)(device, &plain, allocator, semaphore);
}
}

}  // namespace mipfold::testing
