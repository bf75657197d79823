#include "backends/vk/runtime/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "backends/vk/barriers.hpp"
#include "core/format.hpp"
#include "core/texels.hpp"

namespace mipfold::vk {
namespace {

VkBufferImageCopy whole(const Region& region, Size size) {
  return {
      .imageSubresource = region.layers(),
      .imageExtent = {static_cast<std::uint32_t>(size.width), static_cast<std::uint32_t>(size.height), 1}};
}

// Waiting for the queue does not by itself let the host see what it wrote.
void record_host_barrier(const Device& device, VkCommandBuffer commands) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
  device.vk().CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                                 &memory, 0, nullptr, 0, nullptr);
}

void upload_from(Queue& queue, const Buffer& staging, const Region& region, Size size) {
  queue.run_once(
      [&](VkCommandBuffer commands) { record_upload(queue.device(), commands, staging, region, size); });
}

}  // namespace

Buffer staging_buffer(const Device& device, Size size, Format format) {
  return {device, area(size) * texel_bytes(device_format(format)), Buffer::Place::host};
}

void record_upload(const Device& device, VkCommandBuffer commands, const Buffer& from, const Region& to,
                   Size size) {
  const VkBufferImageCopy copy = whole(to, size);
  constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  record_layout_change(device, commands, to, VK_IMAGE_LAYOUT_GENERAL, written);
  device.vk().CmdCopyBufferToImage(commands, from.handle(), to.image, written, 1, &copy);
  record_layout_change(device, commands, to, written, VK_IMAGE_LAYOUT_GENERAL);
}

void record_download(const Device& device, VkCommandBuffer commands, const Region& from, Size size,
                     const Buffer& to) {
  const VkBufferImageCopy copy = whole(from, size);
  constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  record_layout_change(device, commands, from, VK_IMAGE_LAYOUT_GENERAL, read);
  device.vk().CmdCopyImageToBuffer(commands, from.image, read, to.handle(), 1, &copy);
  record_layout_change(device, commands, from, read, VK_IMAGE_LAYOUT_GENERAL);
  record_host_barrier(device, commands);
}

void make_general(Queue& queue, const Region& region) {
  queue.run_once([&](VkCommandBuffer commands) {
    record_layout_change(queue.device(), commands, region, VK_IMAGE_LAYOUT_UNDEFINED,
                         VK_IMAGE_LAYOUT_GENERAL);
  });
}

void upload(Queue& queue, const Region& region, const Image& image) {
  const Format format = device_format(image.format());
  if (format != image.format())
    return upload(queue, region, convert(image.view(), format, Conversion::keep_numbers));
  const Buffer staging = staging_buffer(queue.device(), image.size(), format);
  std::ranges::copy(image.bytes(), staging.bytes().begin());
  upload_from(queue, staging, region, image.size());
}

void fill(Queue& queue, const Texture& texture, Format format, std::byte value) {
  const Buffer staging = staging_buffer(queue.device(), texture.size(), format);
  std::ranges::fill(staging.bytes(), value);
  upload_from(queue, staging, texture.region(), texture.size());
}

Image download(Queue& queue, const Region& region, Size size, Format format) {
  const Buffer staging = staging_buffer(queue.device(), size, format);
  queue.run_once(
      [&](VkCommandBuffer commands) { record_download(queue.device(), commands, region, size, staging); });
  return convert({size, device_format(format), staging.bytes().data()}, format, Conversion::keep_numbers);
}

std::vector<std::uint32_t> download(Queue& queue, const VkDescriptorBufferInfo& range) {
  const Buffer staging(queue.device(), range.range, Buffer::Place::host);
  queue.run_once([&](VkCommandBuffer commands) {
    const VkBufferCopy copy{range.offset, 0, range.range};
    queue.device().vk().CmdCopyBuffer(commands, range.buffer, staging.handle(), 1, &copy);
    record_host_barrier(queue.device(), commands);
  });
  std::vector<std::uint32_t> words(range.range / sizeof(std::uint32_t));
  std::memcpy(words.data(), staging.bytes().data(), staging.bytes().size());
  return words;
}

}  // namespace mipfold::vk
