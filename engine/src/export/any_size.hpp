#pragma once

#include <map>

#include "export/languages.hpp"
#include "plan/strategies.hpp"

namespace mipfold {

/// Like export_files(), but nothing in them depends on the task's sizes. Only the fused strategies have such
/// code. `limits` gives only the subgroups and the dialect.
[[nodiscard]] std::map<std::string, std::string> any_size_files(Language language, const Choice& choice,
                                                                const Task& task, const Limits& limits);

}  // namespace mipfold
