#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <tuple>

#include "backends/vk/device.hpp"
#include "plan/constants.hpp"
#include "plan/plan.hpp"

namespace mipfold::vk {

/// These match shaders/common/prelude.glsl. The storage buffers come first.
inline constexpr std::uint32_t storage_buffers = 4;
inline constexpr std::uint32_t source_binding = 4;
inline constexpr std::uint32_t targets_binding = 5;

/// As many bytes as every device has.
using PushConstants = std::array<std::int32_t, 32>;

struct Pipeline {
  Owned<VkDescriptorSetLayout> set_layout;
  Owned<VkPipelineLayout> layout;
  Owned<VkPipeline> handle;
  std::map<std::string, std::uint32_t> argument_offsets;

  /// Does nothing if the shader has no such argument.
  void set(PushConstants& values, const Argument& argument) const;
};

/// The images that a launch binds as targets. Every binding must be valid, so a launch that writes no image
/// gets the plan's last.
[[nodiscard]] std::vector<SurfaceId> bound_targets(const Plan& plan, const Pass& pass);

/// What all plans on a device share. Any thread may use it.
class Pipelines {
 public:
  explicit Pipelines(const Device& device);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] VkSampler sampler(Sampling sampling) const {
    return (sampling == Sampling::fetch ? nearest_ : bilinear_).get();
  }
  /// Compiles each set of constants once.
  [[nodiscard]] std::shared_ptr<const Pipeline> of(const Plan& plan, const Pass& pass);

 private:
  using Key = std::tuple<std::string, VkFormat, Constants>;

  const Device& device_;
  Owned<VkSampler> nearest_;
  Owned<VkSampler> bilinear_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<const Pipeline>> known_;
};

}  // namespace mipfold::vk
