#pragma once

#include <memory>

#include "backends/gl/errors.hpp"
#include "backends/gl/formats.hpp"
#include "backends/gl/objects.hpp"
#include "mipfold/image.hpp"
#include "mipfold/request.hpp"

namespace mipfold::gl {

/// A borrowed rectangle of one level and layer of a texture.
struct Region {
  GLuint texture = 0;
  Size size;
  int level = 0;
  int layer = 0;
  int x = 0;
  int y = 0;
  /// Whether the texture is 2D, in the storage format, and sampled as it is stored, so that a pass needs no
  /// view of it.
  bool is_plain = false;
  /// Set for a mutable texture, which can have no view. It reads the base level as it is stored.
  GLuint sampler = 0;
};

/// Memory that another API allocated for a texture, and that must outlive it.
struct Backing {
  virtual ~Backing() = default;
};

class Texture {
 public:
  /// Like make_buffer, it throws ErrorCode::out_of_memory, and never consumes the caller's pending GL error.
  Texture(Size size, GLenum format, int levels = 1);
  Texture(TextureName name, Size size, std::unique_ptr<Backing> backing)
      : backing_(std::move(backing)), name_(std::move(name)), size_(size) {}

  [[nodiscard]] Region region(int level = 0) const;
  [[nodiscard]] GLuint name() const { return name_.name(); }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] const Backing* backing() const { return backing_.get(); }

 private:
  std::unique_ptr<Backing> backing_;
  TextureName name_;
  Size size_;
};

/// The region's level and layer as a 2D texture of their own. Unlike a change of the level range, this does
/// not affect the original texture, which OpenCL may be sharing.
[[nodiscard]] TextureName make_view(const Region& region, GLenum format);
[[nodiscard]] Framebuffer make_framebuffer(GLuint texture, int level = 0);
/// Empty for no bytes.
[[nodiscard]] Buffer make_buffer(std::size_t bytes, const void* content = nullptr, GLbitfield flags = 0);
void use_nearest_texels(GLuint texture);
void use_bilinear_taps(GLuint texture, Edges edges);

/// Row 0 of a texture is the image's top row.
void upload(const Region& region, ImageView image);
[[nodiscard]] Texture texture_of(ImageView image);
void download(const Region& region, Format format, std::span<std::byte> pixels);
[[nodiscard]] Image download(const Region& region, Format format);
void copy(const Region& from, const Region& to);
/// Sets every byte of every texel.
void fill(const Region& region, Format format, std::byte value);

}  // namespace mipfold::gl
