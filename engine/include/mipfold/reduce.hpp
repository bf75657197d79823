#pragma once

#include <vector>

#include "mipfold/error.hpp"
#include "mipfold/image.hpp"
#include "mipfold/request.hpp"

namespace mipfold {

/// Reduces pixels in memory exactly, on the host's cores. Returns one image in the source's format, or for
/// Mips the levels from 1 on. Throws Error. Any thread may call it.
[[nodiscard]] std::vector<Image> reduce(ImageView source, const Request& request);

}  // namespace mipfold
