#pragma once

#include <optional>
#include <string>

#include "mipfold/request.hpp"

namespace mipfold {

/// Whether nearly all of a sample of texels are unit vectors, which on average point out of the surface.
[[nodiscard]] bool looks_like_normal_map(ImageView image);
/// Empty unless the rules take such an image for sRGB colour.
[[nodiscard]] std::optional<std::string> normal_map_warning(const std::string& name, ImageView image,
                                                            const Rules& rules);

}  // namespace mipfold
