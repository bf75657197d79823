#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "mipfold/error.hpp"
#include "mipfold/image.hpp"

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

/// Replaces each folder by the images in it, in order of name.
[[nodiscard]] std::vector<std::string> expand_folders(const std::vector<std::string>& names);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

}  // namespace mipfold::io
