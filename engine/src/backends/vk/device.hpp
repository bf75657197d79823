#pragma once

#include <string>
#include <string_view>

#include "backends/vk/functions.hpp"
#include "backends/vk/owned.hpp"
#include "mipfold/vulkan.hpp"
#include "plan/limits.hpp"

namespace mipfold::vk {

/// The images that one pass may write. The largest chain has no more levels.
inline constexpr int max_targets = 16;

/// What a physical device says of itself.
struct DeviceEntry {
  VkPhysicalDevice handle = VK_NULL_HANDLE;
  VkPhysicalDeviceProperties properties{};
  Hardware hardware{};
  Limits limits{};

  [[nodiscard]] std::string name() const { return properties.deviceName; }
};
/// Below Vulkan 1.1 it has no UUID and no limits.
[[nodiscard]] DeviceEntry describe_device(const InstanceFunctions& functions, VkPhysicalDevice handle);
/// Throws ErrorCode::unavailable below Vulkan 1.1.
void check_version(const DeviceEntry& entry);

/// A borrowed device. It knows no queue, so whatever uses only this cannot submit or wait.
class Device {
 public:
  explicit Device(const VulkanDevice& handles);
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] VkDevice handle() const { return handle_; }
  [[nodiscard]] const Functions& vk() const { return functions_; }
  [[nodiscard]] const DeviceEntry& entry() const { return entry_; }
  [[nodiscard]] const Limits& limits() const { return entry_.limits; }
  /// With optimal tiling.
  [[nodiscard]] VkFormatFeatureFlags features_of(VkFormat format) const;

  template <class Handle>
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  [[nodiscard]] Owned<Handle> own(Handle object, Destroy<Handle> destroy) const {
    return {object, [device = handle_, destroy](Handle owned) { destroy(device, owned, nullptr); }};
  }
  /// Such as create(vk().CreateBuffer, vk().DestroyBuffer, info, "creating a buffer").
  template <class Handle, class Create, class Info>
  [[nodiscard]] Owned<Handle> create(Create call, Destroy<Handle> destroy, const Info& info,
                                     std::string_view action) const {
    Handle object{};
    check(call(handle_, &info, nullptr, &object), action);
    return own(object, destroy);
  }

 private:
  VkDevice handle_;
  Functions functions_;
  DeviceEntry entry_;
};

}  // namespace mipfold::vk
