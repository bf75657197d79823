#pragma once

namespace mipfold::platform {

/// The window system's handle of this thread's GL context, or null.
[[nodiscard]] const void* current_context();

using GlFunction = void (*)();
[[nodiscard]] GlFunction find_gl_function(const char* name);

}  // namespace mipfold::platform
