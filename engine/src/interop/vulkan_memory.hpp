#pragma once

#include <memory>

#include "backends/gl/objects.hpp"
#include "backends/vk/runtime/queue.hpp"
#include "core/hardware.hpp"
#include "platform/shared_memory.hpp"

/// GL and OpenCL can only import memory and semaphores, so Vulkan makes them.
namespace mipfold::interop {

/// A dedicated allocation that holds one optimally tiled image.
struct ExportedImage {
  vk::Texture texture;
  std::unique_ptr<platform::SharedHandle> memory;
};

/// A GL texture in the memory of a Vulkan texture.
struct ImportedTexture {
  gl::Memory memory;
  gl::TextureName name;
};

/// `format` must match the Vulkan texture's.
[[nodiscard]] ImportedTexture import_into_gl(const vk::Texture& texture, const platform::SharedHandle& memory,
                                             GLenum format);

struct ExportedSemaphore {
  vk::Owned<VkSemaphore> semaphore;
  std::unique_ptr<platform::SharedHandle> shared;
};

/// It must outlive what it makes.
class Exporter {
 public:
  /// Throws ErrorCode::unavailable if Vulkan has no such device.
  explicit Exporter(const Uuid& device);

  [[nodiscard]] ExportedImage allocate(Size size, Format format) const;
  /// A binary one. Throws ErrorCode::unavailable if Vulkan exports none.
  [[nodiscard]] ExportedSemaphore make_semaphore() const;

 private:
  vk::Instance instance_;
  vk::DeviceEntry gpu_;
  bool has_semaphores_;
  vk::Queue queue_;  // Only for its device.
};

}  // namespace mipfold::interop
