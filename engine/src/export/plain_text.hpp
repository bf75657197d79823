#pragma once

#include <string>

namespace mipfold {

/// A program's text as a person would have written it for this one case: with its conditions decided, and
/// without the functions, macros and buffers that it does not use.
[[nodiscard]] std::string plain_text(const std::string& program);

}  // namespace mipfold
