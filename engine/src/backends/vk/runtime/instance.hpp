#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "backends/vk/device.hpp"

namespace mipfold::vk {

/// Calls one of Vulkan's functions that list things. The list is empty if that fails.
template <class Item, class Call, class... Arguments>
[[nodiscard]] std::vector<Item> list_of(Call call, Arguments... arguments) {
  std::uint32_t count = 0;
  call(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count != 0) call(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

/// The program's own instance, from the system's loader.
class Instance {
 public:
  using Listener = std::function<void(std::string_view message)>;

  /// Throws ErrorCode::unavailable if there is no driver. With a listener it turns on the validation layer
  /// and its synchronisation checks, if that is installed.
  explicit Instance(Listener on_complaint = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  [[nodiscard]] VkInstance handle() const { return handle_.get(); }
  [[nodiscard]] const InstanceFunctions& vk() const { return functions_; }
  [[nodiscard]] bool validates() const { return messenger_.get() != VK_NULL_HANDLE; }

  /// GPUs come first. There is at least one device.
  [[nodiscard]] std::vector<DeviceEntry> devices() const;
  [[nodiscard]] bool has_extension(const DeviceEntry& device, std::string_view name) const;
  /// Such as "NVIDIA 580.178.04, Vulkan 1.4".
  [[nodiscard]] std::string driver_of(const DeviceEntry& device) const;

 private:
  Listener listener_;
  Owned<VkInstance> handle_;
  InstanceFunctions functions_;
  Owned<VkDebugUtilsMessengerEXT> messenger_;
};

}  // namespace mipfold::vk
