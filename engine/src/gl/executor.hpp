#pragma once

#include <functional>
#include <span>
#include <vector>

#include "gl/device.hpp"
#include "gl/texture.hpp"
#include "plan/plan.hpp"

namespace mipfold::gl {

/// The format in which the driver's own strategies see a plan's surfaces.
[[nodiscard]] GLenum driver_format(const Plan& plan);

/// Runs a plan on borrowed textures. All compiling and allocating is done when it is made.
class Executor {
 public:
  /// `surfaces` has a region for each surface of the plan. For the driver's mipmap they must be the levels of
  /// one texture. The device, the plan and the textures must outlive the executor.
  Executor(Device& device, const Plan& plan, std::span<const Region> surfaces);

  /// Queues every pass, and returns without waiting.
  void run() const;
  /// run() without its closing barrier, for work whose results nobody reads.
  void run_unfenced() const;
  /// run(), calling `after` once each pass is queued.
  void run_stepwise(const std::function<void()>& after) const;
  [[nodiscard]] std::vector<std::uint32_t> read_tally() const;
  /// Sets every byte of the carries and the tally, so that a pass which reads too early shows.
  void fill_scratch(std::byte value) const;

 private:
  struct Step {
    const Pass* pass = nullptr;
    SharedProgram program;
    std::vector<GLint> locations;  // Of the three arguments and the origins; -1 where the shader needs none.
    std::vector<GLint> origins;
    std::vector<GLuint> images;
    Buffer table;
    Framebuffer framebuffer;
    /// Where the pass filters: views of its own, whose sRGB the hardware decodes and encodes.
    TextureName filtered_input;
    TextureName blit_target;
    Framebuffer blit_source;
    bool waits = false;  // For stores of an earlier compute pass.
  };

  [[nodiscard]] Step prepare(Device& device, const Pass& pass) const;
  void launch(const Step& step, const Launch& launch) const;
  void blit(const Step& step) const;
  void queue(const Step& step) const;
  void fence() const;

  const Device& device_;
  const Plan& plan_;
  std::vector<Region> regions_;
  std::vector<TextureName> views_;
  std::vector<Buffer> carries_;
  Buffer tally_;
  std::vector<Step> steps_;
  bool stores_ = false;
};

}  // namespace mipfold::gl
