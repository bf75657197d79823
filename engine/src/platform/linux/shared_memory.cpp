#include "platform/shared_memory.hpp"

#include <CL/cl_ext.h>

#include "backends/gl/errors.hpp"
#include "core/fail.hpp"
#include "platform/linux/descriptor.hpp"

namespace mipfold::platform {
namespace {

// An import takes the descriptor, so each gets a new one.
template <class Export, class Request>
class SharedDescriptor final : public SharedHandle {
 public:
  SharedDescriptor(VkDevice device, const char* call, const Request& request)
      : device_(device), call_(call), request_(request) {}

  void import_with(const Importer& importer) const override {
    const auto get = reinterpret_cast<Export>(vkGetDeviceProcAddr(device_, call_));
    int number = -1;
    if (const VkResult result = get(device_, &request_, &number); result != VK_SUCCESS)
      fail(ErrorCode::unavailable, "{} failed (Vulkan error {})", call_, static_cast<int>(result));
    Descriptor descriptor(number);
    importer(number);
    descriptor.release();
  }

 private:
  VkDevice device_;
  const char* call_;
  Request request_;
};

template <class Export, class Request>
std::unique_ptr<SharedHandle> share(VkDevice device, const char* call, const Request& request) {
  return std::make_unique<SharedDescriptor<Export, Request>>(device, call, request);
}

}  // namespace

const HandleKind<VkExternalMemoryHandleTypeFlagBits> handle_kind{
    VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    "GL_EXT_memory_object_fd", CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR};
const HandleKind<VkExternalSemaphoreHandleTypeFlagBits> semaphore_kind{
    VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    "GL_EXT_semaphore_fd", CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR};

std::unique_ptr<SharedHandle> share_memory(VkDevice device, VkDeviceMemory memory) {
  const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory,
                                     handle_kind.vulkan_type};
  return share<PFN_vkGetMemoryFdKHR>(device, "vkGetMemoryFdKHR", request);
}

std::unique_ptr<SharedHandle> share_semaphore(VkDevice device, VkSemaphore semaphore) {
  const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore,
                                        semaphore_kind.vulkan_type};
  return share<PFN_vkGetSemaphoreFdKHR>(device, "vkGetSemaphoreFdKHR", request);
}

void import_memory_into_gl(const SharedHandle& shared, GLuint memory_object, std::uint64_t bytes) {
  if (glImportMemoryFdEXT == nullptr) fail(ErrorCode::unavailable, "OpenGL has no glImportMemoryFdEXT");
  shared.import_with([&](std::uint64_t descriptor) {
    glImportMemoryFdEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(descriptor));
    gl::check_errors("importing memory");
  });
}

void import_semaphore_into_gl(const SharedHandle& shared, GLuint semaphore) {
  if (glImportSemaphoreFdEXT == nullptr) fail(ErrorCode::unavailable, "OpenGL has no glImportSemaphoreFdEXT");
  shared.import_with([&](std::uint64_t descriptor) {
    glImportSemaphoreFdEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(descriptor));
    gl::check_errors("importing a semaphore");
  });
}

}  // namespace mipfold::platform
