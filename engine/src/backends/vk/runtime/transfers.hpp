#pragma once

#include "backends/vk/runtime/queue.hpp"
#include "mipfold/image.hpp"

/// Copies between the host and images in the GENERAL layout. A buffer holds unpadded rows in the device's
/// format.
namespace mipfold::vk {

[[nodiscard]] Buffer staging_buffer(const Device& device, Size size, Format format);
void record_upload(const Device& device, VkCommandBuffer commands, const Buffer& from, const Region& to,
                   Size size);
void record_download(const Device& device, VkCommandBuffer commands, const Region& from, Size size,
                     const Buffer& to);

/// These wait for the queue.
void make_general(Queue& queue, const Region& region);
void upload(Queue& queue, const Region& region, const Image& image);
/// Sets every byte of every texel.
void fill(Queue& queue, const Texture& texture, Format format, std::byte value);
[[nodiscard]] Image download(Queue& queue, const Region& region, Size size, Format format);
[[nodiscard]] std::vector<std::uint32_t> download(Queue& queue, const VkDescriptorBufferInfo& range);

}  // namespace mipfold::vk
