#pragma once

#include <filesystem>
#include <string>
#include <string_view>

/// Both throw ErrorCode::bad_file, naming the file and the cause.
namespace mipfold::io {

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Writes beside the file and then renames, so that a failure leaves an earlier file whole.
void write_file(const std::filesystem::path& path, std::string_view content);

}  // namespace mipfold::io
