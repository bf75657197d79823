#include "backends/vk/runtime/hand_over.hpp"

#include <array>

#include "backends/gl/device.hpp"
#include "backends/vk/barriers.hpp"
#include "backends/vk/runtime/transfers.hpp"
#include "core/fail.hpp"
#include "core/format.hpp"

namespace mipfold::vk {
namespace {

VkImageMemoryBarrier owner_change(const Texture& texture, std::uint32_t from, std::uint32_t to) {
  const Region region = texture.region();
  VkImageMemoryBarrier barrier =
      layout_change(region.image, region.range(), VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL);
  barrier.srcQueueFamilyIndex = from;
  barrier.dstQueueFamilyIndex = to;
  return barrier;
}

}  // namespace

LinkedImage::LinkedImage(Queue& queue, std::optional<TransportKind> transport, Size size, Format format,
                         VkFormat vulkan_format)
    : texture_(queue.device(), size, vulkan_format,
               transport == TransportKind::external_memory ? platform::handle_kind.vulkan_type
                                                           : VkExternalMemoryHandleTypeFlagBits{}),
      format_(format) {
  make_general(queue, texture_.region());
  if (transport == TransportKind::host_copy) staging_ = staging_buffer(queue.device(), size, format);
  if (transport == TransportKind::external_memory) share_with_gl(queue, vulkan_format);
}

void LinkedImage::share_with_gl(Queue& queue, VkFormat vulkan_format) {
  const std::array to_gl{owner_change(texture_, queue.family(), VK_QUEUE_FAMILY_EXTERNAL)};
  queue.run_once([&](VkCommandBuffer commands) { record_full_barrier(queue.device(), commands, to_gl); });
  exported_ = platform::share_memory(queue.device().handle(), texture_.memory());
  const GLenum plain = gl::storage_format(format_);
  imported_ = interop::import_into_gl(texture_, *exported_,
                                      vulkan_format == VK_FORMAT_R8G8B8A8_SRGB ? GL_SRGB8_ALPHA8 : plain);
  view_ = gl::make_view({imported_.name.name(), texture_.size()}, plain);
}

HandOver::HandOver(Queue& queue, TransportKind transport, Link source, std::vector<Link> results)
    : queue_(queue),
      transport_(transport),
      source_(source),
      results_(std::move(results)),
      acquire_(queue.record([&](VkCommandBuffer commands) { record_change_to(commands, Owner::vulkan); })),
      release_(queue.record([&](VkCommandBuffer commands) { record_change_to(commands, Owner::gl); })) {}

void HandOver::record_change_to(VkCommandBuffer commands, Owner owner) const {
  const Device& device = queue_.device();
  const Texture& source = source_.image->texture();
  if (transport_ == TransportKind::external_memory) {
    const std::uint32_t from = owner == Owner::gl ? queue_.family() : VK_QUEUE_FAMILY_EXTERNAL;
    const std::uint32_t to = owner == Owner::gl ? VK_QUEUE_FAMILY_EXTERNAL : queue_.family();
    std::vector changes{owner_change(source, from, to)};
    for (const Link& result : results_) changes.push_back(owner_change(result.image->texture(), from, to));
    record_full_barrier(device, commands, changes);
  } else if (owner == Owner::vulkan) {
    record_upload(device, commands, source_.image->staging(), source.region(), source.size());
  } else {
    for (const auto& [image, region] : results_)
      record_download(device, commands, image->texture().region(), region.size, image->staging());
  }
}

void HandOver::acquire() {
  if (transport_ == TransportKind::host_copy)
    gl::download(source_.region, device_format(source_.image->format()), source_.image->staging().bytes());
  else
    glFinish();
  queue_.submit(acquire_);
}

void HandOver::release() {
  queue_.submit(release_);
  queue_.wait();
  if (transport_ != TransportKind::host_copy) return;
  for (const auto& [image, region] : results_)
    gl::upload(region, {region.size, device_format(image->format()), image->staging().bytes().data()});
}

void check_can_share(const Instance& instance, const DeviceEntry& device, const Hardware& gl) {
  if (!gl::has_extension(platform::handle_kind.gl_extension))
    fail(ErrorCode::unavailable, "OpenGL has no {}", platform::handle_kind.gl_extension);
  if (!instance.has_extension(device, platform::handle_kind.vulkan_extension))
    fail(ErrorCode::unavailable, "Vulkan has no {}", platform::handle_kind.vulkan_extension);
  if (device.hardware.uuid != gl.uuid)
    fail(ErrorCode::unavailable, "{} is not the device that OpenGL runs on", device.name());
}

}  // namespace mipfold::vk
