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
template <class VulkanType>
struct HandleKind {
  const char* vulkan_extension;
  VulkanType vulkan_type;
  const char* gl_extension;
  cl_properties opencl_property;
};
extern const HandleKind<VkExternalMemoryHandleTypeFlagBits> handle_kind;
extern const HandleKind<VkExternalSemaphoreHandleTypeFlagBits> semaphore_kind;

/// Memory or a semaphore that other APIs can import.
class SharedHandle {
 public:
  using Importer = std::function<void(std::uint64_t handle)>;

  virtual ~SharedHandle() = default;
  /// `importer` must throw if the import fails, because that decides who closes the handle.
  virtual void import_with(const Importer& importer) const = 0;
};

/// The object must have been made for export as `handle_kind` or `semaphore_kind`, and must outlive the
/// result.
[[nodiscard]] std::unique_ptr<SharedHandle> share_memory(VkDevice device, VkDeviceMemory memory);
[[nodiscard]] std::unique_ptr<SharedHandle> share_semaphore(VkDevice device, VkSemaphore semaphore);

void import_memory_into_gl(const SharedHandle& shared, GLuint memory_object, std::uint64_t bytes);
void import_semaphore_into_gl(const SharedHandle& shared, GLuint semaphore);

}  // namespace mipfold::platform
