#include "backends/vk/device.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

Vendor vendor_with_id(std::uint32_t pci_id) {
  if (pci_id == 0x10de) return Vendor::nvidia;
  if (pci_id == 0x8086) return Vendor::intel;
  return pci_id == 0x1002 ? Vendor::amd : Vendor::other;
}

int subgroup_lanes(const VkPhysicalDeviceSubgroupProperties& subgroups) {
  const bool shuffles = (subgroups.supportedStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
                        (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT) != 0;
  return shuffles ? static_cast<int>(subgroups.subgroupSize) : 0;
}

int at_most(std::uint32_t value, std::uint32_t largest) { return static_cast<int>(std::min(value, largest)); }

}  // namespace

DeviceEntry describe_device(const InstanceFunctions& functions, VkPhysicalDevice handle) {
  DeviceEntry entry{handle};
  functions.GetPhysicalDeviceProperties(handle, &entry.properties);
  const bool is_cpu = entry.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  entry.hardware = {is_cpu ? Processor::cpu : Processor::gpu, vendor_with_id(entry.properties.vendorID)};
  if (entry.properties.apiVersion < VK_API_VERSION_1_1) return entry;

  VkPhysicalDeviceIDProperties identity{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
  VkPhysicalDeviceSubgroupProperties subgroups{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES,
                                               &identity};
  VkPhysicalDeviceMaintenance3Properties memory{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES,
                                                &subgroups};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &memory};
  functions.GetPhysicalDeviceProperties2(handle, &all);
  entry.hardware.uuid = std::bit_cast<Uuid>(identity.deviceUUID);
  const VkPhysicalDeviceLimits& own = entry.properties.limits;
  entry.limits = {.processor = entry.hardware.processor,
                  .max_side = at_most(own.maxImageDimension2D, max_shader_side),
                  .max_surface_bytes = static_cast<std::size_t>(memory.maxMemoryAllocationSize),
                  .max_buffer_bytes = own.maxStorageBufferRange,
                  .max_lanes = at_most(own.maxComputeWorkGroupInvocations, own.maxComputeWorkGroupSize[0]),
                  .max_targets = at_most(own.maxPerStageDescriptorStorageImages, max_targets),
                  .subgroup_lanes = subgroup_lanes(subgroups),
                  .watchdog_seconds = watchdog_seconds(entry.hardware)};
  // Some versions of lavapipe have this limit. The program probes for it, but the library may submit nothing.
  if (is_cpu && entry.properties.vendorID == VK_VENDOR_ID_MESA) entry.limits.loop_limit = 65535;
  return entry;
}

void check_version(const DeviceEntry& entry) {
  if (entry.properties.apiVersion < VK_API_VERSION_1_1)
    fail(ErrorCode::unavailable, "{} has only Vulkan 1.0, and mipfold needs 1.1", entry.name());
}

Device::Device(const VulkanDevice& handles)
    : handle_(handles.device),
      functions_({handles.get_instance_proc_addr, handles.instance}, handles.device),
      entry_(describe_device(functions_, handles.physical_device)) {
  check_version(entry_);
}

VkFormatFeatureFlags Device::features_of(VkFormat format) const {
  VkFormatProperties properties{};
  functions_.GetPhysicalDeviceFormatProperties(entry_.handle, format, &properties);
  return properties.optimalTilingFeatures;
}

}  // namespace mipfold::vk
