#include <algorithm>

#include "runtime/backend.hpp"

namespace mipfold {

std::span<const ApiInfo> apis() {
  using enum ShaderKind;
  static const std::vector<ApiInfo> table{
      {Api::gl, "gl", "OpenGL", "passes", "launch and wait", {compute, fragment}, open_gl_backend},
      {Api::cl, "cl", "OpenCL", "kernel", "hand-over", {opencl}, open_cl_backend},
      {Api::cpu, "cpu", "CPU", "passes", "copies", {}, open_cpu_backend},
      {Api::vk, "vk", "Vulkan", "passes", "hand-over", {vulkan}, open_vk_backend},
  };
  return table;
}

const ApiInfo& info_of(Api api) { return *std::ranges::find(apis(), api, &ApiInfo::api); }

}  // namespace mipfold
