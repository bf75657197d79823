#include <array>
#include <bit>
#include <cstdio>
#include <memory>
#include <new>

#include "api/c/arguments.hpp"
#include "mipfold/gl.hpp"
#include "mipfold/opencl.hpp"
#include "mipfold/reduce.hpp"
#include "mipfold/vulkan.hpp"

struct mipfold_vk_context {
  mipfold::VulkanContext context;
};
struct mipfold_vk_request {
  std::unique_ptr<mipfold::VulkanRequest> request;
};

namespace mipfold::c {
namespace {

// Not a string, because it must be set when there is no memory left.
thread_local std::array<char, 2048> last_error{};

mipfold_status with_message(mipfold_status status, const char* message) {
  std::snprintf(last_error.data(), last_error.size(), "%s", message);
  return status;
}

mipfold_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::bad_request: return MIPFOLD_BAD_REQUEST;
    case ErrorCode::unsupported: return MIPFOLD_UNSUPPORTED;
    case ErrorCode::unavailable: return MIPFOLD_UNAVAILABLE;
    case ErrorCode::incomplete_texture: return MIPFOLD_INCOMPLETE_TEXTURE;
    case ErrorCode::out_of_memory: return MIPFOLD_OUT_OF_MEMORY;
    case ErrorCode::device: return MIPFOLD_DEVICE_ERROR;
    case ErrorCode::bad_file: break;
  }
  return MIPFOLD_INTERNAL_ERROR;
}

template <class Body>
mipfold_status guarded(const Body& body) noexcept {
  try {
    body();
    return with_message(MIPFOLD_OK, "");
  } catch (const Error& error) {
    return with_message(status_of(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return with_message(MIPFOLD_OUT_OF_MEMORY, "the host has no memory left");
  } catch (const std::exception& error) {
    return with_message(MIPFOLD_INTERNAL_ERROR, error.what());
  } catch (...) {
    return with_message(MIPFOLD_INTERNAL_ERROR, "something threw an unknown exception");
  }
}

template <class Object>
Object& required(Object* pointer, std::string_view name) {
  if (pointer == nullptr) fail(ErrorCode::bad_request, "{} is NULL", name);
  return *pointer;
}

// The first image is the source.
void reduce_in_memory(std::span<const CallersImage> images, const Target& target, const Method& method,
                      int threads) {
  if (method.strategy != "auto" && method.strategy != "cpu.simd")
    fail(ErrorCode::unsupported, "this call runs only cpu.simd, and not {}", method.strategy);
  const CallersImage& source = images.front();
  std::vector<OutputImage> results;
  for (const CallersImage& result : images.subspan(1)) {
    if (result.format != source.format) fail(ErrorCode::unsupported, "all images must have one format");
    results.push_back({result.size, static_cast<std::byte*>(result.data), result.row_bytes});
  }
  reduce_into({source.size, source.format, static_cast<const std::byte*>(source.data), source.row_bytes},
              {target, method.rules}, results, threads);
}

ClImage in_opencl(const CallersImage& image) {
  if (image.row_bytes != 0) fail(ErrorCode::unsupported, "row_bytes must be 0 for OpenCL");
  return {static_cast<_cl_mem*>(image.data), image.size, image.format};
}

VulkanImage vulkan_image_of(const mipfold_vk_image* given) {
  const auto image = read_struct<mipfold_vk_image>(given, "the image");
  if (image.reserved != 0) fail(ErrorCode::unsupported, "the image's reserved field must be 0");
  return {std::bit_cast<VkImage>(image.image),
          static_cast<VkFormat>(image.format),
          {image.width, image.height},
          image.levels,
          image.layers != 0 ? image.layers : 1,
          image.usage,
          image.flags};
}

}  // namespace
}  // namespace mipfold::c

namespace c = mipfold::c;

const char* mipfold_last_error() { return c::last_error.data(); }

mipfold_status mipfold_reduce(const mipfold_image* source, const mipfold_image* target,
                              const mipfold_method* method, int threads) {
  return c::guarded([&] {
    const std::array images{c::image_of(source, "the source"), c::image_of(target, "the target")};
    c::reduce_in_memory(images, mipfold::To{images.back().size}, c::method_of(method), threads);
  });
}

mipfold_status mipfold_generate_mipmap(const mipfold_image* levels, size_t count,
                                       const mipfold_method* method, int threads) {
  return c::guarded([&] {
    c::reduce_in_memory(c::levels_of(levels, count), mipfold::Mips{}, c::method_of(method), threads);
  });
}

mipfold_status mipfold_gl_generate_mipmap(unsigned texture, const mipfold_method* method) {
  return c::guarded([&] { mipfold::generate_mipmap(texture, c::method_of(method)); });
}

mipfold_status mipfold_gl_reduce(unsigned source, unsigned target, const mipfold_method* method) {
  return c::guarded(
      [&] { mipfold::reduce(mipfold::GlImage{source}, mipfold::GlImage{target}, c::method_of(method)); });
}

mipfold_status mipfold_gl_release() { return c::guarded(mipfold::release_gl_context); }

mipfold_status mipfold_cl_reduce(_cl_command_queue* queue, const mipfold_image* source,
                                 const mipfold_image* target, const mipfold_method* method) {
  return c::guarded([&] {
    mipfold::reduce(queue, c::in_opencl(c::image_of(source, "the source")),
                    c::in_opencl(c::image_of(target, "the target")), c::method_of(method));
  });
}

mipfold_status mipfold_cl_generate_mipmap(_cl_command_queue* queue, const mipfold_image* levels, size_t count,
                                          const mipfold_method* method) {
  return c::guarded([&] {
    std::vector<mipfold::ClImage> images;
    for (const c::CallersImage& level : c::levels_of(levels, count)) images.push_back(c::in_opencl(level));
    mipfold::generate_mipmap(queue, images, c::method_of(method));
  });
}

mipfold_status mipfold_cl_release(_cl_command_queue* queue) {
  return c::guarded([&] { mipfold::release_queue(queue); });
}

mipfold_status mipfold_vk_create_context(const mipfold_vk_device* device, mipfold_vk_context** context) {
  return c::guarded([&] {
    c::required(context, "the place for the context") = nullptr;
    const auto given = c::read_struct<mipfold_vk_device>(device, "the device");
    const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(given.get_instance_proc_addr);
    *context = new mipfold_vk_context{
        mipfold::VulkanContext({find, given.instance, given.physical_device, given.device})};
  });
}

mipfold_status mipfold_vk_prepare_mipmap(const mipfold_vk_context* context, const mipfold_vk_image* image,
                                         const mipfold_method* method, mipfold_vk_request** request) {
  return c::guarded([&] {
    c::required(request, "the place for the request") = nullptr;
    const mipfold::VulkanContext& own = c::required(context, "the context").context;
    *request = new mipfold_vk_request{own.prepare_mipmap(c::vulkan_image_of(image), c::method_of(method))};
  });
}

mipfold_status mipfold_vk_record(const mipfold_vk_request* request, VkCommandBuffer commands, uint32_t before,
                                 uint32_t after) {
  return c::guarded([&] {
    const mipfold::VulkanLayouts layouts{static_cast<VkImageLayout>(before),
                                         static_cast<VkImageLayout>(after)};
    c::required(request, "the request").request->record(commands, layouts);
  });
}

void mipfold_vk_destroy_request(mipfold_vk_request* request) { delete request; }
void mipfold_vk_destroy_context(mipfold_vk_context* context) { delete context; }
