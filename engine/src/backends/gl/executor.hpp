#pragma once

#include <functional>
#include <span>
#include <vector>

#include "backends/gl/device.hpp"
#include "backends/gl/texture.hpp"
#include "plan/plan.hpp"

namespace mipfold::gl {

/// The storage buffers that a pass binds, from 0.
inline constexpr std::size_t storage_buffers = 4;

/// Whether the plan is one call of glGenerateMipmap.
[[nodiscard]] bool is_driver_mipmap(const Plan& plan);
/// The format in which the driver's own strategies see a plan's surfaces.
[[nodiscard]] GLenum driver_format(const Plan& plan);

/// Bindless handles. While one is resident, GL keeps its texture's memory.
class ResidentImages {
 public:
  ResidentImages() = default;
  ResidentImages(ResidentImages&& other) noexcept = default;
  ResidentImages& operator=(ResidentImages&& other) = delete;
  ~ResidentImages();

  void add(GLuint texture, GLenum format);
  [[nodiscard]] std::span<const GLuint64> handles() const { return handles_; }

 private:
  std::vector<GLuint64> handles_;
};

/// Runs a plan on borrowed textures. Running compiles and allocates nothing.
class Executor {
 public:
  /// The views and framebuffers that tie the passes to one set of textures.
  class Binding {
   private:
    friend Executor;
    struct PassImages {
      TextureName input;  // Empty if the pass needs no view.
      std::vector<TextureName> reads;
      TextureName target;  // A view in which the hardware may encode sRGB.
      Framebuffer blit_source;
      Framebuffer framebuffer;
      std::vector<TextureName> bindless_views;
      ResidentImages bindless_targets;  // After the views, so that it ends first.
    };

    std::vector<Region> regions_;  // Of plain textures.
    std::vector<TextureName> views_;
    std::vector<PassImages> images_;  // By pass.
  };

  /// The device and the plan must outlive the executor.
  Executor(Device& device, const Plan& plan);
  /// Also binds `surfaces`, for the calls below that take no Binding.
  Executor(Device& device, const Plan& plan, std::span<const Region> surfaces);

  /// `surfaces` has a region for each surface of the plan. For the driver's mipmap they must be the levels of
  /// one texture.
  [[nodiscard]] Binding bind(std::span<const Region> surfaces) const;

  /// Queues every pass, and returns without waiting.
  void run(const Binding& binding) const;
  void run() const { run(own_); }
  /// run() without its closing barrier, for work whose results nobody reads.
  void run_unfenced() const;
  /// run(), calling `after` once each pass is queued.
  void run_each_pass(const std::function<void()>& after) const;
  [[nodiscard]] std::vector<std::uint32_t> read_counters() const;
  /// Sets every byte of the sum buffers and the counters, so that a pass which reads too early shows.
  void fill_scratch(std::byte value) const;

 private:
  struct PreparedPass {
    SharedProgram program{};
    std::vector<GLint> argument_locations{};  // -1 if the shader does not use it.
    std::vector<GLint> uniform_locations{};
    GLint origins_location = -1;
    GLint targets_location = -1;  // For bindless targets.
    Buffer table{};
    bool waits = false;  // Whether it needs a barrier, because it reads what an earlier compute pass stored.
  };

  [[nodiscard]] TextureName sampled_view(const Region& region, SurfaceId id, Sampling sampling) const;
  [[nodiscard]] Binding::PassImages images_of(const Pass& pass, std::span<const Region> regions) const;
  void launch(std::size_t index, const Binding& binding) const;
  void blit(std::size_t index, const Binding& binding) const;
  void queue(std::size_t index, const Binding& binding) const;
  void fence() const;

  Device& device_;
  const Plan& plan_;
  std::vector<Buffer> sum_buffers_;
  Buffer counters_;
  std::vector<PreparedPass> passes_;  // By pass.
  bool stores_ = false;
  Binding own_;
};

}  // namespace mipfold::gl
