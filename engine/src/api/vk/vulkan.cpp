#include "mipfold/vulkan.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "api/method.hpp"
#include "backends/vk/barriers.hpp"
#include "backends/vk/executor.hpp"
#include "backends/vk/formats.hpp"

namespace mipfold {
namespace {

// Shaders cannot name BGRA, so they see it as RGBA. Only normals tell red from blue.
VkFormat in_rgba_order(VkFormat format, Op op) {
  if (format != VK_FORMAT_B8G8R8A8_UNORM && format != VK_FORMAT_B8G8R8A8_SRGB) return format;
  if (op == Op::normal) fail(ErrorCode::unsupported, "normals need the order RGBA, and the image is BGRA");
  return format == VK_FORMAT_B8G8R8A8_SRGB ? VK_FORMAT_R8G8B8A8_SRGB : VK_FORMAT_R8G8B8A8_UNORM;
}

void check_flags(const vk::Device& device, const VulkanImage& image, const Plan& plan) {
  std::vector<std::string_view> missing;
  const auto require = [&](VkFlags flags, VkFlags flag, std::string_view text) {
    if ((flags & flag) == 0) missing.push_back(text);
  };
  require(image.usage, VK_IMAGE_USAGE_SAMPLED_BIT, "VK_IMAGE_USAGE_SAMPLED_BIT to be read");
  require(image.usage, VK_IMAGE_USAGE_STORAGE_BIT, "VK_IMAGE_USAGE_STORAGE_BIT to be written");
  const bool sampler_decodes = std::ranges::any_of(plan.passes, [](const Pass& pass) {
    return std::get<Launch>(pass.work).sampling == Sampling::bilinear_srgb;
  });
  if (sampler_decodes || image.format != vk::storage_format(plan.format))
    require(image.flags, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
            "VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT for views in another format");
  if ((device.features_of(image.format) & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) == 0)
    require(image.flags, VK_IMAGE_CREATE_EXTENDED_USAGE_BIT,
            "VK_IMAGE_CREATE_EXTENDED_USAGE_BIT because shaders cannot store to its format");
  if (!missing.empty()) fail(ErrorCode::bad_request, "the image needs {}", fmt::join(missing, ", and "));
}

Plan checked_plan(const vk::Device& device, const VulkanImage& image, const Method& method) {
  if (image.image == VK_NULL_HANDLE) fail(ErrorCode::bad_request, "there is no image");
  constexpr std::uint32_t max_levels = 32;
  const std::uint32_t max_layers = device.entry().properties.limits.maxImageArrayLayers;
  if (image.levels == 0 || image.levels > max_levels || image.layers == 0 || image.layers > max_layers)
    fail(ErrorCode::bad_request, "an image cannot have {} levels and {} layers", image.levels, image.layers);
  const Choice choice = api::choice_of(method, ShaderKind::vulkan);
  const auto format = vk::format_of(in_rgba_order(image.format, api::rules_of(method).op));
  if (!format)
    fail(ErrorCode::unsupported, "mipfold cannot reduce VkFormat {}", static_cast<int>(image.format));
  const Task task = api::task_of(image.size, *format, Mips{}, method, static_cast<int>(image.levels) - 1);
  Plan plan = make_plan(choice, task, device.limits());
  check_flags(device, image, plan);
  return plan;
}

void check_recording(VkCommandBuffer commands, VulkanLayouts layouts) {
  if (commands == VK_NULL_HANDLE) fail(ErrorCode::bad_request, "there is no command buffer");
  if (layouts.before == VK_IMAGE_LAYOUT_UNDEFINED)
    fail(ErrorCode::bad_request, "give the layout of level 0; VK_IMAGE_LAYOUT_UNDEFINED would discard it");
  if (layouts.after == VK_IMAGE_LAYOUT_UNDEFINED || layouts.after == VK_IMAGE_LAYOUT_PREINITIALIZED)
    fail(ErrorCode::bad_request, "an image cannot be left in the layout UNDEFINED or PREINITIALIZED");
}

class MipmapRequest final : public VulkanRequest {
 public:
  MipmapRequest(std::shared_ptr<vk::Pipelines> pipelines, const VulkanImage& image, const Method& method)
      : pipelines_(std::move(pipelines)),
        image_(image),
        plan_(checked_plan(pipelines_->device(), image, method)),
        executor_(*pipelines_, plan_) {
    for (std::uint32_t layer = 0; layer < image.layers; ++layer) {
      std::vector<vk::Region> levels;
      for (std::uint32_t level = 0; level < image.levels; ++level)
        levels.push_back({image.image, level, layer});
      layers_.push_back(executor_.bind(levels));
    }
  }

  void record(VkCommandBuffer commands, VulkanLayouts layouts) const override {
    check_recording(commands, layouts);
    const vk::Device& device = pipelines_->device();
    const std::array start{
        change_levels(0, 1, layouts.before, VK_IMAGE_LAYOUT_GENERAL),
        change_levels(1, image_.levels - 1, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL)};
    vk::record_full_barrier(device, commands, std::span(start).first(image_.levels > 1 ? 2 : 1));
    // Every time, because the caller may never submit what was recorded before.
    executor_.record_setup(commands);
    for (const vk::Executor::Binding& layer : layers_) {
      if (&layer != &layers_.front()) vk::record_full_barrier(device, commands);
      executor_.record(commands, layer);
    }
    vk::record_full_barrier(
        device, commands,
        std::array{change_levels(0, image_.levels, VK_IMAGE_LAYOUT_GENERAL, layouts.after)});
  }

 private:
  [[nodiscard]] VkImageMemoryBarrier change_levels(std::uint32_t first, std::uint32_t count,
                                                   VkImageLayout from, VkImageLayout to) const {
    return vk::layout_change(image_.image, {VK_IMAGE_ASPECT_COLOR_BIT, first, count, 0, image_.layers}, from,
                             to);
  }

  std::shared_ptr<vk::Pipelines> pipelines_;
  VulkanImage image_;
  Plan plan_;
  vk::Executor executor_;
  std::vector<vk::Executor::Binding> layers_;
};

}  // namespace

struct VulkanContext::State {
  explicit State(const VulkanDevice& handles) : device(handles), pipelines(device) {}

  vk::Device device;
  vk::Pipelines pipelines;
};

VulkanContext::VulkanContext(const VulkanDevice& device) {
  if (device.get_instance_proc_addr == nullptr || device.instance == VK_NULL_HANDLE ||
      device.physical_device == VK_NULL_HANDLE || device.device == VK_NULL_HANDLE)
    fail(ErrorCode::unavailable, "a VulkanDevice needs vkGetInstanceProcAddr and all three handles");
  state_ = std::make_shared<State>(device);
}

std::unique_ptr<VulkanRequest> VulkanContext::prepare_mipmap(const VulkanImage& image,
                                                             const Method& method) const {
  // The request shares the state, so it may outlive the context.
  return std::make_unique<MipmapRequest>(std::shared_ptr<vk::Pipelines>(state_, &state_->pipelines), image,
                                         method);
}

std::unique_ptr<VulkanRequest> VulkanContext::generate_mipmap(VkCommandBuffer commands,
                                                              const VulkanImage& image, VulkanLayouts layouts,
                                                              const Method& method) const {
  auto request = prepare_mipmap(image, method);
  request->record(commands, layouts);
  return request;
}

}  // namespace mipfold
