#include "platform/shared_memory.hpp"

#include <CL/cl_ext.h>

#include <bit>

#include "backends/gl/errors.hpp"
#include "core/fail.hpp"
#include "platform/windows/win32.hpp"
// It needs windows.h first.
#include <vulkan/vulkan_win32.h>

namespace mipfold::platform {
namespace {

// Vulkan exports an NT handle only once for each object, and importers do not take it. So they share one, and
// it is closed here.
class SharedNtHandle final : public SharedHandle {
 public:
  explicit SharedNtHandle(HANDLE handle) : handle_(own(handle)) {}

  void import_with(const Importer& importer) const override {
    importer(reinterpret_cast<std::uintptr_t>(handle_.get()));
  }

 private:
  Handle handle_;
};

template <class Export, class Request>
std::unique_ptr<SharedHandle> share(VkDevice device, const char* call, const Request& request) {
  const auto get = reinterpret_cast<Export>(vkGetDeviceProcAddr(device, call));
  HANDLE handle = nullptr;
  if (const VkResult result = get(device, &request, &handle); result != VK_SUCCESS)
    fail(ErrorCode::unavailable, "{} failed (Vulkan error {})", call, static_cast<int>(result));
  return std::make_unique<SharedNtHandle>(handle);
}

}  // namespace

const HandleKind<VkExternalMemoryHandleTypeFlagBits> handle_kind{
    VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME, VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    "GL_EXT_memory_object_win32", CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR};
const HandleKind<VkExternalSemaphoreHandleTypeFlagBits> semaphore_kind{
    VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME, VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
    "GL_EXT_semaphore_win32", CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR};

std::unique_ptr<SharedHandle> share_memory(VkDevice device, VkDeviceMemory memory) {
  const VkMemoryGetWin32HandleInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, nullptr,
                                              memory, handle_kind.vulkan_type};
  return share<PFN_vkGetMemoryWin32HandleKHR>(device, "vkGetMemoryWin32HandleKHR", request);
}

std::unique_ptr<SharedHandle> share_semaphore(VkDevice device, VkSemaphore semaphore) {
  const VkSemaphoreGetWin32HandleInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                                 nullptr, semaphore, semaphore_kind.vulkan_type};
  return share<PFN_vkGetSemaphoreWin32HandleKHR>(device, "vkGetSemaphoreWin32HandleKHR", request);
}

void import_memory_into_gl(const SharedHandle& shared, GLuint memory_object, std::uint64_t bytes) {
  if (glImportMemoryWin32HandleEXT == nullptr)
    fail(ErrorCode::unavailable, "OpenGL has no glImportMemoryWin32HandleEXT");
  shared.import_with([&](std::uintptr_t handle) {
    glImportMemoryWin32HandleEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT,
                                 std::bit_cast<HANDLE>(handle));
    gl::check_errors("importing memory");
  });
}

void import_semaphore_into_gl(const SharedHandle& shared, GLuint semaphore) {
  if (glImportSemaphoreWin32HandleEXT == nullptr)
    fail(ErrorCode::unavailable, "OpenGL has no glImportSemaphoreWin32HandleEXT");
  shared.import_with([&](std::uintptr_t handle) {
    glImportSemaphoreWin32HandleEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT,
                                    std::bit_cast<HANDLE>(handle));
    gl::check_errors("importing a semaphore");
  });
}

}  // namespace mipfold::platform
