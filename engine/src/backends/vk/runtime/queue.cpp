#include "backends/vk/runtime/queue.hpp"

#include <array>

#include "backends/vk/barriers.hpp"
#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

Owned<VkDevice> make_device(const Instance& instance, const DeviceEntry& entry, std::uint32_t family,
                            std::span<const char* const> extensions) {
  check_version(entry);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = count_of(extensions),
                                .ppEnabledExtensionNames = extensions.data()};
  VkDevice device = VK_NULL_HANDLE;
  check(instance.vk().CreateDevice(entry.handle, &info, nullptr, &device), "opening the device");
  return {device, [destroy = instance.vk().DestroyDevice](VkDevice owned) { destroy(owned, nullptr); }};
}

}  // namespace

Queue::Family Queue::choose_family(const Instance& instance, const DeviceEntry& entry) {
  const auto all =
      list_of<VkQueueFamilyProperties>(instance.vk().GetPhysicalDeviceQueueFamilyProperties, entry.handle);
  constexpr std::array<VkQueueFlags, 2> wishes{VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT,
                                               VK_QUEUE_COMPUTE_BIT};
  for (const VkQueueFlags wanted : wishes)
    for (std::uint32_t index = 0; index < all.size(); ++index)
      if ((all[index].queueFlags & wanted) == wanted) return {index, all[index]};
  fail(ErrorCode::unavailable, "{} runs no compute shaders", entry.name());
}

Queue::Queue(const Instance& instance, const DeviceEntry& entry, std::span<const char* const> extensions)
    : family_(choose_family(instance, entry)),
      owned_(make_device(instance, entry, family(), extensions)),
      handles_{vkGetInstanceProcAddr, instance.handle(), entry.handle, owned_.get()},
      device_(handles_),
      pipelines_(device_) {
  const Functions& vk = device_.vk();
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = family()};
  pool_ = device_.create(vk.CreateCommandPool, vk.DestroyCommandPool, pool, "creating a command pool");
  vk.GetDeviceQueue(device_.handle(), family(), 0, &queue_);
}

Commands Queue::record(const Recorder& body) {
  const Functions& vk = device_.vk();
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                               pool_.get(), VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer handle = VK_NULL_HANDLE;
  check(vk.AllocateCommandBuffers(device_.handle(), &allocation, &handle), "allocating a command buffer");
  Commands commands(handle, [this](VkCommandBuffer owned) {
    device_.vk().QueueWaitIdle(queue_);  // It may still be running, if an error ended the wait for it.
    device_.vk().FreeCommandBuffers(device_.handle(), pool_.get(), 1, &owned);
  });
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT};
  check(vk.BeginCommandBuffer(handle, &begin), "starting a command buffer");
  record_full_barrier(device_, handle);
  body(handle);
  check(vk.EndCommandBuffer(handle), "recording commands");
  return commands;
}

void Queue::submit(const Commands& commands) {
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands.get()};
  check(device_.vk().QueueSubmit(queue_, 1, &info, VK_NULL_HANDLE), "submitting commands");
}

void Queue::wait() { check(device_.vk().QueueWaitIdle(queue_), "running commands"); }

void Queue::run_once(const Recorder& body) {
  const Commands commands = record(body);
  submit(commands);
  wait();
}

}  // namespace mipfold::vk
