#include "core/normal_maps.hpp"

#include <cmath>

#include "core/texels.hpp"

namespace mipfold {

bool looks_like_normal_map(ImageView image) {
  const std::vector<Texel> sample = sample_texels(image);
  std::size_t normals = 0;
  Texel sum{};
  for (Texel texel : sample) {
    if (image.format.channels == Channels::rg) texel[2] = z_of_normal(texel, image.format);
    for (int c = 0; c < 3 && !is_float(image.format); ++c) texel[c] = 2 * texel[c] - 1;
    for (int c = 0; c < 3; ++c) sum[c] += texel[c];
    if (texel[2] > 0 && std::abs(std::hypot(texel[0], texel[1], texel[2]) - 1) < 0.05) ++normals;
  }
  // A light grey or a sky blue has unit length too, but leans to one side.
  return 100 * normals > 95 * sample.size() && std::hypot(sum[0], sum[1]) < 0.25 * sum[2];
}

std::optional<std::string> normal_map_warning(const std::string& name, ImageView image, const Rules& rules) {
  const bool is_taken_for_colour = rules.op == Op::mean && rules.color == Color::automatic &&
                                   !is_float(image.format) && image.format.transfer == Transfer::srgb &&
                                   colour_count(image.format) == 3;
  if (!is_taken_for_colour || !looks_like_normal_map(image)) return std::nullopt;
  return name + " looks like a normal map, but is averaged as sRGB colour; for normals, use --op normal";
}

}  // namespace mipfold
