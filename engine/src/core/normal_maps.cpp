#include "core/normal_maps.hpp"

#include <algorithm>
#include <cmath>

#include "core/texels.hpp"

namespace mipfold {

bool looks_like_normal_map(ImageView image) {
  constexpr int side = 24;
  int normals = 0;
  Texel sum{};
  for (int i = 0; i < side * side; ++i) {
    Texel texel = texel_at(image, (2 * (i % side) + 1) * image.size.width / (2 * side),
                           (2 * (i / side) + 1) * image.size.height / (2 * side));
    for (int c = 0; c < 3 && !is_float(image.format); ++c) texel[c] = 2 * texel[c] - 1;
    if (image.format.channels == Channels::rg)
      texel[2] = std::sqrt(std::max(1 - texel[0] * texel[0] - texel[1] * texel[1], 0.0));
    for (int c = 0; c < 3; ++c) sum[c] += texel[c];
    if (texel[2] > 0 && std::abs(std::hypot(texel[0], texel[1], texel[2]) - 1) < 0.05) ++normals;
  }
  // A light grey or a sky blue has unit length too, but leans to one side.
  return normals > 0.95 * side * side && std::hypot(sum[0], sum[1]) < 0.25 * sum[2];
}

std::optional<std::string> normal_map_warning(const std::string& name, ImageView image, const Rules& rules) {
  const bool is_taken_for_colour = rules.op == Op::mean && rules.color == Color::automatic &&
                                   !is_float(image.format) && image.format.transfer == Transfer::srgb &&
                                   colour_count(image.format) == 3;
  if (!is_taken_for_colour || !looks_like_normal_map(image)) return std::nullopt;
  return name + " looks like a normal map, but is averaged as sRGB colour; for normals, use --op normal";
}

}  // namespace mipfold
