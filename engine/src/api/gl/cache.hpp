#pragma once

#include <list>

#include "backends/gl/executor.hpp"
#include "mipfold/prepared.hpp"

namespace mipfold::api {

/// How the passes reach their textures.
enum class Access {
  views,
  bindless,  ///< Where that saves a dispatch.
  sampler,   ///< The source is the caller's texture itself, read through GlCache::sampler().
};

/// Everything that decides a plan.
struct PlanKey {
  Size size;
  Format format;
  Target target;
  int results = 1;
  Rules rules;
  std::string strategy;
  Access access = Access::views;

  friend bool operator==(const PlanKey&, const PlanKey&) = default;
};

/// A plan with its programs and scratch. It keeps none of the caller's textures.
class Reduction {
 public:
  Reduction(gl::Device& device, PlanKey key);

  [[nodiscard]] const PlanKey& key() const { return key_; }
  [[nodiscard]] const gl::Executor& executor() const { return executor_; }
  [[nodiscard]] std::size_t image_units() const { return image_units_; }
  /// Whether a pass has bilinear taps, and whether one reads a result. Both need views.
  [[nodiscard]] bool filters() const;
  [[nodiscard]] bool reads_results() const;
  /// `regions` are the source and the results.
  [[nodiscard]] gl::Executor::Binding bind(std::vector<gl::Region> regions) const;

 private:
  PlanKey key_;
  Plan plan_;
  gl::Executor executor_;
  std::vector<gl::Texture> scratch_;
  std::size_t image_units_ = 0;
};

/// What the library keeps for one context.
class GlCache {
 public:
  /// Throws ErrorCode::unavailable if no context is current, or it is too old.
  [[nodiscard]] static std::shared_ptr<GlCache> current();
  static void release_current();

  explicit GlCache(const void* context);

  [[nodiscard]] bool is_current() const;
  [[nodiscard]] const gl::Device& device() const { return device_; }
  /// Reuses a recent one if it can.
  [[nodiscard]] std::shared_ptr<const Reduction> reduction(PlanKey key);
  /// Reuses the last one if it matches and is free, because allocating takes longer than reducing.
  [[nodiscard]] std::shared_ptr<const gl::Texture> staging_texture(Size size, GLenum format, int levels);
  /// It takes the nearest texel of the base level, and does not decode sRGB if the driver can be told so.
  [[nodiscard]] GLuint sampler() const { return sampler_.name(); }
  [[nodiscard]] bool can_skip_decoding() const { return can_skip_decoding_; }
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }

 private:
  const void* context_;
  gl::Device device_;
  // A new context may have the handle of one that was destroyed, but not a buffer with this label.
  gl::Buffer mark_;
  std::string label_;
  bool can_skip_decoding_ = gl::has_extension("GL_EXT_texture_sRGB_decode");
  gl::Sampler sampler_ = gl::create<gl::Sampler>(glCreateSamplers);
  gl::Framebuffer framebuffer_ = gl::create<gl::Framebuffer>(glCreateFramebuffers);
  std::list<std::shared_ptr<const Reduction>> recent_;
  std::shared_ptr<const gl::Texture> staging_;
  std::tuple<Size, GLenum, int> staging_shape_;
};

/// Leaks an owner of another context's GL names. Deleting those names here would delete this context's
/// objects.
void abandon(std::shared_ptr<const void> owner);

}  // namespace mipfold::api
