#include "interop/vulkan_memory.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "core/format.hpp"

namespace mipfold::interop {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, std::function<void(Handle)>>;

template <class Info>
Info blank(VkStructureType type, const void* next = nullptr) {
  Info info{};
  info.sType = type;
  info.pNext = next;
  return info;
}

void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS)
    fail(ErrorCode::unavailable, "{} failed (Vulkan error {})", call, static_cast<int>(result));
}

VkFormat vulkan_format(Format format) {
  // For 1, 2 and 4 channels.
  static const std::map<Encoding, std::array<VkFormat, 3>> formats{
      {Encoding::unorm8, {VK_FORMAT_R8_UNORM, VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8B8A8_UNORM}},
      {Encoding::unorm16, {VK_FORMAT_R16_UNORM, VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16B16A16_UNORM}},
      {Encoding::half, {VK_FORMAT_R16_SFLOAT, VK_FORMAT_R16G16_SFLOAT, VK_FORMAT_R16G16B16A16_SFLOAT}},
      {Encoding::float32, {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT}}};
  return formats.at(format.encoding).at(std::min(channel_count(format) - 1, 2));
}

// GL cannot be told an image's usage, so EXT_external_objects has it assume every usage that the format
// supports.
VkImageUsageFlags every_usage(VkPhysicalDevice gpu, VkFormat format) {
  VkFormatProperties properties;
  vkGetPhysicalDeviceFormatProperties(gpu, format, &properties);
  const auto with = [&](VkFormatFeatureFlags feature, VkImageUsageFlags usage) {
    return (properties.optimalTilingFeatures & feature) != 0 ? usage : 0;
  };
  return with(VK_FORMAT_FEATURE_TRANSFER_SRC_BIT, VK_IMAGE_USAGE_TRANSFER_SRC_BIT) |
         with(VK_FORMAT_FEATURE_TRANSFER_DST_BIT, VK_IMAGE_USAGE_TRANSFER_DST_BIT) |
         with(VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, VK_IMAGE_USAGE_SAMPLED_BIT) |
         with(VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, VK_IMAGE_USAGE_STORAGE_BIT) |
         with(VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT,
              VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT);
}

Owned<VkImage> make_image(VkPhysicalDevice gpu, VkDevice device, Size size, Format format) {
  auto external = blank<VkExternalMemoryImageCreateInfo>(VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);
  external.handleTypes = platform::handle_kind.vulkan_type;
  auto info = blank<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, &external);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = vulkan_format(format);
  info.extent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1};
  info.mipLevels = info.arrayLayers = 1;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.tiling = VK_IMAGE_TILING_OPTIMAL;
  info.usage = every_usage(gpu, info.format);
  VkImage image = nullptr;
  check(vkCreateImage(device, &info, nullptr, &image), "vkCreateImage");
  return {image, [device](VkImage owned) { vkDestroyImage(device, owned, nullptr); }};
}

std::uint32_t device_local_type(VkPhysicalDevice gpu, std::uint32_t allowed) {
  VkPhysicalDeviceMemoryProperties memories;
  vkGetPhysicalDeviceMemoryProperties(gpu, &memories);
  for (std::uint32_t type = 0; type < memories.memoryTypeCount; ++type) {
    if ((allowed >> type & 1) != 0 &&
        (memories.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0)
      return type;
  }
  fail(ErrorCode::unavailable, "Vulkan has no device memory for a shared image");
}

class VulkanImage final : public ExportedImage {
 public:
  VulkanImage(VkPhysicalDevice gpu, VkDevice device, Size size, Format format)
      : image_(make_image(gpu, device, size, format)) {
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, image_.get(), &needs);
    auto dedicated = blank<VkMemoryDedicatedAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    dedicated.image = image_.get();
    auto exported =
        blank<VkExportMemoryAllocateInfo>(VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, &dedicated);
    exported.handleTypes = platform::handle_kind.vulkan_type;
    auto info = blank<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported);
    info.allocationSize = bytes_ = needs.size;
    info.memoryTypeIndex = device_local_type(gpu, needs.memoryTypeBits);
    VkDeviceMemory memory = nullptr;
    check(vkAllocateMemory(device, &info, nullptr, &memory), "vkAllocateMemory");
    memory_ = {memory, [device](VkDeviceMemory owned) { vkFreeMemory(device, owned, nullptr); }};
    check(vkBindImageMemory(device, image_.get(), memory, 0), "vkBindImageMemory");
    shared_ = platform::share_memory(device, memory);
  }

  [[nodiscard]] std::uint64_t bytes() const override { return bytes_; }

  [[nodiscard]] const platform::SharedHandle& memory() const override { return *shared_; }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkImage> image_;
  std::unique_ptr<platform::SharedHandle> shared_;
  std::uint64_t bytes_ = 0;
};

class VulkanSemaphore final : public ExportedSemaphore {
 public:
  explicit VulkanSemaphore(VkDevice device) {
    auto exported = blank<VkExportSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO);
    exported.handleTypes = platform::semaphore_kind.vulkan_type;
    const auto info = blank<VkSemaphoreCreateInfo>(VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported);
    VkSemaphore semaphore = nullptr;
    check(vkCreateSemaphore(device, &info, nullptr, &semaphore), "vkCreateSemaphore");
    semaphore_ = {semaphore, [device](VkSemaphore owned) { vkDestroySemaphore(device, owned, nullptr); }};
    shared_ = platform::share_semaphore(device, semaphore);
  }

  [[nodiscard]] const platform::SharedHandle& shared() const override { return *shared_; }

 private:
  Owned<VkSemaphore> semaphore_;
  std::unique_ptr<platform::SharedHandle> shared_;
};

bool has_device_extension(VkPhysicalDevice gpu, std::string_view name) {
  std::uint32_t count = 0;
  check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, nullptr),
        "vkEnumerateDeviceExtensionProperties");
  std::vector<VkExtensionProperties> all(count);
  check(vkEnumerateDeviceExtensionProperties(gpu, nullptr, &count, all.data()),
        "vkEnumerateDeviceExtensionProperties");
  return std::ranges::any_of(all,
                             [&](const VkExtensionProperties& one) { return one.extensionName == name; });
}

VkPhysicalDevice find_gpu(VkInstance instance, const Uuid& wanted) {
  std::uint32_t count = 0;
  check(vkEnumeratePhysicalDevices(instance, &count, nullptr), "vkEnumeratePhysicalDevices");
  std::vector<VkPhysicalDevice> gpus(count);
  check(vkEnumeratePhysicalDevices(instance, &count, gpus.data()), "vkEnumeratePhysicalDevices");
  for (VkPhysicalDevice gpu : gpus) {
    VkPhysicalDeviceIDProperties identity{};
    identity.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES;
    VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &identity, {}};
    vkGetPhysicalDeviceProperties2(gpu, &properties);
    if (std::ranges::equal(identity.deviceUUID, wanted)) return gpu;
  }
  fail(ErrorCode::unavailable, "Vulkan, which must allocate the memory, does not see OpenGL's device");
}

class VulkanExporter final : public Exporter {
 public:
  explicit VulkanExporter(const Uuid& wanted) {
    auto application = blank<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
    application.apiVersion = VK_API_VERSION_1_1;
    auto instance_info = blank<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
    instance_info.pApplicationInfo = &application;
    VkInstance instance = nullptr;
    check(vkCreateInstance(&instance_info, nullptr, &instance), "vkCreateInstance");
    instance_ = {instance, [](VkInstance owned) { vkDestroyInstance(owned, nullptr); }};
    gpu_ = find_gpu(instance, wanted);

    const float priority = 1;
    std::vector extensions{platform::handle_kind.vulkan_extension};
    has_semaphores_ = has_device_extension(gpu_, platform::semaphore_kind.vulkan_extension);
    if (has_semaphores_) extensions.push_back(platform::semaphore_kind.vulkan_extension);
    auto queue = blank<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
    queue.queueCount = 1;
    queue.pQueuePriorities = &priority;
    auto info = blank<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
    info.queueCreateInfoCount = 1;
    info.pQueueCreateInfos = &queue;
    info.enabledExtensionCount = static_cast<std::uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    VkDevice device = nullptr;
    check(vkCreateDevice(gpu_, &info, nullptr, &device), "vkCreateDevice");
    device_ = {device, [](VkDevice owned) { vkDestroyDevice(owned, nullptr); }};
  }

  std::unique_ptr<ExportedImage> allocate(Size size, Format format) override {
    return std::make_unique<VulkanImage>(gpu_, device_.get(), size, format);
  }

  std::unique_ptr<ExportedSemaphore> make_semaphore() override {
    if (!has_semaphores_)
      fail(ErrorCode::unavailable, "Vulkan has no {}", platform::semaphore_kind.vulkan_extension);
    return std::make_unique<VulkanSemaphore>(device_.get());
  }

 private:
  bool has_semaphores_ = false;
  Owned<VkInstance> instance_;
  VkPhysicalDevice gpu_ = nullptr;
  Owned<VkDevice> device_;
};

}  // namespace

std::unique_ptr<Exporter> open_exporter(const Uuid& device) {
  return std::make_unique<VulkanExporter>(device);
}

}  // namespace mipfold::interop
