#include "backends/vk/executor.hpp"

#include <algorithm>
#include <array>

#include "backends/vk/barriers.hpp"
#include "backends/vk/formats.hpp"
#include "core/fail.hpp"
#include "plan/slices.hpp"

namespace mipfold::vk {
namespace {

bool is_blit(const Pass& pass) { return std::holds_alternative<DriverBlit>(pass.work); }

// Whether `later` reads or binds anything that `earlier` may write.
bool depends_on(const Plan& plan, const Pass& earlier, const Pass& later) {
  if (plan.counter_count != 0 || (later.sums_in && later.sums_in == earlier.sums_out)) return true;
  const std::vector<SurfaceId> targets = bound_targets(plan, later);
  return std::ranges::any_of(bound_targets(plan, earlier), [&](SurfaceId written) {
    return written == later.input || std::ranges::count(targets, written) != 0;
  });
}

void check_formats(const Device& device, const Plan& plan, const Pass& pass) {
  const auto require = [&](SurfaceId id, VkFormatFeatureFlags features, const char* verb) {
    if ((device.features_of(image_format(plan, id)) & features) != features)
      fail(ErrorCode::unsupported, "this Vulkan device cannot {} {} images", verb,
           to_string(plan.format_of(id)));
  };
  if (is_blit(pass) || std::get<Launch>(pass.work).sampling != Sampling::fetch)
    require(pass.input, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT, "filter");
  if (is_blit(pass))
    require(pass.input, VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT, "blit");
  else
    require(bound_targets(plan, pass).front(), VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, "store to");
}

Owned<VkImageView> make_view(const Device& device, const Region& region, VkFormat format,
                             VkImageUsageFlags usage) {
  // Otherwise the view would claim every usage of the image, which its format may not have.
  const VkImageViewUsageCreateInfo only{VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, nullptr, usage};
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .pNext = &only,
                                   .image = region.image,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                   .format = format,
                                   .subresourceRange = region.range()};
  return device.create(device.vk().CreateImageView, device.vk().DestroyImageView, info,
                       "creating an image view");
}

Owned<VkDescriptorPool> make_pool(const Device& device, const Plan& plan) {
  const std::uint32_t sets = count_of(plan.passes);
  std::uint32_t targets = 0;
  for (const Pass& pass : plan.passes) targets += count_of(bound_targets(plan, pass));
  const std::array<VkDescriptorPoolSize, 3> sizes{
      {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * storage_buffers},
       {VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets},
       {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, targets}}};
  const VkDescriptorPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                        .maxSets = sets,
                                        .poolSizeCount = count_of(sizes),
                                        .pPoolSizes = sizes.data()};
  return device.create(device.vk().CreateDescriptorPool, device.vk().DestroyDescriptorPool, info,
                       "creating a descriptor pool");
}

// These two name only the accesses of their own stage, so that a driver need not flush other caches.
void record_compute_barrier(const Device& device, VkCommandBuffer commands) {
  constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  device.vk().CmdPipelineBarrier(commands, stage, stage, 0, 1, &memory, 0, nullptr, 0, nullptr);
}

void record_blit_barrier(const Device& device, VkCommandBuffer commands,
                         std::array<VkImageMemoryBarrier, 2> images) {
  constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_TRANSFER_BIT;
  for (VkImageMemoryBarrier& image : images) {
    image.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    image.dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  }
  device.vk().CmdPipelineBarrier(commands, stage, stage, 0, 0, nullptr, 0, nullptr, count_of(images),
                                 images.data());
}

}  // namespace

VkFormat image_format(const Plan& plan, SurfaceId id) {
  const bool blits_srgb = plan.rules.transfer == Transfer::srgb && std::ranges::any_of(plan.passes, is_blit);
  return blits_srgb ? VK_FORMAT_R8G8B8A8_SRGB : storage_format(plan.format_of(id));
}

Executor::Executor(Pipelines& pipelines, const Plan& plan)
    : device_(pipelines.device()), shared_(pipelines), plan_(plan), buffer_(device_, plan) {
  // Passes that do not depend on each other get no barrier between them, so the GPU may overlap them.
  std::vector<const Pass*> unfenced;
  for (const Pass& pass : plan.passes) {
    check_formats(device_, plan, pass);
    const bool waits =
        std::ranges::any_of(unfenced, [&](const Pass* earlier) { return depends_on(plan, *earlier, pass); });
    if (waits) unfenced.clear();
    unfenced.push_back(&pass);
    pipelines_.push_back(is_blit(pass) ? nullptr : pipelines.of(plan, pass));
    add_steps(pipelines_.size() - 1, waits);
  }
  for (SurfaceId id = result_surface(plan.results); id < std::ssize(plan.surfaces); ++id)
    scratch_.emplace_back(device_, plan.surfaces[id], image_format(plan, id));
}

void Executor::add_steps(std::size_t pass, bool waits) {
  Step step{pass, waits};
  const auto* launch = std::get_if<Launch>(&plan_.passes[pass].work);
  if (launch == nullptr) return steps_.push_back(step);
  const Pipeline& pipeline = *pipelines_[pass];
  for (const Argument& argument : launch->arguments) pipeline.set(step.arguments, argument);
  for_each_slice(launch->groups, launch->slice.value_or(launch->groups), [&](int x, int y, Size groups) {
    pipeline.set(step.arguments, {"mipfold_first_group", Size{x, y}});
    step.groups = groups;
    steps_.push_back(step);
    step.waits = true;  // Slices bind the same images.
  });
}

Executor::Binding Executor::bind(std::span<const Region> regions) const {
  Binding binding;
  binding.regions_.assign(regions.begin(), regions.end());
  for (const Texture& texture : scratch_) binding.regions_.push_back(texture.region());
  if (plan_.passes.empty()) return binding;
  binding.pool_ = make_pool(device_, plan_);
  binding.sets_.resize(plan_.passes.size());
  for (std::size_t pass = 0; pass < plan_.passes.size(); ++pass)
    if (pipelines_[pass]) write_descriptors(pass, binding);
  return binding;
}

void Executor::write_descriptors(std::size_t pass, Binding& binding) const {
  VkDescriptorSet& set = binding.sets_[pass];
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                               binding.pool_.get(), 1, &pipelines_[pass]->set_layout.get()};
  check(device_.vk().AllocateDescriptorSets(device_.handle(), &allocation, &set), "allocating descriptors");

  const auto view_of = [&](SurfaceId id, VkFormat format, VkImageUsageFlags usage) {
    return binding.views_.emplace_back(make_view(device_, binding.regions_[id], format, usage)).get();
  };
  const SurfaceId input = plan_.passes[pass].input;
  const Sampling sampling = std::get<Launch>(plan_.passes[pass].work).sampling;
  const VkFormat sampled =
      sampling == Sampling::bilinear_srgb ? VK_FORMAT_R8G8B8A8_SRGB : image_format(plan_, input);
  const VkDescriptorImageInfo source{shared_.sampler(sampling),
                                     view_of(input, sampled, VK_IMAGE_USAGE_SAMPLED_BIT),
                                     VK_IMAGE_LAYOUT_GENERAL};
  std::vector<VkDescriptorImageInfo> targets;
  for (const SurfaceId id : bound_targets(plan_, plan_.passes[pass]))
    targets.push_back({VK_NULL_HANDLE, view_of(id, image_format(plan_, id), VK_IMAGE_USAGE_STORAGE_BIT),
                       VK_IMAGE_LAYOUT_GENERAL});
  const auto buffers = buffer_.ranges_of(pass);

  constexpr VkStructureType type = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
  std::vector<VkWriteDescriptorSet> writes{
      {type, nullptr, set, source_binding, 0, 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, &source},
      {type, nullptr, set, targets_binding, 0, count_of(targets), VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
       targets.data()}};
  for (std::uint32_t n = 0; n < storage_buffers; ++n)
    writes.push_back({type, nullptr, set, n, 0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, nullptr, &buffers[n]});
  device_.vk().UpdateDescriptorSets(device_.handle(), count_of(writes), writes.data(), 0, nullptr);
}

void Executor::record_setup(VkCommandBuffer commands) const {
  if (buffer_.record_tables(commands)) record_full_barrier(device_, commands);
  for (const Texture& texture : scratch_)
    record_layout_change(device_, commands, texture.region(), VK_IMAGE_LAYOUT_UNDEFINED,
                         VK_IMAGE_LAYOUT_GENERAL);
}

void Executor::record_blit(VkCommandBuffer commands, const Binding& binding, const Pass& pass) const {
  const auto corner_of = [&](SurfaceId id) {
    return VkOffset3D{plan_.surfaces[id].width, plan_.surfaces[id].height, 1};
  };
  const Region& from = binding.regions_[pass.input];
  const Region& to = binding.regions_[pass.targets.front()];
  const VkImageBlit blit{
      from.layers(), {{}, corner_of(pass.input)}, to.layers(), {{}, corner_of(pass.targets.front())}};
  constexpr VkImageLayout general = VK_IMAGE_LAYOUT_GENERAL;
  constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  record_blit_barrier(device_, commands,
                      {layout_change(from.image, from.range(), general, read),
                       layout_change(to.image, to.range(), VK_IMAGE_LAYOUT_UNDEFINED, written)});
  device_.vk().CmdBlitImage(commands, from.image, read, to.image, written, 1, &blit, VK_FILTER_LINEAR);
  record_blit_barrier(device_, commands,
                      {layout_change(from.image, from.range(), read, general),
                       layout_change(to.image, to.range(), written, general)});
}

void Executor::record(VkCommandBuffer commands, const Binding& binding, const Step& step) const {
  const Pipeline* pipeline = pipelines_[step.pass].get();
  if (pipeline == nullptr) return record_blit(commands, binding, plan_.passes[step.pass]);
  if (step.waits) record_compute_barrier(device_, commands);
  const Functions& vk = device_.vk();
  vk.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle.get());
  vk.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->layout.get(), 0, 1,
                           &binding.sets_[step.pass], 0, nullptr);
  vk.CmdPushConstants(commands, pipeline->layout.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof step.arguments,
                      step.arguments.data());
  vk.CmdDispatch(commands, step.groups.width, step.groups.height, 1);
}

void Executor::record(VkCommandBuffer commands, const Binding& binding) const {
  for (const Step& step : steps_) record(commands, binding, step);
}

}  // namespace mipfold::vk
