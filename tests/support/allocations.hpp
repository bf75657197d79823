#pragma once

#include <cstddef>

namespace mipfold::testing {

/// How often this thread has called operator new.
[[nodiscard]] std::size_t allocations();

}  // namespace mipfold::testing
