#pragma once

#include <map>

#include "plan/strategies.hpp"

namespace mipfold {

/// A file of assets/export/, and plan/walk_table.hpp.
[[nodiscard]] std::string_view embedded_host(std::string_view name);
[[nodiscard]] std::string_view embedded_walk_table(std::string_view name);

/// How a C program names the format for GL, or for OpenCL.
[[nodiscard]] std::string format_constants(ShaderKind kind, Format format);

/// What every GPU with OpenGL 4.5, or with OpenCL 1.2 and images, offers.
[[nodiscard]] Limits portable_limits(Api api);

/// The files that do a task with nothing of mipfold, by their names. Throws ErrorCode::unsupported for a
/// strategy that has no code.
[[nodiscard]] std::map<std::string, std::string> export_files(const Choice& choice, const Task& task,
                                                              const Limits& limits);

}  // namespace mipfold
