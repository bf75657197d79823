// <mipfold/mipfold.h>. tools/dev/check-package uses the shared library from C and from Python.
#include <array>
#include <bit>
#include <cmath>
#include <thread>

#include "backends/cl/runtime/backend.hpp"
#include "mipfold/mipfold.h"
#include "mipfold/reduce.hpp"
#include "support/images.hpp"
#include "support/vulkan_image.hpp"

namespace mipfold::testing {
namespace {

mipfold_image c_image(void* data, Size size, std::int32_t channels = 0, std::int32_t encoding = 0) {
  return {sizeof(mipfold_image), data, 0, size.width, size.height, channels, encoding};
}
mipfold_image c_image(Image& image, std::int32_t channels = 0, std::int32_t encoding = 0) {
  return c_image(image.bytes().data(), image.size(), channels, encoding);
}
mipfold_method c_method(std::int32_t mipfold_method::*field, std::int32_t value) {
  mipfold_method method{};
  method.struct_size = sizeof method;
  method.*field = value;
  return method;
}

void expect_status(mipfold_status status, mipfold_status expected, const char* words) {
  EXPECT_EQ(status, expected) << words;
  EXPECT_THAT(mipfold_last_error(), HasSubstr(words));
}

TEST(CApi, EachFieldOfAMethodIsTheRuleOfThatName) {
  const auto expect_same = [](Image source, std::int32_t encoding, const mipfold_method& method,
                              const Rules& rules) {
    Image result({5, 3}, source.format());
    const mipfold_image from = c_image(source, MIPFOLD_CHANNELS_RGBA, encoding);
    const mipfold_image to = c_image(result, MIPFOLD_CHANNELS_RGBA, encoding);
    ASSERT_EQ(mipfold_reduce(&from, &to, &method, 1), MIPFOLD_OK) << mipfold_last_error();
    EXPECT_EQ(result, reduce(source.view(), {To{result.size()}, rules}).front());
    EXPECT_NE(result, reduce(source.view(), {To{result.size()}}).front());
  };
  const Image bytes = random_image({21, 13}, srgba8, 1);
  expect_same(bytes, 0, c_method(&mipfold_method::color, MIPFOLD_COLOR_LINEAR), {.color = Color::linear});
  expect_same(bytes, 0, c_method(&mipfold_method::alpha, MIPFOLD_ALPHA_INDEPENDENT),
              {.alpha = Alpha::independent});
  expect_same(bytes, 0, c_method(&mipfold_method::op, MIPFOLD_OP_NORMAL), {.op = Op::normal});

  mipfold_method wide = c_method(&mipfold_method::filter, MIPFOLD_FILTER_KAISER);
  wide.edge_x = MIPFOLD_EDGE_WRAP;
  wide.edge_y = MIPFOLD_EDGE_MIRROR;
  wide.coverage = 0.3;
  expect_same(bytes, 0, wide,
              {.coverage = 0.3, .filter = Filter::kaiser, .edges = {Edge::wrap, Edge::mirror}});

  const Image floats = random_image({21, 13}, parse_format("rgba32f"), 1);
  expect_same(floats, MIPFOLD_ENCODING_FLOAT32, c_method(&mipfold_method::negative, MIPFOLD_NEGATIVE_ZERO),
              {.negative = Negative::zero});
  expect_same(flat_image({21, 13}, parse_format("rgba16f"), {HUGE_VAL, 1, 1, 1}), MIPFOLD_ENCODING_HALF,
              c_method(&mipfold_method::non_finite, MIPFOLD_NON_FINITE_ZERO),
              {.non_finite = NonFinite::zero});
}

TEST(CApi, MakesLevelsInMemoryWithEveryKindOfChannels) {
  for (const auto& [channels, name] : {std::pair{MIPFOLD_CHANNELS_RGB, "srgb8"},
                                       {MIPFOLD_CHANNELS_RG, "srg8"},
                                       {MIPFOLD_CHANNELS_R, "sr8"},
                                       {MIPFOLD_CHANNELS_GREY_ALPHA, "sla8"}}) {
    const Format format = parse_format(name);
    std::array images{random_image({9, 6}, format, 1), Image({4, 3}, format), Image({2, 1}, format)};
    const std::array levels{c_image(images[0], channels), c_image(images[1], channels),
                            c_image(images[2], channels)};
    ASSERT_EQ(mipfold_generate_mipmap(levels.data(), levels.size(), nullptr, 0), MIPFOLD_OK)
        << mipfold_last_error();
    EXPECT_EQ(images[2], reduce(images[0].view(), {Mips{}})[1]) << name;
  }
}

TEST(CApi, TakesLargerStructsUnlessTheySetANewField) {
  struct Newer {
    mipfold_image image{};
    std::size_t field = 0;
  };
  Image source = flat_image({2, 2}, srgba8, {1, 2, 3, 4});
  Image result({1, 1}, srgba8);
  std::array<Newer, 2> levels{{{c_image(source)}, {c_image(result)}}};
  for (Newer& level : levels) level.image.struct_size = sizeof level;
  const auto call = [&] { return mipfold_generate_mipmap(&levels.front().image, levels.size(), nullptr, 0); };
  EXPECT_EQ(call(), MIPFOLD_OK);
  EXPECT_THAT(samples_of(result), ElementsAre(1, 2, 3, 4));
  levels[1].field = 1;
  expect_status(call(), MIPFOLD_UNSUPPORTED, "level 1 sets a field");
  levels[0].image.row_bytes = static_cast<std::size_t>(-8);
  expect_status(call(), MIPFOLD_BAD_REQUEST, "level 0 has a negative row_bytes");
  levels[0].image.struct_size = 0;
  expect_status(call(), MIPFOLD_BAD_REQUEST, "level 0 has a struct_size of 0");
}

TEST(CApi, GivesAStatusAndAMessageForEachThread) {
  Image small({2, 2}, srgba8);
  Image large({4, 4}, srgba8);
  const mipfold_image two = c_image(small);
  const mipfold_image four = c_image(large);
  const mipfold_image grey = c_image(small, MIPFOLD_CHANNELS_R);
  const mipfold_method no_filter = c_method(&mipfold_method::filter, 99);
  expect_status(mipfold_reduce(&two, &four, nullptr, 0), MIPFOLD_BAD_REQUEST, "4x4");
  expect_status(mipfold_reduce(nullptr, &two, nullptr, 0), MIPFOLD_BAD_REQUEST, "the source is NULL");
  expect_status(mipfold_reduce(&four, &grey, nullptr, 0), MIPFOLD_UNSUPPORTED, "one format");
  expect_status(mipfold_reduce(&four, &two, &no_filter, 0), MIPFOLD_BAD_REQUEST, "filter cannot be 99");
  expect_status(mipfold_generate_mipmap(&four, 0, nullptr, 0), MIPFOLD_BAD_REQUEST, "no source");
  expect_status(mipfold_vk_record(nullptr, nullptr, 0, 0), MIPFOLD_BAD_REQUEST, "the request is NULL");
  expect_status(mipfold_cl_reduce(nullptr, &four, &two, nullptr), MIPFOLD_UNAVAILABLE, "no queue");
  std::thread([] {
    expect_status(mipfold_gl_generate_mipmap(1, nullptr), MIPFOLD_UNAVAILABLE, "context");
  }).join();
  EXPECT_THAT(mipfold_last_error(), HasSubstr("no queue"));
  EXPECT_EQ(mipfold_reduce(&four, &two, nullptr, 0), MIPFOLD_OK);
  EXPECT_STREQ(mipfold_last_error(), "");
}

// A black texel and a white one.
Image black_and_white() { return image_of({2, 1}, srgba8, {0, 0, 0, 255, 255, 255, 255, 255}); }

TEST(CApi, ReducesGlTextures) {
  static_cast<void>(devices());
  const gl::Texture source({2, 1}, GL_SRGB8_ALPHA8, 2);
  const gl::Texture target({1, 1}, GL_SRGB8_ALPHA8);
  gl::upload(source.region(), black_and_white().view());
  const mipfold_method brightest = c_method(&mipfold_method::op, MIPFOLD_OP_MAX);
  EXPECT_EQ(mipfold_gl_generate_mipmap(source.name(), nullptr), MIPFOLD_OK);
  EXPECT_EQ(mipfold_gl_reduce(source.name(), target.name(), &brightest), MIPFOLD_OK);
  EXPECT_THAT(samples_of(gl::download(source.region(1), srgba8)), ElementsAre(188, 188, 188, 255));
  EXPECT_THAT(samples_of(gl::download(target.region(), srgba8)), Each(255));
  EXPECT_EQ(mipfold_gl_release(), MIPFOLD_OK);
}

TEST(CApi, ReducesOpenClBuffers) {
  ocl::Device& device = ocl::ClBackend::of(devices()).device();
  const auto source = ocl::Surface::allocate(device, {2, 1}, srgba8, Storage::buffers);
  const auto target = ocl::Surface::allocate(device, {1, 1}, srgba8, Storage::buffers);
  source.write(device, black_and_white().bytes().data());
  const std::array levels{c_image(source.memory(), source.size), c_image(target.memory(), target.size)};
  const auto result = [&] {
    Image image({1, 1}, srgba8);
    target.read(device, image.bytes().data());
    return samples_of(image);
  };
  EXPECT_EQ(mipfold_cl_generate_mipmap(device.queue()(), levels.data(), 2, nullptr), MIPFOLD_OK);
  EXPECT_THAT(result(), ElementsAre(188, 188, 188, 255));
  const mipfold_method brightest = c_method(&mipfold_method::op, MIPFOLD_OP_MAX);
  EXPECT_EQ(mipfold_cl_reduce(device.queue()(), &levels.front(), &levels.back(), &brightest), MIPFOLD_OK);
  EXPECT_THAT(result(), Each(255));
  EXPECT_EQ(mipfold_cl_release(device.queue()()), MIPFOLD_OK);
}

TEST(VkCApi, RecordsAChain) {
  vk::Queue& queue = vk::VkBackend::of(devices()).queue();
  const CallersImage image(queue, srgb_image({2, 1}, 2));
  vk::upload(queue, image.region(0, 0), black_and_white());
  const auto& [find, instance, gpu, logical] = queue.handles();
  const mipfold_vk_device device{sizeof device, reinterpret_cast<void (*)()>(find), instance, gpu, logical};
  mipfold_vk_context* context = nullptr;
  ASSERT_EQ(mipfold_vk_create_context(&device, &context), MIPFOLD_OK) << mipfold_last_error();

  const VulkanImage& own = image.described();
  mipfold_vk_image described{sizeof described,
                             std::bit_cast<std::uint64_t>(own.image),
                             2,
                             1,
                             VK_FORMAT_R8G8B8A8_SRGB,
                             2,
                             1,
                             own.usage,
                             0,
                             0};
  mipfold_vk_request* request = nullptr;
  expect_status(mipfold_vk_prepare_mipmap(context, &described, nullptr, &request), MIPFOLD_BAD_REQUEST,
                "MUTABLE_FORMAT");
  described.flags = own.flags;
  EXPECT_EQ(mipfold_vk_prepare_mipmap(context, &described, nullptr, &request), MIPFOLD_OK);
  queue.run_once([&](VkCommandBuffer commands) {
    EXPECT_EQ(mipfold_vk_record(request, commands, VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL),
              MIPFOLD_OK);
  });
  mipfold_vk_destroy_request(request);
  mipfold_vk_destroy_context(context);
  EXPECT_THAT(samples_of(image.read(1, 0, srgba8)), ElementsAre(188, 188, 188, 255));
}

}  // namespace
}  // namespace mipfold::testing
