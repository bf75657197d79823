#include "api/gl/pixel_copies.hpp"

#include "api/gl/state.hpp"

namespace mipfold::api {

void PixelCopy::run() const {
  const auto [width, height] = from.size;
  if (!buffered_as)
    return glCopyImageSubData(from.texture, from_target, from.level, from.x, from.y, from.layer, to.texture,
                              to_target, to.level, to.x, to.y, to.layer, width, height, 1);
  const auto [from_order, type] = *buffered_as;
  glGetTextureSubImage(from.texture, from.level, from.x, from.y, from.layer, width, height, 1, from_order,
                       type, static_cast<GLsizei>(buffer_bytes), nullptr);
  const GLenum order = from_order == GL_DEPTH_COMPONENT ? GL_RED : from_order;
  if (to_target == GL_TEXTURE_2D) {
    glTextureSubImage2D(to.texture, to.level, to.x, to.y, width, height, order, type, nullptr);
  } else if (to_target == GL_TEXTURE_CUBE_MAP) {
    // NVIDIA's driver 580 corrupts its heap when a mutable cube map's face is written as a layer.
    const BoundTexture bound(to_target, to.texture);
    glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + to.layer, to.level, to.x, to.y, width, height, order,
                    type, nullptr);
  } else {
    glTextureSubImage3D(to.texture, to.level, to.x, to.y, to.layer, width, height, 1, order, type, nullptr);
  }
}

void FramebufferCopies::run() const {
  const int before = gl::integer(GL_READ_FRAMEBUFFER_BINDING);
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, from.front().texture, 0);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
  for (std::size_t i = 0; i < to.size(); ++i)
    glCopyTextureSubImage2D(to[i].texture, to[i].level, 0, 0, from[i].x, from[i].y, to[i].size.width,
                            to[i].size.height);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, before);
  // The attachment would keep the image's memory alive.
  glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, 0, 0);
}

}  // namespace mipfold::api
