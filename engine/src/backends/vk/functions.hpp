#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <iterator>
#include <string_view>

#ifdef __GNUC__
// Vulkan's structs are meant to be filled in part, with zeros for the rest.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
#endif

/// Vulkan's functions come from the caller's loader, so the library links none.
namespace mipfold::vk {

// clang-format off
#define MIPFOLD_VK_INSTANCE_FUNCTIONS(F) \
  F(CreateDevice) F(DestroyDevice) F(EnumerateDeviceExtensionProperties) F(EnumeratePhysicalDevices) \
  F(GetDeviceProcAddr) F(GetPhysicalDeviceFormatProperties) F(GetPhysicalDeviceImageFormatProperties2) \
  F(GetPhysicalDeviceMemoryProperties) F(GetPhysicalDeviceProperties) F(GetPhysicalDeviceProperties2) \
  F(GetPhysicalDeviceQueueFamilyProperties)

#define MIPFOLD_VK_DEVICE_FUNCTIONS(F) \
  F(AllocateMemory) F(FreeMemory) F(MapMemory) \
  F(CreateBuffer) F(DestroyBuffer) F(GetBufferMemoryRequirements) F(BindBufferMemory) \
  F(CreateImage) F(DestroyImage) F(GetImageMemoryRequirements) F(BindImageMemory) \
  F(CreateImageView) F(DestroyImageView) F(CreateSampler) F(DestroySampler) \
  F(CreateShaderModule) F(DestroyShaderModule) F(CreatePipelineLayout) F(DestroyPipelineLayout) \
  F(CreateComputePipelines) F(DestroyPipeline) F(CreateDescriptorSetLayout) F(DestroyDescriptorSetLayout) \
  F(CreateDescriptorPool) F(DestroyDescriptorPool) F(AllocateDescriptorSets) F(UpdateDescriptorSets) \
  F(CreateCommandPool) F(DestroyCommandPool) F(AllocateCommandBuffers) F(FreeCommandBuffers) \
  F(BeginCommandBuffer) F(EndCommandBuffer) F(GetDeviceQueue) F(QueueSubmit) F(QueueWaitIdle) \
  F(CreateQueryPool) F(DestroyQueryPool) F(GetQueryPoolResults) F(CmdResetQueryPool) F(CmdWriteTimestamp) \
  F(CmdBindPipeline) F(CmdBindDescriptorSets) F(CmdPushConstants) F(CmdDispatch) F(CmdPipelineBarrier) \
  F(CmdBlitImage) F(CmdUpdateBuffer) F(CmdFillBuffer) F(CmdCopyBuffer) F(CmdCopyBufferToImage) \
  F(CmdCopyImageToBuffer)
// clang-format on

#define MIPFOLD_VK_MEMBER(name) PFN_vk##name name = nullptr;

/// Both constructors throw ErrorCode::unavailable if a function is missing.
struct InstanceFunctions {
  InstanceFunctions(PFN_vkGetInstanceProcAddr find, VkInstance instance);
  MIPFOLD_VK_INSTANCE_FUNCTIONS(MIPFOLD_VK_MEMBER)
};

struct Functions : InstanceFunctions {
  Functions(const InstanceFunctions& of_instance, VkDevice device);
  MIPFOLD_VK_DEVICE_FUNCTIONS(MIPFOLD_VK_MEMBER)
};

#undef MIPFOLD_VK_MEMBER

/// Throws ErrorCode::out_of_memory or ErrorCode::device. `action` is such as "creating a buffer".
void check(VkResult result, std::string_view action);

template <class Range>
[[nodiscard]] std::uint32_t count_of(const Range& range) {
  return static_cast<std::uint32_t>(std::size(range));
}

}  // namespace mipfold::vk
