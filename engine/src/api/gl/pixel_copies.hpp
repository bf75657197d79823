#pragma once

#include <optional>
#include <vector>

#include "backends/gl/texture.hpp"

namespace mipfold::api {

/// A copy from one texture to another.
struct PixelCopy {
  GLenum from_target = GL_TEXTURE_2D;
  gl::Region from;
  GLenum to_target = GL_TEXTURE_2D;
  gl::Region to;
  /// Set if they must go through the bound pixel buffers, in this layout. That works between any
  /// two textures, and is slow.
  std::optional<gl::HostLayout> buffered_as{};
  std::size_t buffer_bytes = 0;

  void run() const;
};

/// Copies through a framebuffer, from one image into the levels of a 2D texture of three channels.
/// glCopyImageSubData cannot drop a channel.
struct FramebufferCopies {
  GLuint framebuffer = 0;
  std::vector<gl::Region> from;
  std::vector<gl::Region> to;

  void run() const;
};

}  // namespace mipfold::api
