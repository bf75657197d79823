#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gl/context.hpp"

namespace mipfold::platform {

/// A way to open each EGL device, GPUs first. Each throws ErrorCode::unavailable below OpenGL 4.5.
[[nodiscard]] std::vector<std::function<std::unique_ptr<Context>()>> egl_openers(Context::Checking checking);

/// A context that needs no display, on a GPU if there is one. Throws ErrorCode::unavailable.
[[nodiscard]] std::unique_ptr<Context> open_egl_context(Context::Checking checking);

}  // namespace mipfold::platform
