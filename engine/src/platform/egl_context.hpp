#pragma once

#include <memory>

#include "runtime/context.hpp"

namespace mipfold::platform {

/// A context that needs no display, on a GPU if there is one. Throws ErrorCode::unavailable.
[[nodiscard]] std::unique_ptr<Context> open_egl_context(Context::Checking checking);

}  // namespace mipfold::platform
