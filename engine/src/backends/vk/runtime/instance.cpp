#include "backends/vk/runtime/instance.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";

bool has_validation_layer() {
  const auto layers = list_of<VkLayerProperties>(vkEnumerateInstanceLayerProperties);
  return std::ranges::any_of(layers, [](const VkLayerProperties& layer) {
    return std::string_view(layer.layerName) == validation_layer;
  });
}

Owned<VkInstance> make_instance(bool validates) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "mipfold",
                                      .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  const auto check_hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT features{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1,
                                         &check_hazards};
  const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  if (validates) {
    info.pNext = &features;
    info.enabledLayerCount = 1;
    info.ppEnabledLayerNames = &validation_layer;
    info.enabledExtensionCount = count_of(extensions);
    info.ppEnabledExtensionNames = extensions.data();
  }
  VkInstance instance = VK_NULL_HANDLE;
  const VkResult result = vkCreateInstance(&info, nullptr, &instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    fail(ErrorCode::unavailable, "there is no driver for Vulkan 1.1");
  if (result != VK_SUCCESS)
    fail(ErrorCode::unavailable, "Vulkan did not start (error {})", static_cast<int>(result));
  return {instance, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
}

VKAPI_ATTR VkBool32 VKAPI_CALL on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                          VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                          const VkDebugUtilsMessengerCallbackDataEXT* data, void* listener) {
  (*static_cast<Instance::Listener*>(listener))(data->pMessage);
  return VK_FALSE;
}

Owned<VkDebugUtilsMessengerEXT> make_messenger(VkInstance instance, Instance::Listener& listener) {
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
  const auto destroy = reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
  const VkDebugUtilsMessengerCreateInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType =
          VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = on_message,
      .pUserData = &listener};
  VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
  check(create(instance, &info, nullptr, &messenger), "listening to the validation layer");
  return {messenger, [=](VkDebugUtilsMessengerEXT owned) { destroy(instance, owned, nullptr); }};
}

}  // namespace

Instance::Instance(Listener on_complaint)
    : listener_(on_complaint && has_validation_layer() ? std::move(on_complaint) : nullptr),
      handle_(make_instance(static_cast<bool>(listener_))),
      functions_(vkGetInstanceProcAddr, handle()) {
  if (listener_) messenger_ = make_messenger(handle(), listener_);
}

std::vector<DeviceEntry> Instance::devices() const {
  std::vector<DeviceEntry> all;
  for (VkPhysicalDevice device : list_of<VkPhysicalDevice>(vk().EnumeratePhysicalDevices, handle()))
    all.push_back(describe_device(vk(), device));
  if (all.empty()) fail(ErrorCode::unavailable, "there is no Vulkan device");
  std::stable_partition(all.begin(), all.end(),
                        [](const DeviceEntry& entry) { return entry.hardware.processor == Processor::gpu; });
  return all;
}

bool Instance::has_extension(const DeviceEntry& device, std::string_view name) const {
  return std::ranges::any_of(
      list_of<VkExtensionProperties>(vk().EnumerateDeviceExtensionProperties, device.handle, nullptr),
      [&](const VkExtensionProperties& extension) { return extension.extensionName == name; });
}

std::string Instance::driver_of(const DeviceEntry& device) const {
  const std::uint32_t api = device.properties.apiVersion;
  const std::string version =
      fmt::format("Vulkan {}.{}", VK_API_VERSION_MAJOR(api), VK_API_VERSION_MINOR(api));
  if (!has_extension(device, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
    return fmt::format("driver {:#x}, {}", device.properties.driverVersion, version);
  VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
  vk().GetPhysicalDeviceProperties2(device.handle, &all);
  return fmt::format("{} {}, {}", driver.driverName, driver.driverInfo, version);
}

}  // namespace mipfold::vk
