#include "backends/vk/pipelines.hpp"

#include <algorithm>
#include <bit>
#include <span>

#include "backends/vk/formats.hpp"
#include "backends/vk/spirv.hpp"
#include "core/fail.hpp"
#include "plan/program_text.hpp"

namespace mipfold::vk {
namespace {

Owned<VkSampler> make_sampler(const Device& device, VkFilter filter) {
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = filter,
                                 .minFilter = filter,
                                 .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                 .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE};
  return device.create(device.vk().CreateSampler, device.vk().DestroySampler, info, "creating a sampler");
}

Owned<VkDescriptorSetLayout> make_set_layout(const Device& device, std::uint32_t targets) {
  constexpr VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
  std::vector<VkDescriptorSetLayoutBinding> bindings{
      {source_binding, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, stage},
      {targets_binding, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, targets, stage}};
  for (std::uint32_t buffer = 0; buffer < storage_buffers; ++buffer)
    bindings.push_back({buffer, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, stage});
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = count_of(bindings),
                                             .pBindings = bindings.data()};
  return device.create(device.vk().CreateDescriptorSetLayout, device.vk().DestroyDescriptorSetLayout, info,
                       "creating a descriptor set layout");
}

Owned<VkPipelineLayout> make_layout(const Device& device, VkDescriptorSetLayout set_layout) {
  const VkPushConstantRange arguments{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(PushConstants)};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 1,
                                        .pSetLayouts = &set_layout,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &arguments};
  return device.create(device.vk().CreatePipelineLayout, device.vk().DestroyPipelineLayout, info,
                       "creating a pipeline layout");
}

// The values of a module's specialisation constants, which cmake/spirv.cmake names.
class Specialisation {
 public:
  Specialisation(const Spirv& spirv, const Constants& constants) : spirv_(spirv) {
    for (const auto& [name, value] : constants.integers) set(name, value);
    for (const auto& [name, value] : constants.reals) set(name, static_cast<float>(value));
    for (const auto* lists : {&constants.vectors, &constants.polynomials})
      for (const auto& [name, values] : *lists)
        for (std::size_t i = 0; i < values.size(); ++i)
          set(fmt::format("{}_{}", name, i), static_cast<float>(values[i]));
  }

  [[nodiscard]] VkSpecializationInfo info() const {
    return {count_of(entries_), entries_.data(), std::span(words_).size_bytes(), words_.data()};
  }

 private:
  template <class Value>
  void set(const std::string& name, Value value) {
    const auto id = spirv_.constant_ids.find("constant_" + name);
    if (id == spirv_.constant_ids.end()) return;
    entries_.push_back(
        {id->second, static_cast<std::uint32_t>(std::span(words_).size_bytes()), sizeof value});
    words_.push_back(std::bit_cast<std::uint32_t>(value));
  }

  const Spirv& spirv_;
  std::vector<VkSpecializationMapEntry> entries_;
  std::vector<std::uint32_t> words_;
};

Pipeline compile(const Device& device, const Spirv& spirv, const Constants& constants,
                 std::uint32_t targets) {
  const std::size_t shared_bytes = constants.integers.at("SHARED_SUMS") * sum_bytes;
  if (const std::uint32_t room = device.entry().properties.limits.maxComputeSharedMemorySize;
      shared_bytes > room)
    fail(ErrorCode::unsupported, "it needs {} bytes of shared memory, and this device has {}", shared_bytes,
         room);
  const Functions& vk = device.vk();
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = std::span(spirv.words).size_bytes(),
                                      .pCode = spirv.words.data()};
  const auto shader = device.create(vk.CreateShaderModule, vk.DestroyShaderModule, code, "loading a shader");
  const Specialisation specialisation(spirv, constants);
  const VkSpecializationInfo values = specialisation.info();
  auto set_layout = make_set_layout(device, targets);
  auto layout = make_layout(device, set_layout.get());
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main",
                .pSpecializationInfo = &values},
      .layout = layout.get()};
  VkPipeline handle = VK_NULL_HANDLE;
  check(vk.CreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &handle),
        "compiling a shader");
  return {std::move(set_layout), std::move(layout), device.own(handle, vk.DestroyPipeline),
          spirv.argument_offsets};
}

}  // namespace

void Pipeline::set(PushConstants& values, const Argument& argument) const {
  const auto offset = argument_offsets.find(argument.name);
  if (offset == argument_offsets.end()) return;
  for (std::size_t i = 0; i < argument.values.size(); ++i)
    values.at(offset->second / sizeof(std::int32_t) + i) = argument.values[i];
}

std::vector<SurfaceId> bound_targets(const Plan& plan, const Pass& pass) {
  return pass.targets.empty() ? std::vector{static_cast<SurfaceId>(plan.surfaces.size()) - 1} : pass.targets;
}

Pipelines::Pipelines(const Device& device)
    : device_(device),
      nearest_(make_sampler(device, VK_FILTER_NEAREST)),
      bilinear_(make_sampler(device, VK_FILTER_LINEAR)) {}

std::shared_ptr<const Pipeline> Pipelines::of(const Plan& plan, const Pass& pass) {
  const auto& launch = std::get<Launch>(pass.work);
  const std::vector<SurfaceId> targets = bound_targets(plan, pass);
  const Format format = plan.format_of(targets.front());
  const Constants constants = constants_of(plan, pass);
  const Key key{launch.body, storage_format(format), constants};
  const std::lock_guard lock(mutex_);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (known_.size() >= max_cached_programs)
    std::erase_if(known_, [](const auto& entry) { return entry.second.use_count() == 1; });
  auto pipeline = std::make_shared<const Pipeline>(
      compile(device_, spirv_of(launch.body, constants, format), constants, count_of(targets)));
  return known_[key] = std::move(pipeline);
}

}  // namespace mipfold::vk
