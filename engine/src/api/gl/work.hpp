#pragma once

#include <variant>

#include "api/gl/borrowed_texture.hpp"
#include "api/gl/cache.hpp"
#include "api/gl/pixel_copies.hpp"

namespace mipfold::api {

/// One call's steps on the caller's textures. Making it changes none of them.
///
/// It holds views, which keep a deleted texture's memory alive and would not follow its name to a new one. So
/// the calls without a prepared request make new views each time.
class GlWork {
 public:
  /// A source, and the passes that were planned to read it.
  struct Input {
    gl::Region region;
    std::shared_ptr<const Reduction> reduction;
  };

  GlWork() : cache_(GlCache::current()) {}

  [[nodiscard]] GlCache& cache() const { return *cache_; }

  /// A plain 2D texture for `count` levels of one layer. It is a view if possible. Otherwise it is a staging
  /// texture, and the two calls below copy to and from it.
  [[nodiscard]] GLuint open(const BorrowedTexture& texture, int count, int layer);
  /// `region` is of the plain texture.
  void copy_in(const BorrowedTexture& texture, int layer, const gl::Region& region);
  void copy_out(const BorrowedTexture& texture, int layer, const gl::Region& region);
  /// `regions` are the source and the results.
  void add(const std::shared_ptr<const Reduction>& reduction, std::vector<gl::Region> regions);
  /// A texture without views as the source of passes, with no copy, if that is possible.
  [[nodiscard]] std::optional<Input> sampled_source(const BorrowedTexture& texture, PlanKey key);
  /// Adds a whole chain that reads a texture without views where it is, if that is possible.
  [[nodiscard]] bool add_in_place(const BorrowedTexture& texture, const PlanKey& key);
  /// Call it once, after the last step.
  void allocate();

  void run() const;

 private:
  struct Passes {
    std::shared_ptr<const Reduction> reduction;
    gl::Executor::Binding binding;
  };

  [[nodiscard]] std::vector<gl::Region> stage_levels(const BorrowedTexture& texture, int count);

  std::shared_ptr<GlCache> cache_;
  std::vector<gl::TextureName> views_;
  std::vector<std::shared_ptr<const gl::Texture>> staging_textures_;
  std::vector<std::variant<Passes, PixelCopy, FramebufferCopies>> steps_;
  gl::Buffer pixels_;
  std::size_t image_units_ = 0;
};

}  // namespace mipfold::api
