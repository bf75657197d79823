#pragma once

#include <optional>

#include "backends/gl/texture.hpp"
#include "core/format.hpp"

namespace mipfold::api {

/// A caller's texture, as GL describes it.
struct BorrowedTexture {
  GLuint name = 0;
  GLenum target = 0;
  int level = 0;  ///< The fields below describe this level.
  Size size{};
  int layers = 0;
  GLenum internal_format = 0;
  Format format{};  ///< A depth texture counts as one float.
  bool is_depth = false;
  int immutable_levels = 0;  ///< 0 for a mutable texture.
  bool is_sized = false;
  /// Whether it will be complete when the work runs, which glCopyImageSubData requires.
  bool is_complete = false;

  /// Without a level, it takes the base level. Throws for a texture that cannot be served.
  [[nodiscard]] static BorrowedTexture inspect(GLuint name, std::optional<int> level);

  [[nodiscard]] int parameter(GLenum which) const;
  /// Whether passes can work on it in place, through a view.
  [[nodiscard]] bool has_views() const;
  /// Whether glCopyImageSubData can move it to and from a plain texture.
  [[nodiscard]] bool has_copies() const { return is_sized && is_complete && device_format(format) == format; }
  /// Whether a sampler object gives this level's texels as they are, apart from sRGB.
  [[nodiscard]] bool can_be_sampled() const;
  /// Whether its levels can be bound as images without a view.
  [[nodiscard]] bool has_image_store() const;
  /// The format of the view or the staging texture that the passes use.
  [[nodiscard]] GLenum plain_format() const;
  /// Some levels of one layer as a plain texture.
  [[nodiscard]] gl::TextureName view(int count, int layer) const;
  /// Whether the next `count` levels are there.
  [[nodiscard]] bool has_levels(int count) const;
  /// Gives a mutable texture the next `count` levels, where it lacks them, as glGenerateMipmap would.
  void define_levels(int count) const;
  /// Whether every layer has the image that belongs `offset` levels further on.
  [[nodiscard]] bool has_level(int offset) const;
  /// The internal format, with the size that an unsized one stands for.
  [[nodiscard]] GLenum sized_format() const;
  /// Replaces a mutable texture's images, from level 0 on, with a whole immutable chain. Its pixels are lost.
  void allocate_immutable() const;
};

}  // namespace mipfold::api
