// What any Vulkan program has already: a device, a queue, and ways to make buffers and images.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

class App {
 public:
  /// In memory that the host can read and write.
  struct Buffer {
    VkBuffer handle = VK_NULL_HANDLE;
    std::span<std::byte> bytes;
  };

  App() {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    check(vkCreateInstance(&info, nullptr, &instance_));
    cleanup_.steps.emplace_back([this] { vkDestroyInstance(instance_, nullptr); });
    std::uint32_t count = 1;
    check(vkEnumeratePhysicalDevices(instance_, &count, &gpu_));
    if (count == 0) throw std::runtime_error("There is no Vulkan device.");
    open_device(compute_family());
  }

  [[nodiscard]] VkInstance instance() const { return instance_; }
  [[nodiscard]] VkPhysicalDevice gpu() const { return gpu_; }
  [[nodiscard]] VkDevice device() const { return device_; }
  [[nodiscard]] std::string gpu_name() const {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(gpu_, &properties);
    return properties.deviceName;
  }

  Buffer make_buffer(std::size_t bytes) {
    const VkBufferCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    auto buffer = create<VkBuffer>(vkCreateBuffer, vkDestroyBuffer, info);
    VkMemoryRequirements needs{};
    vkGetBufferMemoryRequirements(device_, buffer, &needs);
    VkDeviceMemory memory =
        allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    check(vkBindBufferMemory(device_, buffer, memory, 0));
    void* start = nullptr;
    check(vkMapMemory(device_, memory, 0, VK_WHOLE_SIZE, 0, &start));
    return {buffer, {static_cast<std::byte*>(start), bytes}};
  }

  VkImage make_image(const VkImageCreateInfo& info) {
    auto image = create<VkImage>(vkCreateImage, vkDestroyImage, info);
    VkMemoryRequirements needs{};
    vkGetImageMemoryRequirements(device_, image, &needs);
    check(vkBindImageMemory(device_, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
    return image;
  }

  VkCommandBuffer begin() {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool_,
                                           .commandBufferCount = 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    check(vkAllocateCommandBuffers(device_, &info, &commands));
    const VkCommandBufferBeginInfo start{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &start));
    return commands;
  }

  void submit_and_wait(VkCommandBuffer commands) {
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                         0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue_, 1, &info, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue_));
  }

 private:
  struct Cleanup {
    Cleanup() = default;
    Cleanup(const Cleanup&) = delete;
    ~Cleanup() {
      for (; !steps.empty(); steps.pop_back()) steps.back()();
    }
    std::vector<std::function<void()>> steps;
  };

  static void check(VkResult result) {
    if (result < VK_SUCCESS)
      throw std::runtime_error("Vulkan failed with error " + std::to_string(result) + ".");
  }

  template <class Handle, class Create, class Destroy, class Info>
  Handle create(Create call, Destroy destroy, const Info& info) {
    Handle handle = VK_NULL_HANDLE;
    check(call(device_, &info, nullptr, &handle));
    cleanup_.steps.emplace_back([this, destroy, handle] { destroy(device_, handle, nullptr); });
    return handle;
  }

  [[nodiscard]] std::uint32_t compute_family() const {
    std::uint32_t count = 0;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu_, &count, nullptr);
    std::vector<VkQueueFamilyProperties> families(count);
    vkGetPhysicalDeviceQueueFamilyProperties(gpu_, &count, families.data());
    for (std::uint32_t family = 0; family < count; ++family)
      if ((families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return family;
    throw std::runtime_error("The device runs no compute shaders.");
  }

  void open_device(std::uint32_t family) {
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                        .queueFamilyIndex = family,
                                        .queueCount = 1,
                                        .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                  .queueCreateInfoCount = 1,
                                  .pQueueCreateInfos = &queue};
    check(vkCreateDevice(gpu_, &info, nullptr, &device_));
    cleanup_.steps.emplace_back([this] { vkDestroyDevice(device_, nullptr); });
    vkGetDeviceQueue(device_, family, 0, &queue_);
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = family};
    pool_ = create<VkCommandPool>(vkCreateCommandPool, vkDestroyCommandPool, pool);
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags wanted) {
    VkPhysicalDeviceMemoryProperties all{};
    vkGetPhysicalDeviceMemoryProperties(gpu_, &all);
    for (std::uint32_t type = 0; type < all.memoryTypeCount; ++type) {
      if ((needs.memoryTypeBits >> type & 1) == 0 || (all.memoryTypes[type].propertyFlags & wanted) != wanted)
        continue;
      const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type};
      return create<VkDeviceMemory>(vkAllocateMemory, vkFreeMemory, info);
    }
    throw std::runtime_error("The device has no suitable memory.");
  }

  VkInstance instance_ = VK_NULL_HANDLE;
  VkPhysicalDevice gpu_ = VK_NULL_HANDLE;
  VkDevice device_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  Cleanup cleanup_;
};
