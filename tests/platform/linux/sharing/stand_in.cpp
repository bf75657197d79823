#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "backends/cl/device.hpp"
#include "backends/gl/texture.hpp"
#include "platform/sharing.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

// Without their headers, whose macros break GoogleTest.
cl_context_properties ask_window_system(const char* getter) {
  return reinterpret_cast<cl_context_properties (*)()>(dlsym(RTLD_DEFAULT, getter))();
}

std::map<int, VkSemaphore> exported_semaphores;

VkResult export_semaphore(VkDevice /*device*/, const VkSemaphoreGetFdInfoKHR* request, int* descriptor) {
  require(request->handleType == vulkan_semaphore_type, "another kind of handle was asked for");
  *descriptor = open("/dev/null", O_RDONLY);
  exported_semaphores[*descriptor] = request->semaphore;
  return VK_SUCCESS;
}

VkSemaphore take_semaphore(bool is_right_kind, int descriptor) {
  const auto found = exported_semaphores.extract(descriptor);
  require(is_right_kind && found && close(descriptor) == 0, "a semaphore's handle is not open");
  return found ? found.mapped() : nullptr;
}

// An import takes the descriptor.
struct GlImports {
  Replaced<glGetStringi> extensions{[](GLenum name, GLuint index) {
    const bool is_replaced = name == GL_EXTENSIONS && index == 0;
    return is_replaced ? reinterpret_cast<const GLubyte*>("GL_EXT_semaphore_fd")
                       : Replaced<glGetStringi>::real(name, index);
  }};
  Replaced<glImportMemoryFdEXT> memory{[](GLuint, GLuint64, GLenum kind, GLint descriptor) {
    require(kind == GL_HANDLE_TYPE_OPAQUE_FD_EXT && close(descriptor) == 0,
            "GL was given a handle that is not open");
  }};
  Replaced<glImportSemaphoreFdEXT> semaphore{[](GLuint name, GLenum kind, GLint descriptor) {
    import_gl_semaphore(name, take_semaphore(kind == GL_HANDLE_TYPE_OPAQUE_FD_EXT, descriptor));
  }};
};

}  // namespace

const std::string_view vulkan_memory_extension = "VK_KHR_external_memory_fd";
const std::string_view vulkan_semaphore_extension = "VK_KHR_external_semaphore_fd";
const VkExternalSemaphoreHandleTypeFlags vulkan_semaphore_type =
    VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT;
const VkExternalMemoryHandleTypeFlags vulkan_handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
const bool can_vulkan_export = true;

void* real_function(const char* name) { return dlsym(RTLD_NEXT, name); }

std::shared_ptr<void> watch_gl_imports() { return std::make_shared<GlImports>(); }

VkSemaphore take_opencl_semaphore(cl_properties kind, cl_properties handle) {
  return take_semaphore(kind == CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, static_cast<int>(handle));
}

VulkanFunctions system_imitations() { return {IMITATION(vkGetSemaphoreFdKHR, export_semaphore)}; }

bool take_opencl_handle(cl_mem_properties kind, cl_mem_properties handle) {
  return kind == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR && close(static_cast<int>(handle)) == 0;
}

std::map<cl_context_properties, cl_context_properties> current_gl_properties() {
  if (const auto context = ask_window_system("eglGetCurrentContext"); context != 0)
    return {{CL_GL_CONTEXT_KHR, context}, {CL_EGL_DISPLAY_KHR, ask_window_system("eglGetCurrentDisplay")}};
  return {{CL_GL_CONTEXT_KHR, ask_window_system("glXGetCurrentContext")},
          {CL_GLX_DISPLAY_KHR, ask_window_system("glXGetCurrentDisplay")}};
}

}  // namespace mipfold::testing
