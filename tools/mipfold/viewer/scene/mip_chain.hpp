#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <vector>

#include "backends/gl/texture.hpp"
#include "viewer/model.hpp"

namespace mipfold::viewer {

/// The view's scenery, or if that is automatic, the one that suits the image and the rules of A and B.
[[nodiscard]] Scenery scenery_for(const View& view, ImageView source, int faces = 1);

/// With every mip level. It is a cube map for Scenery::mirror.
[[nodiscard]] gl::Texture make_chain_texture(Size size, GLenum format, Scenery scenery);
[[nodiscard]] int face_count(Scenery scenery);

/// The source and the levels that a strategy made of it, as one texture that a sampler can filter.
class MipChain {
 public:
  /// It has level 0, and add_level() must fill each of the others. A cube map takes its faces one by one,
  /// level by level.
  MipChain(ImageView source, Scenery scenery, Alpha alpha, const glm::mat3& to_srgb = glm::mat3(1));
  void add_level(ImageView level);

  [[nodiscard]] const gl::Texture& texture() const { return texture_; }
  [[nodiscard]] int levels() const { return static_cast<int>(alpha_counts_.size()) / face_count(scenery_); }
  [[nodiscard]] const glm::mat3& to_srgb() const { return to_srgb_; }
  [[nodiscard]] Scenery scenery() const { return scenery_; }
  [[nodiscard]] bool is_premultiplied() const { return alpha_ == Alpha::premultiplied; }
  [[nodiscard]] bool has_two_channels() const { return has_two_channels_; }
  /// The share of a level's texels that pass the alpha test, with alpha rounded to 8 bits. Only for foliage.
  [[nodiscard]] double coverage(int level, double threshold) const;

 private:
  Scenery scenery_;
  Alpha alpha_;
  glm::mat3 to_srgb_;
  bool has_two_channels_;
  Format format_;
  GLenum gl_format_;
  gl::Texture texture_;
  std::vector<std::array<int, 256>> alpha_counts_;
};

}  // namespace mipfold::viewer
