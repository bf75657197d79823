#pragma once

#include <optional>

#include "gl/texture.hpp"

namespace mipfold::api {

/// A caller's texture, as GL describes it.
struct BorrowedTexture {
  GLuint name = 0;
  GLenum target = 0;
  int level = 0;  ///< The one that the facts below are of.
  Size size{};
  int layers = 0;
  GLenum internal_format = 0;
  Format format{};  ///< A depth texture counts as one float.
  bool is_depth = false;
  int fixed_levels = 0;  ///< 0 for a mutable texture.

  /// Without a level, it takes the base level. Throws for a texture that cannot be served.
  [[nodiscard]] static BorrowedTexture inspect(GLuint name, std::optional<int> level);

  [[nodiscard]] int parameter(GLenum which) const;
  /// Whether passes can work on it in place, through a view.
  [[nodiscard]] bool has_views() const;
  /// Some levels of one layer as a plain texture.
  [[nodiscard]] gl::TextureName view(int count, int layer) const;
  /// Gives a mutable texture the next `count` levels, where it lacks them, as glGenerateMipmap would.
  void define_levels(int count) const;
};

/// Pixels from one texture to another, by way of the bound pixel buffers. That works between any two
/// textures, whatever their kind, sized or not, complete or not.
struct PixelCopy {
  gl::Region from;
  GLenum to_target = GL_TEXTURE_2D;
  gl::Region to;
  Format format;
  bool is_depth = false;

  [[nodiscard]] std::size_t bytes() const;
  void run() const;
};

}  // namespace mipfold::api
