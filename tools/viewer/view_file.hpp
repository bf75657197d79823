#pragma once

#include <filesystem>

#include "viewer/model.hpp"

/// A view as text. docs/viewer.md describes the file.
namespace mipfold::viewer {

/// Both throw ErrorCode::bad_file, naming the file and the cause. Paths in the file are relative to it.
void save_view(const std::filesystem::path& path, const View& view);
[[nodiscard]] View load_view(const std::filesystem::path& path);

/// The command that opens the same image, strategies, rules and mode.
[[nodiscard]] std::string command_for(const View& view);

}  // namespace mipfold::viewer
