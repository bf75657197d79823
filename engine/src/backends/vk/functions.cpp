#include "backends/vk/functions.hpp"

#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

template <class Function, class Find, class Owner>
void load(Function& function, Find find, Owner owner, const char* name) {
  function = reinterpret_cast<Function>(find(owner, name));
  if (function == nullptr) fail(ErrorCode::unavailable, "there is no {}; mipfold needs Vulkan 1.1", name);
}

}  // namespace

InstanceFunctions::InstanceFunctions(PFN_vkGetInstanceProcAddr find, VkInstance instance) {
#define MIPFOLD_VK_LOAD(name) load(name, find, instance, "vk" #name);
  MIPFOLD_VK_INSTANCE_FUNCTIONS(MIPFOLD_VK_LOAD)
#undef MIPFOLD_VK_LOAD
}

Functions::Functions(const InstanceFunctions& of_instance, VkDevice device) : InstanceFunctions(of_instance) {
#define MIPFOLD_VK_LOAD(name) load(name, GetDeviceProcAddr, device, "vk" #name);
  MIPFOLD_VK_DEVICE_FUNCTIONS(MIPFOLD_VK_LOAD)
#undef MIPFOLD_VK_LOAD
}

void check(VkResult result, std::string_view action) {
  if (result >= VK_SUCCESS) return;
  if (result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY)
    fail(ErrorCode::out_of_memory, "Vulkan ran out of memory while {}", action);
  if (result == VK_ERROR_DEVICE_LOST) fail(ErrorCode::device, "the Vulkan device was lost while {}", action);
  fail(ErrorCode::device, "Vulkan failed with error {} while {}", static_cast<int>(result), action);
}

}  // namespace mipfold::vk
