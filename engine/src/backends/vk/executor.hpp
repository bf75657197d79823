#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/vk/memory.hpp"
#include "backends/vk/pipelines.hpp"
#include "backends/vk/scratch_buffer.hpp"
#include "plan/plan.hpp"

namespace mipfold::vk {

/// The format to create a surface in. A blit takes no view, so only its images can say that they are sRGB.
[[nodiscard]] VkFormat image_format(const Plan& plan, SurfaceId id);

/// Records a plan on borrowed images, which must be in the GENERAL layout. Recording compiles and allocates
/// nothing.
class Executor {
 public:
  /// The views and descriptors that tie the passes to one source and its results.
  class Binding {
   private:
    friend Executor;
    std::vector<Region> regions_;
    std::vector<Owned<VkImageView>> views_;
    Owned<VkDescriptorPool> pool_;
    std::vector<VkDescriptorSet> sets_;  // By pass.
  };

  /// A dispatch or a blit. A pass has several if it is sliced.
  struct Step {
    std::size_t pass = 0;
    bool waits = false;  ///< Whether it needs a barrier first.
    Size groups{};
    PushConstants arguments{};
  };

  /// The pipelines and the plan must outlive the executor.
  Executor(Pipelines& pipelines, const Plan& plan);

  /// `regions` has the source and then the results.
  [[nodiscard]] Binding bind(std::span<const Region> regions) const;

  /// Uploads the tables and gives the scratch images their layout. A full barrier must come before it.
  void record_setup(VkCommandBuffer commands) const;
  /// Runs share their scratch, so a full barrier must come between them.
  void record(VkCommandBuffer commands, const Binding& binding) const;
  void record(VkCommandBuffer commands, const Binding& binding, const Step& step) const;

  [[nodiscard]] std::span<const Step> steps() const { return steps_; }
  [[nodiscard]] const ScratchBuffer& buffer() const { return buffer_; }
  [[nodiscard]] const Texture& scratch(SurfaceId id) const {
    return scratch_.at(id - result_surface(plan_.results));
  }

 private:
  void add_steps(std::size_t pass, bool waits);
  void write_descriptors(std::size_t pass, Binding& binding) const;
  void record_blit(VkCommandBuffer commands, const Binding& binding, const Pass& pass) const;

  const Device& device_;
  const Pipelines& shared_;
  const Plan& plan_;
  ScratchBuffer buffer_;
  std::vector<Texture> scratch_;
  std::vector<std::shared_ptr<const Pipeline>> pipelines_;  // By pass. Null for a blit.
  std::vector<Step> steps_;
};

}  // namespace mipfold::vk
