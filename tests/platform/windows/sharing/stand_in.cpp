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

void describe_gpu(VkPhysicalDevice gpu, VkPhysicalDeviceProperties2* properties) {
  REAL(vkGetPhysicalDeviceProperties2)(gpu, properties);
  for (void* part = properties; part != nullptr; part = static_cast<VkBaseOutStructure*>(part)->pNext)
    if (static_cast<VkBaseOutStructure*>(part)->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES)
      std::ranges::fill(static_cast<VkPhysicalDeviceIDProperties*>(part)->deviceUUID, uuid_byte);
}

VkResult describe_image_format(VkPhysicalDevice /*gpu*/, const VkPhysicalDeviceImageFormatInfo2* /*question*/,
                               VkImageFormatProperties2* answer) {
  auto* external = static_cast<VkExternalImageFormatProperties*>(answer->pNext);
  external->externalMemoryProperties.externalMemoryFeatures = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT;
  return VK_SUCCESS;
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info,
                         const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  auto dedicated = *static_cast<const VkMemoryDedicatedAllocateInfo*>(info->pNext);
  const auto* to_export = static_cast<const VkExportMemoryAllocateInfo*>(dedicated.pNext);
  require(to_export->handleTypes == vulkan_handle_type, "memory is not allocated for this system's handles");
  dedicated.pNext = nullptr;
  VkMemoryAllocateInfo plain = *info;
  plain.pNext = &dedicated;
  return REAL(vkAllocateMemory)(device, &plain, allocator, memory);
}

void free_memory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* allocator) {
  const auto found = exported.extract(memory);
  require(!found || !is_open(found.mapped()), "a handle was left open");
  REAL(vkFreeMemory)(device, memory, allocator);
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

VulkanFunctions system_imitations() {
  return {IMITATION(vkGetMemoryWin32HandleKHR, export_handle),
          IMITATION(vkGetSemaphoreWin32HandleKHR, export_semaphore),
          IMITATION(vkGetPhysicalDeviceProperties2, describe_gpu),
          IMITATION(vkGetPhysicalDeviceImageFormatProperties2, describe_image_format),
          IMITATION(vkAllocateMemory, allocate_memory),
          IMITATION(vkFreeMemory, free_memory)};
}

std::map<cl_context_properties, cl_context_properties> current_gl_properties() {
  return {{CL_GL_CONTEXT_KHR, reinterpret_cast<cl_context_properties>(wglGetCurrentContext())},
          {CL_WGL_HDC_KHR, reinterpret_cast<cl_context_properties>(wglGetCurrentDC())}};
}

}  // namespace mipfold::testing
