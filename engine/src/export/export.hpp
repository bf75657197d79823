#pragma once

#include <map>

#include "plan/strategies.hpp"

namespace mipfold {

/// What every GPU with OpenGL 4.5, or with OpenCL 1.2 and images, offers.
[[nodiscard]] Limits portable_limits(Api api);

/// The files that do a task with nothing of mipfold, by their names. Throws ErrorCode::unsupported for a
/// strategy that has no code.
[[nodiscard]] std::map<std::string, std::string> export_files(const Choice& choice, const Task& task,
                                                              const Limits& limits);

}  // namespace mipfold
