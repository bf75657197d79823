#include "platform/shared_memory.hpp"

#include <CL/cl_ext.h>

#include "backends/gl/errors.hpp"
#include "core/fail.hpp"
#include "platform/linux/descriptor.hpp"

namespace mipfold::platform {
namespace {

// An import takes the descriptor, so each gets a new one.
template <class Export, class Request>
void export_to(const std::function<void(std::uint64_t)>& importer, VkDevice device, const char* call,
               const Request& request) {
  const auto get = reinterpret_cast<Export>(vkGetDeviceProcAddr(device, call));
  int number = -1;
  if (const VkResult result = get(device, &request, &number); result != VK_SUCCESS)
    fail(ErrorCode::unavailable, "{} failed (Vulkan error {})", call, static_cast<int>(result));
  Descriptor descriptor(number);
  importer(number);
  descriptor.release();
}

class DescriptorMemory final : public SharedMemory {
 public:
  DescriptorMemory(VkDevice device, VkDeviceMemory memory) : device_(device), memory_(memory) {}

  void import_into_gl(GLuint memory_object, std::uint64_t bytes) const override {
    if (glImportMemoryFdEXT == nullptr) fail(ErrorCode::unavailable, "OpenGL has no glImportMemoryFdEXT");
    import_with([&](std::uint64_t descriptor) {
      glImportMemoryFdEXT(memory_object, bytes, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(descriptor));
      gl::check_errors("importing memory");
    });
  }

  void import_with(const std::function<void(std::uint64_t)>& importer) const override {
    const VkMemoryGetFdInfoKHR request{VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, nullptr, memory_,
                                       handle_kind.vulkan_type};
    export_to<PFN_vkGetMemoryFdKHR>(importer, device_, "vkGetMemoryFdKHR", request);
  }

 private:
  VkDevice device_;
  VkDeviceMemory memory_;
};

class DescriptorSemaphore final : public SharedSemaphore {
 public:
  DescriptorSemaphore(VkDevice device, VkSemaphore semaphore) : device_(device), semaphore_(semaphore) {}

  void import_into_gl(GLuint semaphore) const override {
    if (glImportSemaphoreFdEXT == nullptr)
      fail(ErrorCode::unavailable, "OpenGL has no glImportSemaphoreFdEXT");
    import_with([&](std::uint64_t descriptor) {
      glImportSemaphoreFdEXT(semaphore, GL_HANDLE_TYPE_OPAQUE_FD_EXT, static_cast<GLint>(descriptor));
      gl::check_errors("importing a semaphore");
    });
  }

  void import_with(const std::function<void(std::uint64_t)>& importer) const override {
    const VkSemaphoreGetFdInfoKHR request{VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, nullptr, semaphore_,
                                          semaphore_kind.vulkan_type};
    export_to<PFN_vkGetSemaphoreFdKHR>(importer, device_, "vkGetSemaphoreFdKHR", request);
  }

 private:
  VkDevice device_;
  VkSemaphore semaphore_;
};

}  // namespace

const HandleKind handle_kind{VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                             VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT, "GL_EXT_memory_object_fd",
                             CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR};

std::unique_ptr<SharedMemory> share_memory(VkDevice device, VkDeviceMemory memory) {
  return std::make_unique<DescriptorMemory>(device, memory);
}

const SemaphoreKind semaphore_kind{VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME,
                                   VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT, "GL_EXT_semaphore_fd",
                                   CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR};

std::unique_ptr<SharedSemaphore> share_semaphore(VkDevice device, VkSemaphore semaphore) {
  return std::make_unique<DescriptorSemaphore>(device, semaphore);
}

}  // namespace mipfold::platform
