// Wine has no external memory in GL or in Vulkan, so all of it is imitated here. An event stands in for each
// handle.
#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "backends/cl/device.hpp"
#include "backends/gl/texture.hpp"
#include "platform/sharing.hpp"
#include "platform/windows/win32.hpp"
#include "support/replaced.hpp"
// It needs windows.h first.
#include <vulkan/vulkan_win32.h>

namespace mipfold::testing {
namespace {

constexpr GLubyte uuid_byte = 7;
std::map<VkDeviceMemory, HANDLE> exported;
std::map<HANDLE, VkSemaphore> exported_semaphores;

bool is_open(HANDLE handle) {
  DWORD flags = 0;
  return GetHandleInformation(handle, &flags) != 0;
}

bool is_exported(HANDLE handle) {
  return is_open(handle) &&
         std::ranges::any_of(exported, [&](const auto& entry) { return entry.second == handle; });
}

VkResult VKAPI_CALL export_handle(VkDevice /*device*/, const VkMemoryGetWin32HandleInfoKHR* request,
                                  HANDLE* handle) {
  require(request->handleType == vulkan_handle_type, "another kind of handle was asked for");
  *handle = CreateEventW(nullptr, FALSE, FALSE, nullptr);
  require(exported.emplace(request->memory, *handle).second, "an NT handle was exported twice");
  return VK_SUCCESS;
}

VkResult VKAPI_CALL export_semaphore(VkDevice /*device*/, const VkSemaphoreGetWin32HandleInfoKHR* request,
                                     HANDLE* handle) {
  require(request->handleType == vulkan_semaphore_type, "another kind of handle was asked for");
  *handle = CreateEventW(nullptr, FALSE, FALSE, nullptr);
  exported_semaphores[*handle] = request->semaphore;
  return VK_SUCCESS;
}

VkSemaphore semaphore_of(bool is_right_kind, HANDLE handle) {
  require(is_right_kind && is_open(handle) && exported_semaphores.contains(handle),
          "a semaphore's handle is not open");
  return exported_semaphores[handle];
}

struct GlImports {
  Replaced<glGetStringi> extensions{[](GLenum name, GLuint index) {
    constexpr std::array added{"GL_EXT_memory_object_win32", "GL_EXT_semaphore_win32"};
    return name == GL_EXTENSIONS && index < added.size() ? reinterpret_cast<const GLubyte*>(added.at(index))
                                                         : Replaced<glGetStringi>::real(name, index);
  }};
  Replaced<glImportSemaphoreWin32HandleEXT> semaphore{[](GLuint name, GLenum kind, void* handle) {
    import_gl_semaphore(name, semaphore_of(kind == GL_HANDLE_TYPE_OPAQUE_WIN32_EXT, handle));
  }};
  Replaced<glGetUnsignedBytei_vEXT> uuid{
      [](GLenum, GLuint, GLubyte* bytes) { std::fill_n(bytes, GL_UUID_SIZE_EXT, uuid_byte); }};
  Replaced<glCreateMemoryObjectsEXT> create{[](GLsizei, GLuint* name) { *name = 1; }};
  Replaced<glDeleteMemoryObjectsEXT> destroy{[](GLsizei, const GLuint*) {}};
  Replaced<glMemoryObjectParameterivEXT> set{[](GLuint, GLenum, const GLint*) {}};
  Replaced<glImportMemoryWin32HandleEXT> take{[](GLuint, GLuint64, GLenum kind, void* handle) {
    require(kind == GL_HANDLE_TYPE_OPAQUE_WIN32_EXT && is_exported(handle),
            "GL was given a handle that is not open");
  }};
};

}  // namespace

const std::string_view vulkan_memory_extension = "VK_KHR_external_memory_win32";
const std::string_view vulkan_semaphore_extension = "VK_KHR_external_semaphore_win32";
const VkExternalSemaphoreHandleTypeFlags vulkan_semaphore_type =
    VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_BIT;
const VkExternalMemoryHandleTypeFlags vulkan_handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_WIN32_BIT;
const bool can_vulkan_export = false;

void* real_function(const char* name) {
  return reinterpret_cast<void*>(
      GetProcAddress(LoadLibraryA(name[0] == 'v' ? "vulkan-1.dll" : "OpenCL.dll"), name));
}

std::shared_ptr<void> watch_gl_imports() { return std::make_shared<GlImports>(); }

// An import does not take an NT handle.
bool take_opencl_handle(cl_mem_properties kind, cl_mem_properties handle) {
  return kind == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR && is_exported(std::bit_cast<HANDLE>(handle));
}

VkSemaphore take_opencl_semaphore(cl_properties kind, cl_properties handle) {
  return semaphore_of(kind == CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR, std::bit_cast<HANDLE>(handle));
}

PFN_vkVoidFunction imitated_export(std::string_view name) {
  if (name == "vkGetMemoryWin32HandleKHR") return reinterpret_cast<PFN_vkVoidFunction>(export_handle);
  return name == "vkGetSemaphoreWin32HandleKHR" ? reinterpret_cast<PFN_vkVoidFunction>(export_semaphore)
                                                : nullptr;
}

std::map<cl_context_properties, cl_context_properties> current_gl_properties() {
  return {{CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(wglGetCurrentContext())},
          {CL_WGL_HDC_KHR, reinterpret_cast<cl_context_properties>(wglGetCurrentDC())}};
}

extern "C" {

void vkGetPhysicalDeviceProperties2(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* properties) {
  if (!is_standing_in()) return REAL(vkGetPhysicalDeviceProperties2)(gpu, properties);
  std::ranges::fill(static_cast<VkPhysicalDeviceIDProperties*>(properties->pNext)->deviceUUID, uuid_byte);
}

VkResult vkAllocateMemory(VkDevice device, const VkMemoryAllocateInfo* info,
                          const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  if (!is_standing_in()) return REAL(vkAllocateMemory)(device, info, allocator, memory);
  const auto* to_export = static_cast<const VkExportMemoryAllocateInfo*>(info->pNext);
  require(to_export->handleTypes == vulkan_handle_type, "memory is not allocated for this system's handles");
  VkMemoryAllocateInfo plain = *info;
  plain.pNext = to_export->pNext;
  return REAL(vkAllocateMemory)(device, &plain, allocator, memory);
}

void vkFreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const auto found = exported.extract(memory);
  require(!found || !is_open(found.mapped()), "a handle was left open");
  REAL(vkFreeMemory)(device, memory, allocator);
}
}

}  // namespace mipfold::testing
