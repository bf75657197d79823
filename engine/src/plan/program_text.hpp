#pragma once

#include <string>
#include <string_view>

#include "plan/plan.hpp"

namespace mipfold {

/// A file under shaders/ or kernels/, as embedded by the build.
[[nodiscard]] std::string_view embedded_shader(std::string_view name);

/// The whole GLSL or OpenCL C of a launch. Equal texts are one program, so it is also the key of a cache.
[[nodiscard]] std::string program_text(const Plan& plan, const Pass& pass);

}  // namespace mipfold
