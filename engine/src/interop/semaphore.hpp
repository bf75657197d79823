#pragma once

#include <CL/cl_ext.h>

#include <memory>
#include <vector>

#include "backends/cl/device.hpp"
#include "backends/gl/objects.hpp"
#include "interop/vulkan_memory.hpp"

namespace mipfold::interop {

/// Throws ErrorCode::unavailable if the device's platform lacks the function.
template <class Function>
[[nodiscard]] Function extension_function(const ocl::DeviceEntry& entry, const char* name,
                                          const char* extension) {
  void* found = clGetExtensionFunctionAddressForPlatform(ocl::platform_of(entry.device), name);
  if (found == nullptr) fail(ErrorCode::unavailable, "{} has no {}", entry.platform, extension);
  return reinterpret_cast<Function>(found);
}

/// A binary semaphore that GL and OpenCL have both imported. Signals and waits must take turns, and a signal
/// must be submitted before its wait. No call makes the host wait.
class Semaphore {
 public:
  /// `textures` are those whose memory it guards. Throws ErrorCode::unavailable if any of the three APIs has
  /// no such semaphores.
  Semaphore(const Exporter& exporter, const ocl::Device& device, std::vector<GLuint> textures);

  /// Both signals are submitted at once.
  void signal_in_gl() const;
  void signal_in_opencl() const;
  void wait_in_gl() const;
  void wait_in_opencl() const;

 private:
  void enqueue(clEnqueueWaitSemaphoresKHR_fn call, const char* name) const;

  const ocl::Device& device_;
  std::vector<GLuint> textures_;
  std::vector<GLenum> layouts_;
  clEnqueueWaitSemaphoresKHR_fn wait_;
  clEnqueueSignalSemaphoresKHR_fn signal_;
  ExportedSemaphore exported_;
  gl::Semaphore in_gl_;
  std::shared_ptr<std::remove_pointer_t<cl_semaphore_khr>> in_opencl_;
};

}  // namespace mipfold::interop
