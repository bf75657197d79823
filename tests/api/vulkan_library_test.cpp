// <mipfold/vulkan.hpp>, on a device that has no feature enabled.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "backends/vk/barriers.hpp"
#include "mipfold/vulkan.hpp"
#include "support/images.hpp"
#include "support/vulkan_image.hpp"

namespace mipfold::testing {
namespace {

constexpr VulkanLayouts from_upload{VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL};

class VkLibrary : public ::testing::Test {
 protected:
  void check(const VulkanImage& shape, const char* format_name, const Method& method = {}) {
    SCOPED_TRACE(fmt::format("{}, {}, {}", to_string(shape.size), format_name, method.strategy));
    const CallersImage image(queue_, shape);
    std::vector<Image> layers;
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
      layers.push_back(random_image(shape.size, parse_format(format_name), layer));
      vk::upload(queue_, image.region(0, layer), layers.back());
    }
    std::unique_ptr<VulkanRequest> request;
    queue_.run_once([&](VkCommandBuffer commands) {
      request = context_.generate_mipmap(commands, image.described(), from_upload, method);
    });
    for (std::uint32_t layer = 0; layer < shape.layers; ++layer) {
      const Image& source = layers[layer];
      const auto answer =
          reference::answer(source.view(), make_task(shape.size, source.format(), {Mips{}, method.rules}));
      EXPECT_EQ(image.read(0, layer, source.format()), source);
      for (std::uint32_t level = 1; level < shape.levels; ++level)
        EXPECT_TRUE(reference::compare(image.read(level, layer, source.format()).view(), answer[level - 1])
                        .is_exact())
            << "level " << level << " of layer " << layer;
    }
  }

  vk::Queue& queue_ = vk::VkBackend::of(devices()).queue();
  VulkanContext context_{queue_.handles()};
};

TEST_F(VkLibrary, MakesEveryLevelOfEveryLayer) {
  check(srgb_image({256, 128}, 9), "srgba8");
  VulkanImage array = srgb_image({75, 37}, 7);
  array.layers = 3;
  check(array, "srgba8");
  VulkanImage cube = srgb_image({128, 128}, 8);
  cube.layers = 6;
  cube.flags |= VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
  check(cube, "srgba8");
}

TEST_F(VkLibrary, TakesAChainThatStopsEarly) {
  for (const std::uint32_t levels : {1U, 2U, 5U}) check(srgb_image({75, 37}, levels), "srgba8");
}

TEST_F(VkLibrary, TheFormatSaysWhatTheNumbersMean) {
  const auto plain = [](VkFormat format, VkImageCreateFlags flags = 0) {
    VulkanImage image = srgb_image({20, 12}, 3);
    image.format = format;
    image.flags = flags;
    return image;
  };
  check(plain(VK_FORMAT_R8G8B8A8_UNORM), "rgba8");
  check(plain(VK_FORMAT_R8G8B8A8_UNORM), "rgba8", {.rules = {.color = Color::srgb}});
  check(plain(VK_FORMAT_B8G8R8A8_SRGB, srgb_image({}, 0).flags), "srgba8");
  check(plain(VK_FORMAT_R32_SFLOAT), "r32f", {.rules = {.op = Op::max}});
  check(plain(VK_FORMAT_R16G16B16A16_SFLOAT), "rgba16f");
}

TEST_F(VkLibrary, ServesFiltersCoverageAndOtherStrategies) {
  VulkanImage array = srgb_image({75, 37}, 3);
  array.layers = 2;
  check(array, "srgba8", {.rules = {.coverage = 0.5}});
  check(array, "srgba8", {.strategy = "vk.box"});
  check(srgb_image({64, 32}, 7), "srgba8", {.strategy = "vk.chain:scratch=f32"});
  // Its table takes more than one vkCmdUpdateBuffer.
  check(srgb_image({4001, 3}, 2), "srgba8", {.rules = {.filter = Filter::kaiser}});
}

TEST_F(VkLibrary, FramesInFlightEachGetTheirOwnPixels) {
  constexpr Size size{256, 128};
  const CallersImage image(queue_, srgb_image(size, 9));
  // The request outlives its context.
  const auto request = VulkanContext(queue_.handles()).prepare_mipmap(image.described());
  const vk::Device& device = queue_.device();
  constexpr VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  constexpr VkImageLayout read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  queue_.run_once([&](VkCommandBuffer commands) {
    vk::record_layout_change(device, commands, image.region(0, 0), VK_IMAGE_LAYOUT_GENERAL, written);
  });
  std::vector<vk::Buffer> sources;
  std::vector<vk::Buffer> results;
  std::vector<vk::Commands> frames;
  for (int frame = 1; frame <= 3; ++frame) {
    std::ranges::fill(sources.emplace_back(vk::staging_buffer(device, size, srgba8)).bytes(),
                      std::byte(60 * frame));
    results.push_back(vk::staging_buffer(device, {1, 1}, srgba8));
    frames.push_back(queue_.record([&](VkCommandBuffer commands) {
      // The copies have no barriers of their own, so the validation layer checks the request's.
      VkImage handle = image.described().image;
      const VkBufferImageCopy first{.imageSubresource = image.region(0, 0).layers(),
                                    .imageExtent = {256, 128, 1}};
      const VkBufferImageCopy last{.imageSubresource = image.region(8, 0).layers(), .imageExtent = {1, 1, 1}};
      vkCmdCopyBufferToImage(commands, sources.back().handle(), handle, written, 1, &first);
      request->record(commands, {written, read});
      vkCmdCopyImageToBuffer(commands, handle, read, results.back().handle(), 1, &last);
      request->record(commands, {read, written});
    }));
  }
  for (const vk::Commands& frame : frames) queue_.submit(frame);
  queue_.wait();
  for (int frame = 1; frame <= 3; ++frame)
    EXPECT_EQ(std::ranges::count(results[frame - 1].bytes(), std::byte(60 * frame)), 4) << frame;
}

TEST_F(VkLibrary, NamesWhatIsWrong) {
  const CallersImage image(queue_, srgb_image({16, 16}, 5));
  const auto prepare_with = [&](auto VulkanImage::*field, auto value, const Method& method = {}) {
    VulkanImage described = image.described();
    described.*field = value;
    return context_.prepare_mipmap(described, method);
  };
  EXPECT_ERROR(VulkanContext({}), unavailable, "vkGetInstanceProcAddr");
  EXPECT_ERROR(context_.prepare_mipmap({}), bad_request, "there is no image");
  EXPECT_ERROR(prepare_with(&VulkanImage::usage, VK_IMAGE_USAGE_SAMPLED_BIT), bad_request,
               "USAGE_STORAGE_BIT");
  EXPECT_ERROR(prepare_with(&VulkanImage::usage, VK_IMAGE_USAGE_STORAGE_BIT), bad_request,
               "USAGE_SAMPLED_BIT");
  EXPECT_ERROR(prepare_with(&VulkanImage::flags, 0U), bad_request, "MUTABLE_FORMAT_BIT");
  EXPECT_ERROR(prepare_with(&VulkanImage::flags, VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT), bad_request,
               "EXTENDED_USAGE_BIT");
  EXPECT_ERROR(prepare_with(&VulkanImage::levels, 6U), bad_request, "has 4 mip levels after it, not 5");
  EXPECT_ERROR(prepare_with(&VulkanImage::levels, 0U), bad_request, "cannot have 0 levels");
  EXPECT_ERROR(prepare_with(&VulkanImage::size, Size{}), bad_request, "0x0");
  EXPECT_ERROR(prepare_with(&VulkanImage::format, VK_FORMAT_BC7_SRGB_BLOCK), unsupported, "VkFormat 146");
  EXPECT_ERROR(prepare_with(&VulkanImage::format, VK_FORMAT_B8G8R8A8_UNORM, {.rules = {.op = Op::normal}}),
               unsupported, "BGRA");
  EXPECT_ERROR(context_.prepare_mipmap(image.described(), {.strategy = "compute.fused"}), unsupported,
               "vk.*");

  const auto request = context_.prepare_mipmap(image.described());
  EXPECT_ERROR(request->record(VK_NULL_HANDLE, from_upload), bad_request, "no command buffer");
  queue_.run_once([&](VkCommandBuffer commands) {
    EXPECT_ERROR(request->record(commands, {}), bad_request, "the layout of level 0");
    EXPECT_ERROR(request->record(commands, {VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_UNDEFINED}), bad_request,
                 "cannot be left");
  });
}

// A loader whose device has no memory left.
VKAPI_ATTR VkResult VKAPI_CALL allocate_nothing(VkDevice /*device*/, const VkMemoryAllocateInfo* /*info*/,
                                                const VkAllocationCallbacks* /*callbacks*/,
                                                VkDeviceMemory* /*memory*/) {
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_on_full_device(VkDevice device, const char* name) {
  return std::strcmp(name, "vkAllocateMemory") == 0 ? reinterpret_cast<PFN_vkVoidFunction>(allocate_nothing)
                                                    : vkGetDeviceProcAddr(device, name);
}
VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL find_for_full_device(VkInstance instance, const char* name) {
  return std::strcmp(name, "vkGetDeviceProcAddr") == 0
             ? reinterpret_cast<PFN_vkVoidFunction>(find_on_full_device)
             : vkGetInstanceProcAddr(instance, name);
}

// It has devices of its own, because the validation layer lists what has leaked when they close.
TEST(VkLibraryLoader, IsTheCallersAndItsFailuresLeakNothing) {
  const auto on = open_devices();
  vk::Queue& queue = vk::VkBackend::of(*on).queue();
  const CallersImage image(queue, srgb_image({16, 16}, 5));
  VulkanDevice full = queue.handles();
  full.get_instance_proc_addr = find_for_full_device;
  EXPECT_ERROR(VulkanContext(full).prepare_mipmap(image.described()), out_of_memory, "ran out of memory");
  EXPECT_NE(VulkanContext(queue.handles()).prepare_mipmap(image.described()), nullptr);
}

}  // namespace
}  // namespace mipfold::testing
