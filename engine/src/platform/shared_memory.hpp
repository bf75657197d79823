#pragma once

#include <CL/cl.h>
#include <glad/gl.h>
#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>

/// Passes Vulkan's memory and semaphores to GL and OpenCL: as a file descriptor on Linux, and as an NT handle
/// on Windows.
namespace mipfold::platform {

/// What each API calls that kind of handle.
struct HandleKind {
  const char* vulkan_extension;
  VkExternalMemoryHandleTypeFlagBits vulkan_type;
  const char* gl_extension;
  cl_mem_properties opencl_property;
};
extern const HandleKind handle_kind;

class SharedMemory {
 public:
  virtual ~SharedMemory() = default;

  virtual void import_into_gl(GLuint memory_object, std::uint64_t bytes) const = 0;
  /// Calls `importer` with a handle. It must throw if the import fails, because that decides who closes the
  /// handle.
  virtual void import_with(const std::function<void(std::uint64_t)>& importer) const = 0;
};

/// The memory must have been allocated for export as `handle_kind`, and must outlive the result.
[[nodiscard]] std::unique_ptr<SharedMemory> share_memory(VkDevice device, VkDeviceMemory memory);

/// The same for semaphores.
struct SemaphoreKind {
  const char* vulkan_extension;
  VkExternalSemaphoreHandleTypeFlagBits vulkan_type;
  const char* gl_extension;
  cl_properties opencl_property;
};
extern const SemaphoreKind semaphore_kind;

class SharedSemaphore {
 public:
  virtual ~SharedSemaphore() = default;

  virtual void import_into_gl(GLuint semaphore) const = 0;
  virtual void import_with(const std::function<void(std::uint64_t)>& importer) const = 0;
};

[[nodiscard]] std::unique_ptr<SharedSemaphore> share_semaphore(VkDevice device, VkSemaphore semaphore);

}  // namespace mipfold::platform
