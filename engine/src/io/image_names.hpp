#pragma once

#include "io/files.hpp"
#include "io/read_image.hpp"

/// An image as the user names it: a file, a folder of them, or "pattern:NAME:WxH".
namespace mipfold::io {

[[nodiscard]] bool is_pattern(std::string_view name);
/// The name of the same pattern at another size.
[[nodiscard]] std::string pattern_at(std::string_view name, Size size);
/// Throws at once if the name is no pattern and no file.
void check_image_name(const std::string& name);

/// Converted to a texture format, if there is one.
[[nodiscard]] ImageFile open_image(const std::string& name, std::optional<Format> format = {},
                                   const Rules& rules = {}, const ReadOptions& options = {});
/// What was not read, and where the rules will not do what the user may expect of this image.
[[nodiscard]] std::vector<std::string> warnings_on(const std::string& name, ImageView image,
                                                   std::span<const std::string> omissions,
                                                   const Rules& rules);

/// Replaces each folder by the images in it, in order of name. `skipped` gets its other files, but for hidden
/// ones.
[[nodiscard]] std::vector<std::string> expand_folders(const std::vector<std::string>& names,
                                                      std::vector<std::string>* skipped = nullptr);

}  // namespace mipfold::io
