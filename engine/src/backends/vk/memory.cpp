#include "backends/vk/memory.hpp"

#include <initializer_list>

#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

// Takes the first of `wishes` that a memory type meets.
Owned<VkDeviceMemory> allocate(const Device& device, const VkMemoryRequirements& needs,
                               std::initializer_list<VkMemoryPropertyFlags> wishes,
                               const void* next = nullptr) {
  if (needs.size > device.limits().max_surface_bytes)
    fail(ErrorCode::out_of_memory, "Vulkan cannot allocate {} MiB in one piece", needs.size >> 20);
  const Functions& vk = device.vk();
  VkPhysicalDeviceMemoryProperties all{};
  vk.GetPhysicalDeviceMemoryProperties(device.entry().handle, &all);
  for (const VkMemoryPropertyFlags wanted : wishes) {
    for (std::uint32_t type = 0; type < all.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 || (all.memoryTypes[type].propertyFlags & wanted) != wanted)
        continue;
      const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, needs.size, type};
      return device.create(vk.AllocateMemory, vk.FreeMemory, info, "allocating memory");
    }
  }
  fail(ErrorCode::device, "the Vulkan device has no suitable type of memory");
}

// GL cannot be told the usage of an image that it imports, so it assumes all of these.
VkImageUsageFlags every_usage(VkFormatFeatureFlags features) {
  const auto with = [&](VkFormatFeatureFlags feature, VkImageUsageFlags usage) {
    return (features & feature) != 0 ? usage : 0;
  };
  return VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
         with(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT) |
         with(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT) |
         with(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
}

bool can_export(const Device& device, const VkImageCreateInfo& image,
                VkExternalMemoryHandleTypeFlagBits exported) {
  const VkPhysicalDeviceExternalImageFormatInfo handle{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, nullptr, exported};
  const VkPhysicalDeviceImageFormatInfo2 question{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2,
      .pNext = &handle,
      .format = image.format,
      .type = image.imageType,
      .tiling = image.tiling,
      .usage = image.usage,
      .flags = image.flags};
  VkExternalImageFormatProperties external{VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 answer{VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, &external};
  return device.vk().GetPhysicalDeviceImageFormatProperties2(device.entry().handle, &question, &answer) ==
             VK_SUCCESS &&
         (external.externalMemoryProperties.externalMemoryFeatures &
          VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT) != 0;
}

}  // namespace

Buffer::Buffer(const Device& device, std::size_t bytes, Place place) {
  const Functions& vk = device.vk();
  const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                .size = bytes,
                                .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                         VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  buffer_ = device.create(vk.CreateBuffer, vk.DestroyBuffer, info, "creating a buffer");
  VkMemoryRequirements needs{};
  vk.GetBufferMemoryRequirements(device.handle(), handle(), &needs);
  constexpr VkMemoryPropertyFlags visible =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  memory_ = place == Place::host
                ? allocate(device, needs, {visible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, visible})
                : allocate(device, needs, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT});
  check(vk.BindBufferMemory(device.handle(), handle(), memory_.get(), 0), "binding a buffer's memory");
  if (place == Place::device) return;
  void* start = nullptr;
  check(vk.MapMemory(device.handle(), memory_.get(), 0, VK_WHOLE_SIZE, 0, &start), "mapping a buffer");
  mapped_ = {static_cast<std::byte*>(start), bytes};
}

Texture::Texture(const Device& device, Size size, VkFormat format,
                 VkExternalMemoryHandleTypeFlagBits exported, VkImageCreateFlags flags)
    : size_(size) {
  const Functions& vk = device.vk();
  const VkExternalMemoryImageCreateInfo external{VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, nullptr,
                                                 exported};
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .pNext = exported != 0 ? &external : nullptr,
      .flags = flags,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .tiling = VK_IMAGE_TILING_OPTIMAL,
      .usage = every_usage(device.features_of(format))};
  if (device.features_of(format) == 0)
    fail(ErrorCode::unsupported, "this Vulkan device has no images of this format");
  if (exported != 0 && !can_export(device, info, exported))
    fail(ErrorCode::unsupported,
         "this Vulkan device cannot share images of this format; --transport host-copy copies them");
  image_ = device.create(vk.CreateImage, vk.DestroyImage, info, "creating an image");

  VkMemoryRequirements needs{};
  vk.GetImageMemoryRequirements(device.handle(), image_.get(), &needs);
  const VkExportMemoryAllocateInfo export_info{VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, nullptr,
                                               exported};
  const VkMemoryDedicatedAllocateInfo dedicated{VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                exported != 0 ? &export_info : nullptr, image_.get()};
  memory_ = allocate(device, needs, {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT}, &dedicated);
  memory_bytes_ = needs.size;
  check(vk.BindImageMemory(device.handle(), image_.get(), memory(), 0), "binding an image's memory");
}

}  // namespace mipfold::vk
