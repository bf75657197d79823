#include "interop/vulkan_memory.hpp"

#include <utility>
#include <vector>

#include "backends/gl/errors.hpp"
#include "backends/vk/formats.hpp"
#include "core/fail.hpp"

namespace mipfold::interop {
namespace {

vk::DeviceEntry find_gpu(const vk::Instance& instance, const Uuid& wanted) {
  for (const vk::DeviceEntry& entry : instance.devices())
    if (entry.hardware.uuid == wanted) return entry;
  fail(ErrorCode::unavailable, "Vulkan, which must allocate the memory, does not see OpenGL's device");
}

std::vector<const char*> export_extensions(bool has_semaphores) {
  std::vector extensions{platform::handle_kind.vulkan_extension};
  if (has_semaphores) extensions.push_back(platform::semaphore_kind.vulkan_extension);
  return extensions;
}

}  // namespace

ImportedTexture import_into_gl(const vk::Texture& texture, const platform::SharedHandle& memory,
                               GLenum format) {
  ImportedTexture imported{gl::create<gl::Memory>(glCreateMemoryObjectsEXT),
                           gl::create<gl::TextureName>(glCreateTextures, GLenum{GL_TEXTURE_2D})};
  const GLint yes = GL_TRUE;
  glMemoryObjectParameterivEXT(imported.memory.name(), GL_DEDICATED_MEMORY_OBJECT_EXT, &yes);
  platform::import_memory_into_gl(memory, imported.memory.name(), texture.memory_bytes());
  glTextureStorageMem2DEXT(imported.name.name(), 1, format, texture.size().width, texture.size().height,
                           imported.memory.name(), 0);
  gl::check_errors("making a texture in Vulkan's memory");
  return imported;
}

Exporter::Exporter(const Uuid& device)
    : gpu_(find_gpu(instance_, device)),
      has_semaphores_(instance_.has_extension(gpu_, platform::semaphore_kind.vulkan_extension)),
      queue_(instance_, gpu_, export_extensions(has_semaphores_)) {}

ExportedImage Exporter::allocate(Size size, Format format) const {
  // OpenCL cannot be told an image's flags, and they may change its layout in memory.
  constexpr VkImageCreateFlags no_flags = 0;
  const vk::Device& device = queue_.device();
  vk::Texture texture(device, size, vk::storage_format(format), platform::handle_kind.vulkan_type, no_flags);
  auto memory = platform::share_memory(device.handle(), texture.memory());
  return {std::move(texture), std::move(memory)};
}

ExportedSemaphore Exporter::make_semaphore() const {
  if (!has_semaphores_)
    fail(ErrorCode::unavailable, "Vulkan has no {}", platform::semaphore_kind.vulkan_extension);
  const VkExportSemaphoreCreateInfo exported{VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, nullptr,
                                             platform::semaphore_kind.vulkan_type};
  const VkSemaphoreCreateInfo info{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exported};
  const vk::Device& device = queue_.device();
  auto semaphore = device.create(vkCreateSemaphore, vkDestroySemaphore, info, "creating a semaphore");
  auto shared = platform::share_semaphore(device.handle(), semaphore.get());
  return {std::move(semaphore), std::move(shared)};
}

}  // namespace mipfold::interop
