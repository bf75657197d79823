#pragma once

#include <glm/vec2.hpp>
#include <optional>

#include "gl/device.hpp"
#include "gl/texture.hpp"

namespace mipfold::viewer {

/// Everything that decides a picture's pixels.
struct Shot {
  GLuint texture = 0;
  int generation = 0;  ///< GL reuses names, so a name alone does not identify the content.
  Format format;
  Size pixels;
  /// The image, from 0 to 1, in the texture's texels. A ragged last block makes it less than the texture's
  /// size.
  glm::dvec2 extent;
  /// The top left corner of the picture and the size of one of its pixels, with the image spanning 0 to 1.
  glm::dvec2 corner;
  glm::dvec2 pixel;

  friend bool operator==(const Shot&, const Shot&) = default;
};

/// A texture as it appears on screen. It is drawn again only when the shot changes, which keeps a software
/// renderer responsive.
class Picture {
 public:
  [[nodiscard]] GLuint render(gl::Device& device, const Shot& shot);

 private:
  std::optional<Shot> shown_;
  std::optional<gl::Texture> texture_;
  gl::Framebuffer framebuffer_;
};

}  // namespace mipfold::viewer
