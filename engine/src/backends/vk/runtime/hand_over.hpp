#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "backends/gl/texture.hpp"
#include "backends/vk/runtime/queue.hpp"
#include "interop/transport_kind.hpp"
#include "interop/vulkan_memory.hpp"

/// How textures reach Vulkan from GL, and how the results come back.
namespace mipfold::vk {

/// A Vulkan image, and its way to GL.
class LinkedImage {
 public:
  /// Without a transport it has no way to GL.
  LinkedImage(Queue& queue, std::optional<TransportKind> transport, Size size, Format format,
              VkFormat vulkan_format);

  [[nodiscard]] const Texture& texture() const { return texture_; }
  [[nodiscard]] Format format() const { return format_; }
  /// GL's texture in the same memory, in the storage format. Only external memory has one.
  [[nodiscard]] gl::Region shared() const { return {view_.name(), texture_.size()}; }
  /// Only a host copy has one.
  [[nodiscard]] const Buffer& staging() const { return staging_.value(); }

 private:
  void share_with_gl(Queue& queue, VkFormat vulkan_format);

  Texture texture_;
  Format format_;
  std::optional<Buffer> staging_;
  std::unique_ptr<platform::SharedHandle> exported_;
  interop::ImportedTexture imported_;
  gl::TextureName view_;
};

/// Passes a source and its results between the APIs. GL holds them except between acquire() and release().
class HandOver {
 public:
  /// An image and the GL texture that stands for it. With external memory, that is its shared().
  struct Link {
    const LinkedImage* image;
    gl::Region region;
  };

  /// The images must outlive it.
  HandOver(Queue& queue, TransportKind transport, Link source, std::vector<Link> results);

  /// Waits for GL's work so far.
  void acquire();
  /// Waits for Vulkan's work so far.
  void release();

 private:
  enum class Owner { vulkan, gl };
  void record_change_to(VkCommandBuffer commands, Owner owner) const;

  Queue& queue_;
  TransportKind transport_;
  Link source_;
  std::vector<Link> results_;
  Commands acquire_;
  Commands release_;
};

/// Throws ErrorCode::unavailable, with the reason, unless the drivers claim that they can share memory.
void check_can_share(const Instance& instance, const DeviceEntry& device, const Hardware& gl);

}  // namespace mipfold::vk
