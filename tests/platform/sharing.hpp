#pragma once

#include <CL/cl.h>
#include <vulkan/vulkan_core.h>

#include <map>
#include <memory>
#include <string_view>

/// The part of the stand-in that differs between systems. It states the specifications' rules again, apart
/// from the engine.
namespace mipfold::testing {

/// Records a breach with the stand-in, unless the rule holds.
void require(bool holds, const char* breach);

[[nodiscard]] bool is_standing_in();
void import_gl_semaphore(unsigned name, VkSemaphore semaphore);

/// The OpenCL or Vulkan loader's own function, where the stand-in defines one of the same name.
[[nodiscard]] void* real_function(const char* name);
#define REAL(name) reinterpret_cast<decltype(&(name))>(real_function(#name))

using VulkanFunctions = std::map<std::string_view, PFN_vkVoidFunction>;
/// One entry of those. The inner cast checks the function's type.
#define IMITATION(name, function) \
  { #name, reinterpret_cast < PFN_vkVoidFunction>(static_cast <PFN_##name>(function)) }
/// The Vulkan functions that the stand-in replaces only on this system.
[[nodiscard]] VulkanFunctions system_imitations();

/// While the result lives, GL accepts this system's handles, checks them, and imports nothing.
[[nodiscard]] std::shared_ptr<void> watch_gl_imports();
/// Does what an import into OpenCL does with a handle. Returns whether it was open and of the right kind.
[[nodiscard]] bool take_opencl_handle(cl_mem_properties kind, cl_mem_properties handle);
/// The same for a semaphore's handle. Returns the semaphore.
[[nodiscard]] VkSemaphore take_opencl_semaphore(cl_properties kind, cl_properties handle);
/// What cl_khr_gl_sharing must be told of the current context.
[[nodiscard]] std::map<cl_context_properties, cl_context_properties> current_gl_properties();

extern const std::string_view vulkan_memory_extension;
extern const std::string_view vulkan_semaphore_extension;
extern const VkExternalSemaphoreHandleTypeFlags vulkan_semaphore_type;
extern const VkExternalMemoryHandleTypeFlags vulkan_handle_type;
/// False where the stand-in makes the memory's handles too.
extern const bool can_vulkan_export;

}  // namespace mipfold::testing
