#include "viewer/scene/mip_chain.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/coverage.hpp"
#include "core/cube.hpp"
#include "core/normal_maps.hpp"
#include "core/texels.hpp"

namespace mipfold::viewer {
namespace {

// Colour must be decoded before a sampler filters it, and only 8-bit textures have that built in.
Format sampled_format(Format stored, Scenery scenery) {
  const bool is_narrow = stored.encoding == Encoding::unorm8;
  if (scenery == Scenery::lit)
    return is_narrow ? rgba8 : Format{Channels::rgba, Encoding::unorm16, Transfer::linear};
  return is_narrow ? srgba8 : Format{Channels::rgba, Encoding::half, Transfer::linear};
}

Scenery scenery_by_content(ImageView image) {
  if (looks_like_normal_map(image)) return Scenery::lit;
  const auto alpha = alpha_channel(image.format);
  if (!alpha) return Scenery::floor;
  const std::vector<Texel> sample = sample_texels(image);
  const auto clear = std::ranges::count_if(sample, [&](const Texel& texel) { return texel[*alpha] < 0.02; });
  return 5 * clear > std::ssize(sample) ? Scenery::foliage : Scenery::floor;
}

}  // namespace

Scenery scenery_for(const View& view, ImageView source, int faces) {
  if (view.scenery != Scenery::automatic) return view.scenery;
  if (faces == cube_faces) return Scenery::mirror;
  for (const int slot : {0, 1}) {
    if (view.rules_of(slot).op == Op::normal) return Scenery::lit;
    if (view.rules_of(slot).coverage && alpha_channel(source.format)) return Scenery::foliage;
  }
  return scenery_by_content(source);
}

int face_count(Scenery scenery) { return scenery == Scenery::mirror ? cube_faces : 1; }

gl::Texture make_chain_texture(Size size, GLenum format, Scenery scenery) {
  if (scenery != Scenery::mirror) return {size, format, mip_level_count(size)};
  auto name = gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_CUBE_MAP});
  glTextureStorage2D(name.name(), mip_level_count(size), format, size.width, size.height);
  gl::check_errors("allocating a cube map");
  return {std::move(name), size, nullptr};
}

MipChain::MipChain(ImageView source, Scenery scenery, Alpha alpha, const glm::mat3& to_srgb)
    : scenery_(scenery),
      alpha_(alpha),
      to_srgb_(to_srgb),
      has_two_channels_(source.format.channels == Channels::rg),
      format_(sampled_format(source.format, scenery)),
      gl_format_(format_ == srgba8 ? GL_SRGB8_ALPHA8 : gl::storage_format(format_)),
      texture_(make_chain_texture(source.size, gl_format_, scenery)) {
  add_level(source);
}

void MipChain::add_level(ImageView level) {
  // As in the other modes, every integer format is shown as sRGB.
  const bool is_colour = scenery_ != Scenery::lit;
  level.format.transfer = is_colour && !is_float(level.format) ? Transfer::srgb : Transfer::linear;
  Image converted;
  if (level.format != format_) {
    converted = convert(level, format_, is_colour ? Conversion::keep_light : Conversion::keep_vectors);
    level = converted.view();
  }
  gl::Region region = texture_.region(levels());
  region.layer = static_cast<int>(alpha_counts_.size()) % face_count(scenery_);
  if (scenery_ == Scenery::mirror)
    gl::upload({gl::make_view(region, gl_format_).name(), region.size}, level);
  else
    gl::upload(region, level);

  auto& counts = alpha_counts_.emplace_back();
  if (scenery_ != Scenery::foliage) return;
  std::vector<Texel> row(level.size.width);
  for (int y = 0; y < level.size.height; ++y) {
    unpack(level.format, level.row(y), row);
    for (const Texel& texel : row) ++counts.at(texel[3] > 0 ? std::lround(255 * std::min(texel[3], 1.0)) : 0);
  }
}

double MipChain::coverage(int level, double threshold) const {
  const auto& counts = alpha_counts_.at(level);
  const int first = min_passing_code(threshold, 255);
  return std::accumulate(counts.begin() + first, counts.end(), 0.0) /
         static_cast<double>(area(texture_.region(level).size));
}

}  // namespace mipfold::viewer
