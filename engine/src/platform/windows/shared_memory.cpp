#include "platform/shared_memory.hpp"

#include <CL/cl_ext.h>

#include "backends/gl/errors.hpp"
#include "core/fail.hpp"
#include "platform/windows/win32.hpp"
// It needs windows.h first.
#include <vulkan/vulkan_win32.h>

namespace mipfold::platform {
namespace {

// Vulkan exports an NT handle only once for each object, and importers do not take it. So they share one, and
// it is closed here.
template <class Export, class Request>
Handle export_handle(VkDevice device, const char* call, const Request& request) {
  const auto get = reinterpret_cast<Export>(vkGetDeviceProcAddr(device, call));
  HANDLE handle = nullptr;
  if (const VkResult result = get(device, &request, &handle); result != VK_SUCCESS)
    fail(ErrorCode::unavailable, "{} failed (Vulkan error {})", call, static_cast<int>(result));
  return own(handle);
}

class HandleMemory final : public SharedMemory {
 public:
  HandleMemory(VkDevice device, VkDeviceMemory memory) {
    const VkMemoryGetWin32HandleInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_WIN32_HANDLE_INFO_KHR, nullptr,
                                                memory, handle_kind.vulkan_type};
    handle_ = export_handle<PFN_vkGetMemoryWin32HandleKHR>(device, "vkGetMemoryWin32HandleKHR", request);
  }

  void import_into_gl(GLuint memory_object, std::uint64_t bytes) const override {
    if (glImportMemoryWin32HandleEXT == nullptr)
      fail(ErrorCode::unavailable, "OpenGL has no glImportMemoryWin32HandleEXT");
    glImportMemoryWin32HandleEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, handle_.get());
    gl::check_errors("importing memory");
  }

  void import_with(const std::function<void(std::uint64_t)>& importer) const override {
    importer(reinterpret_cast<std::uintptr_t>(handle_.get()));
  }

 private:
  Handle handle_ = own(nullptr);
};

class HandleSemaphore final : public SharedSemaphore {
 public:
  HandleSemaphore(VkDevice device, VkSemaphore semaphore) {
    const VkSemaphoreGetWin32HandleInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_WIN32_HANDLE_INFO_KHR,
                                                   nullptr, semaphore, semaphore_kind.vulkan_type};
    handle_ =
        export_handle<PFN_vkGetSemaphoreWin32HandleKHR>(device, "vkGetSemaphoreWin32HandleKHR", request);
  }

  void import_into_gl(GLuint semaphore) const override {
    if (glImportSemaphoreWin32HandleEXT == nullptr)
      fail(ErrorCode::unavailable, "OpenGL has no glImportSemaphoreWin32HandleEXT");
    glImportSemaphoreWin32HandleEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, handle_.get());
    gl::check_errors("importing a semaphore");
  }

  void import_with(const std::function<void(std::uint64_t)>& importer) const override {
    importer(reinterpret_cast<std::uintptr_t>(handle_.get()));
  }

 private:
  Handle handle_ = own(nullptr);
};

}  // namespace

const HandleKind handle_kind{VK_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME,
                             VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT, "GL_EXT_memory_object_win32",
                             CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR};

std::unique_ptr<SharedMemory> share_memory(VkDevice device, VkDeviceMemory memory) {
  return std::make_unique<HandleMemory>(device, memory);
}

const SemaphoreKind semaphore_kind{VK_KHR_EXTERNAL_SEMAPHORE_WIN32_EXTENSION_NAME,
                                   VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT,
                                   "GL_EXT_semaphore_win32", CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR};

std::unique_ptr<SharedSemaphore> share_semaphore(VkDevice device, VkSemaphore semaphore) {
  return std::make_unique<HandleSemaphore>(device, semaphore);
}

}  // namespace mipfold::platform
