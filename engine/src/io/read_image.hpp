#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "mipfold/error.hpp"
#include "mipfold/request.hpp"

namespace mipfold::io {

/// Throws `code` for a size over the limit.
void check_size(std::string_view name, Size size, ErrorCode code);

/// Decodes a file by its content. Throws ErrorCode::bad_file, naming the file and the cause.
[[nodiscard]] Image read_image(const std::filesystem::path& path);

[[nodiscard]] bool is_pattern(std::string_view name);
/// The name of the same pattern at another size.
[[nodiscard]] std::string pattern_at(std::string_view name, Size size);
/// A file, or "pattern:NAME:WxH".
[[nodiscard]] Image open_image(const std::string& name);
/// The same, converted to a texture format if there is one.
[[nodiscard]] Image open_image(const std::string& name, std::optional<Format> format, const Rules& rules);
/// Throws at once if the name is no pattern and no file.
void check_image_name(const std::string& name);
/// Where the rules will not do what the user may expect of this image.
[[nodiscard]] std::vector<std::string> warnings_on(const std::string& name, ImageView image,
                                                   const Rules& rules);

/// Replaces each folder by the images in it, in order of name.
[[nodiscard]] std::vector<std::string> expand_folders(const std::vector<std::string>& names);

}  // namespace mipfold::io
