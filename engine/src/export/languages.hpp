#pragma once

#include <array>
#include <string>
#include <string_view>

#include "plan/plan.hpp"

namespace mipfold {

enum class Language { glsl, vulkan, hlsl, opencl };
constexpr std::array<std::string_view, 4> names_in(Language /*kind*/) {
  return {"glsl", "vulkan", "hlsl", "opencl"};
}

/// As GLSL's layout qualifier names it, such as "rgba8".
[[nodiscard]] std::string glsl_format(Format format);

/// The plain text of a compute pass or a kernel, with its arguments in one block. For HLSL it runs
/// glslangValidator and spirv-cross, and throws ErrorCode::unavailable without them.
[[nodiscard]] std::string program_in(Language language, const Plan& plan, const Pass& pass);

/// The lines of a comment that says where such a program finds its resources.
[[nodiscard]] std::string bindings_in(Language language);

}  // namespace mipfold
