#pragma once

#include <array>
#include <filesystem>

#include "viewer/script.hpp"

/// Scripts as files. A saved view is a script of one scene. Everything here throws ErrorCode::bad_file,
/// naming the file, and for a mistake its line and key.
namespace mipfold::viewer {

inline constexpr std::array<std::string_view, 5> demos{"demo:chain-vs-box", "demo:gl-vs-opencl",
                                                       "demo:pitfalls", "demo:filters", "demo:foliage"};

/// A file, or one of `demos`. The first scene's keys change `start`.
[[nodiscard]] Script load_script(const std::string& name, View start);
/// Each scene gets only the keys that it changes.
void save_script(const std::filesystem::path& path, const Script& script);

/// Of a script, it gives the first scene that has pictures.
[[nodiscard]] View load_view(const std::filesystem::path& path);
void save_view(const std::filesystem::path& path, const View& view);

}  // namespace mipfold::viewer
