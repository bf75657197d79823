#include "mipfold/opencl.hpp"

#include <mutex>

#include "api/method.hpp"
#include "backends/cl/executor.hpp"

namespace mipfold {
namespace {

struct Queues {
  std::mutex mutex;
  // Each device holds its queue, so no handle here can be reused.
  std::map<cl_command_queue, std::shared_ptr<ocl::Device>> devices;
};

// Never destroyed, because when a program exits its drivers may be gone.
Queues& queues() {
  static auto* const all = new Queues;
  return *all;
}

Format image_format_of(const cl::Image& image, Transfer transfer) {
  const cl_image_format own = image.getImageInfo<CL_IMAGE_FORMAT>();
  for (auto [name, format] : named_formats()) {
    if (is_packed(format) || format.channels == Channels::rgb || format.channels == Channels::grey_alpha)
      continue;
    const cl::ImageFormat known = ocl::image_format(format);
    if (known.image_channel_data_type != own.image_channel_data_type ||
        known.image_channel_order != (own.image_channel_order == CL_BGRA ? CL_RGBA : own.image_channel_order))
      continue;
    if (!is_float(format)) format.transfer = transfer;
    return format;
  }
  fail(ErrorCode::unsupported, "mipfold cannot reduce an image of order {} and type {}",
       ocl::enum_name(own.image_channel_order), ocl::enum_name(own.image_channel_data_type));
}

ocl::Surface surface_of(const ClImage& given) {
  if (given.memory == nullptr) fail(ErrorCode::bad_request, "an image has no memory");
  const cl::Memory memory(given.memory, true);
  const auto type = memory.getInfo<CL_MEM_TYPE>();
  if (type == CL_MEM_OBJECT_IMAGE2D) {
    const cl::Image2D image(given.memory, true);
    return {memory,
            {static_cast<int>(image.getImageInfo<CL_IMAGE_WIDTH>()),
             static_cast<int>(image.getImageInfo<CL_IMAGE_HEIGHT>())},
            image_format_of(image, given.format.transfer),
            Storage::images};
  }
  if (type != CL_MEM_OBJECT_BUFFER)
    fail(ErrorCode::unsupported, "mipfold reduces 2D images and buffers, not {}", ocl::enum_name(type));
  if (given.size == Size{}) fail(ErrorCode::bad_request, "a buffer needs its size in ClImage::size");
  check_shape(given.size, given.format);
  if (device_format(given.format) != given.format)
    fail(ErrorCode::unsupported, "a buffer must have 1, 2 or 4 channels");
  ocl::Surface surface{memory, given.size, given.format, Storage::buffers};
  if (memory.getInfo<CL_MEM_SIZE>() < surface.bytes())
    fail(ErrorCode::bad_request, "a buffer of {} bytes is too small for {} in {}",
         memory.getInfo<CL_MEM_SIZE>(), to_string(given.size), to_string(given.format));
  return surface;
}

// Appends the plan's scratch to the caller's surfaces.
ocl::Executor executor_for(ocl::Device& device, std::vector<ocl::Surface>& surfaces, const Target& target,
                           const Method& method) {
  const ocl::Surface source = surfaces.front();
  const Task task =
      api::task_of(source.size, source.format, target, method, static_cast<int>(surfaces.size()) - 1);
  for (std::size_t level = 0; level < task.levels.size(); ++level) {
    const ocl::Surface& result = surfaces[level + 1];
    if (result.format != source.format || result.storage != source.storage)
      fail(ErrorCode::unsupported, "all must be images or all buffers, in one format");
    if ((result.memory.getInfo<CL_MEM_FLAGS>() & CL_MEM_READ_ONLY) != 0)
      fail(ErrorCode::bad_request, "a target is CL_MEM_READ_ONLY");
    if (result.memory() == source.memory())
      fail(ErrorCode::bad_request, "the source and a target are the same memory");
    if (result.size != task.levels[level].target())
      fail(ErrorCode::bad_request, "level {} must be {}, not {}", level + 1,
           to_string(task.levels[level].target()), to_string(result.size));
  }
  const Plan plan =
      make_plan(api::choice_of(method, ShaderKind::opencl), task, device.limits(source.storage));
  if (plan.storage != source.storage) fail(ErrorCode::unsupported, "{} needs images", method.strategy);
  surfaces = ocl::with_scratch(std::move(surfaces), plan, device);
  return {device, plan, surfaces};
}

class ClRequest final : public PreparedRequest {
 public:
  ClRequest(std::shared_ptr<ocl::Device> device, std::vector<ocl::Surface> surfaces, const Target& target,
            const Method& method)
      : device_(std::move(device)),
        surfaces_(std::move(surfaces)),
        executor_(executor_for(*device_, surfaces_, target, method)) {}

  void run() override {
    ocl::guarded([&] { executor_.run(); });
  }

 private:
  std::shared_ptr<ocl::Device> device_;
  std::vector<ocl::Surface> surfaces_;
  ocl::Executor executor_;
};

enum class Want { one_target, chain };

std::unique_ptr<PreparedRequest> prepare_on(cl_command_queue handle, std::span<const ClImage> images,
                                            Want want, const Method& method) {
  if (handle == nullptr) fail(ErrorCode::unavailable, "there is no queue");
  if (images.empty()) fail(ErrorCode::bad_request, "there is no source");
  return ocl::guarded([&] {
    const cl::CommandQueue queue(handle, true);
    if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
      fail(ErrorCode::unsupported, "the passes need a queue that runs in order");
    std::vector<ocl::Surface> surfaces;
    for (const ClImage& image : images) surfaces.push_back(surface_of(image));
    const Target target = want == Want::chain ? Target(Mips{}) : To{surfaces.back().size};
    // Held while it compiles, since a device's programs are not guarded otherwise.
    const std::lock_guard lock(queues().mutex);
    std::shared_ptr<ocl::Device>& device = queues().devices[handle];
    if (!device) device = std::make_shared<ocl::Device>(queue);
    return std::make_unique<ClRequest>(device, std::move(surfaces), target, method);
  });
}

}  // namespace

std::unique_ptr<PreparedRequest> prepare_reduce(cl_command_queue queue, const ClImage& source,
                                                const ClImage& target, const Method& method) {
  return prepare_on(queue, std::array{source, target}, Want::one_target, method);
}

std::unique_ptr<PreparedRequest> prepare_mipmap(cl_command_queue queue, std::span<const ClImage> levels,
                                                const Method& method) {
  return prepare_on(queue, levels, Want::chain, method);
}

void reduce(cl_command_queue queue, const ClImage& source, const ClImage& target, const Method& method) {
  prepare_reduce(queue, source, target, method)->run();
}

void generate_mipmap(cl_command_queue queue, std::span<const ClImage> levels, const Method& method) {
  prepare_mipmap(queue, levels, method)->run();
}

void release_queue(cl_command_queue queue) {
  const std::lock_guard lock(queues().mutex);
  queues().devices.erase(queue);
}

}  // namespace mipfold
