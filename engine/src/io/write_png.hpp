#pragma once

#include <filesystem>

#include "mipfold/request.hpp"

namespace mipfold::io {

/// The nearest format that PNG has. Floats become 16-bit sRGB.
[[nodiscard]] Format png_format(Format format);

/// The image's format must be one that PNG has. Both throw ErrorCode::bad_file.
[[nodiscard]] std::string encode_png(ImageView image);
void write_png(const std::filesystem::path& path, ImageView image);
/// The same for any format, through png_format.
void write_as_png(const std::filesystem::path& path, const Image& image, const Rules& rules);

}  // namespace mipfold::io
