#pragma once

#include <memory>
#include <optional>

#include "mipfold/prepared.hpp"

/// Reductions in the OpenGL 4.5 context that is current on the calling thread. They do not change its state.
/// A call that fails throws Error and leaves the textures unchanged.
namespace mipfold {

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// The part of a texture whose mip levels are made. The default is all of it.
struct MipRange {
  std::optional<int> source_level{};  ///< GL_TEXTURE_BASE_LEVEL unless given.
  std::optional<int> last_level{};    ///< GL_TEXTURE_MAX_LEVEL, or the last that there is, unless given.
  int first_layer = 0;                ///< A cube map's faces are layers.
  std::optional<int> layer_count{};
  /// In the source level. Levels that exist must have been up to date before the change.
  std::optional<Rect> changed{};
  /// Lets the call give a mutable texture immutable storage, which is faster. It keeps its name, pixels and
  /// parameters, but glTexImage2D can no longer change it. On NVIDIA, a texture of over 16 MiB stays mutable.
  bool may_make_immutable = false;
};

/// One level of one layer of a texture.
struct GlImage {
  unsigned texture = 0;
  int level = 0;
  int layer = 0;
};

/// In place of glGenerateMipmap, for a 2D texture, a cube map, or an array of either.
void generate_mipmap(unsigned texture, const Method& method = {}, const MipRange& range = {});
/// Reduces to the target's size. Both must have the same format, but a depth texture goes into GL_R32F.
void reduce(GlImage source, GlImage target, const Method& method = {});

/// The same, for every frame. The textures must keep their storage and parameters while the request lives.
/// Run it and destroy it with the same context current.
[[nodiscard]] std::unique_ptr<PreparedRequest> prepare_mipmap(unsigned texture, const Method& method = {},
                                                              const MipRange& range = {});
[[nodiscard]] std::unique_ptr<PreparedRequest> prepare_reduce(GlImage source, GlImage target,
                                                              const Method& method = {});

/// Frees the programs and buffers that the calls above keep for the current context.
void release_gl_context();

}  // namespace mipfold
