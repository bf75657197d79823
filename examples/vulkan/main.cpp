// Uploads an sRGB texture, makes its mip levels in the same command buffer, and checks each against the CPU.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <mipfold/reduce.hpp>
#include <mipfold/vulkan.hpp>
#include <random>
#include <vector>

#include "app.hpp"

namespace {

constexpr mipfold::Size size{1920, 1080};
constexpr std::uint32_t levels = 11;

VkBufferImageCopy whole_level(std::uint32_t level) {
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, 1},
          .imageExtent = {std::max(1U, std::uint32_t{size.width} >> level),
                          std::max(1U, std::uint32_t{size.height} >> level), 1}};
}

void record_upload(VkCommandBuffer commands, const App::Buffer& pixels, VkImage image) {
  const VkImageMemoryBarrier writable{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                      .newLayout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                       nullptr, 0, nullptr, 1, &writable);
  const VkBufferImageCopy copy = whole_level(0);
  vkCmdCopyBufferToImage(commands, pixels.handle, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
}

int largest_difference(std::span<const std::byte> a, std::span<const std::byte> b) {
  int largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::max(largest, std::abs(std::to_integer<int>(a[i]) - std::to_integer<int>(b[i])));
  return largest;
}

int run() {
  App app;
  const App::Buffer pixels = app.make_buffer(std::size_t{4} * size.width * size.height);
  std::ranges::generate(pixels.bytes,
                        [random = std::minstd_rand()]() mutable { return std::byte(random() >> 8); });
  const std::vector<mipfold::Image> expected =
      mipfold::reduce({size, {}, pixels.bytes.data()}, {mipfold::Mips{}});

  // Shaders cannot store to an sRGB format. The two flags let mipfold store through a UNORM view.
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT | VK_IMAGE_CREATE_EXTENDED_USAGE_BIT,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = VK_FORMAT_R8G8B8A8_SRGB,
      .extent = whole_level(0).imageExtent,
      .mipLevels = levels,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
               VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  VkImage image = app.make_image(info);
  VkCommandBuffer commands = app.begin();
  record_upload(commands, pixels, image);

  const mipfold::VulkanContext context({vkGetInstanceProcAddr, app.instance(), app.gpu(), app.device()});
  // It must live until the commands have finished.
  const auto request = context.generate_mipmap(
      commands,
      {.image = image,
       .format = info.format,
       .size = size,
       .levels = levels,
       .usage = info.usage,
       .flags = info.flags},
      {.before = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, .after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL});

  std::vector<App::Buffer> results;
  for (std::uint32_t level = 1; level < levels; ++level) {
    results.push_back(app.make_buffer(expected[level - 1].bytes().size()));
    const VkBufferImageCopy copy = whole_level(level);
    vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, results.back().handle, 1,
                           &copy);
  }
  app.submit_and_wait(commands);

  int largest = 0;
  for (std::size_t i = 0; i < results.size(); ++i)
    largest = std::max(largest, largest_difference(results[i].bytes, expected[i].bytes()));
  // Where the exact value lies halfway between two codes, either is right.
  const bool agrees = largest <= 1;
  std::printf("%s: %zu levels %s the CPU's\n", app.gpu_name().c_str(), results.size(),
              agrees ? "match" : "differ from");
  return agrees ? 0 : 1;
}

}  // namespace

int main() {
  try {
    return run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
