#include "backends/cl/device.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backends/cl/executor.hpp"
#include "plan/probes.hpp"
#include "plan/program_text.hpp"

namespace mipfold::ocl {
namespace {

cl::Context make_context(const cl::Device& device, std::span<const cl_context_properties> sharing) {
  std::vector<cl_context_properties> properties(sharing.begin(), sharing.end());
  properties.insert(properties.end(),
                    {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_of(device)), 0});
  return {device, properties.data()};
}

std::optional<Uuid> uuid_of(const cl::Device& device) {
  Uuid uuid{};
  const cl_int error = clGetDeviceInfo(device(), CL_DEVICE_UUID_KHR, uuid.size(), uuid.data(), nullptr);
  return error == CL_SUCCESS ? std::optional(uuid) : std::nullopt;
}

DeviceEntry entry_for(const cl::Device& device, const std::string& platform) {
  const bool is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0;
  return {device,
          device.getInfo<CL_DEVICE_NAME>(),
          platform,
          device.getInfo<CL_DRIVER_VERSION>(),
          {is_gpu ? Processor::gpu : Processor::cpu, vendor_in(device.getInfo<CL_DEVICE_VENDOR>()),
           uuid_of(device)}};
}

bool is_nvidia(const cl::Device& device) {
  return device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_nv_device_attribute_query") != std::string::npos;
}

// Only NVIDIA's driver tells whether it has one.
bool may_have_watchdog(const cl::Device& device) {
  return !is_nvidia(device) || device.getInfo<CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV>() != CL_FALSE;
}

}  // namespace

Survey survey_devices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error&) {
    // The loader reports "no platform" as an error, which the message below explains.
  }
  Survey survey;
  for (const cl::Platform& platform : platforms) {
    std::string name = "with no name";
    try {
      guarded([&] {
        name = platform.getInfo<CL_PLATFORM_NAME>();
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        if (devices.empty()) fail(ErrorCode::unavailable, "it has no device");
        for (const cl::Device& device : devices) survey.devices.push_back(entry_for(device, name));
      });
    } catch (const Error& error) {
      survey.problems.push_back(fmt::format("OpenCL platform {}: {}", name, error.what()));
    }
  }
  if (survey.devices.empty())
    fail(ErrorCode::unavailable,
         "no OpenCL device; install your GPU's OpenCL driver, or one for the CPU, such as PoCL{}{}",
         survey.problems.empty() ? "" : ". ", fmt::join(survey.problems, ". "));
  std::ranges::stable_sort(survey.devices, {},
                           [](const DeviceEntry& entry) { return entry.hardware.processor; });
  return survey;
}

// Older bindings return the handle, and newer ones a cl::Platform.
cl_platform_id platform_of(const cl::Device& device) {
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>())();
}

cl::ImageFormat image_format(Format format) {
  constexpr std::array<cl_channel_order, 4> orders{CL_R, CL_RG, CL_RGBA, CL_RGBA};
  static const std::map<Encoding, cl_channel_type> types{{Encoding::unorm8, CL_UNORM_INT8},
                                                         {Encoding::unorm16, CL_UNORM_INT16},
                                                         {Encoding::half, CL_HALF_FLOAT},
                                                         {Encoding::float32, CL_FLOAT}};
  if (!types.contains(format.encoding))
    fail(ErrorCode::unsupported, "OpenCL has no {} images", to_string(format));
  return {orders.at(channel_count(format) - 1), types.at(format.encoding)};
}

Device::Device(DeviceEntry entry, std::span<const cl_context_properties> sharing) : entry_(std::move(entry)) {
  guarded([&] {
    context_ = make_context(entry_.device, sharing);
    queue_ = cl::CommandQueue(context_, entry_.device, CL_QUEUE_PROFILING_ENABLE);
    probe_loops();
  });
}

Device::Device(cl::CommandQueue queue)
    : entry_(entry_for(queue.getInfo<CL_QUEUE_DEVICE>(), "")),
      context_(queue.getInfo<CL_QUEUE_CONTEXT>()),
      queue_(std::move(queue)) {
  // On a queue of its own, because the caller's may be waiting for something that comes after this call.
  Device prober = *this;
  prober.queue_ = cl::CommandQueue(context_, entry_.device);
  prober.probe_loops();
  loop_limit_ = prober.loop_limit_;
}

void Device::probe_loops() {
  Plan plan = loop_probe(ShaderKind::opencl, probed_iterations);
  std::get<Launch>(plan.passes.front().work).lanes = 1;
  build_programs(plan);  // A broken compiler is the first thing to report.
  const std::array unused{Surface::allocate(*this, {1, 1}, plan.format, plan.storage)};
  const Executor executor(*this, plan, unused);
  executor.run();
  loop_limit_ = loop_limit_from(executor.read_counters());
}

Limits Device::limits(Storage storage) const {
  const cl::Device& device = entry_.device;
  const std::size_t side = storage == Storage::buffers
                               ? max_side
                               : std::min(device.getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>(),
                                          device.getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>());
  return {.processor = entry_.hardware.processor,
          .storage = storage,
          .dialect = is_nvidia(device) ? Dialect::nvidia : Dialect::standard,
          .max_side = static_cast<int>(std::min<std::size_t>(side, max_shader_side)),
          .max_surface_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .max_buffer_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .max_lanes =
              static_cast<int>(std::min<std::size_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 1024)),
          .subgroup_lanes = is_nvidia(device) ? 32 : 0,
          .loop_limit = loop_limit_,
          .watchdog_seconds = may_have_watchdog(device) ? watchdog_seconds(entry_.hardware) : std::nullopt};
}

bool Device::has_images(Format format) const {
  if (is_packed(format)) return false;
  std::vector<cl::ImageFormat> formats;
  context_.getSupportedImageFormats(CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, &formats);
  const cl::ImageFormat wanted = image_format(format);
  return std::ranges::any_of(formats, [&](const cl::ImageFormat& other) {
    return other.image_channel_order == wanted.image_channel_order &&
           other.image_channel_data_type == wanted.image_channel_data_type;
  });
}

Storage Device::best_storage(Format format) const {
  return entry_.hardware.processor == Processor::gpu && has_images(format) ? Storage::images
                                                                           : Storage::buffers;
}

cl::Program Device::program(const std::string& text) {
  if (const auto found = programs_.find(text); found != programs_.end()) return found->second;
  if (programs_.size() >= max_cached_programs) programs_.clear();  // A kernel keeps its own program alive.
  const cl::Program program(context_, text);
  try {
    // PoCL prints a count of warnings to standard error, and shared bodies are full of constant conditions.
    program.build({entry_.device}, "-cl-std=CL1.2 -w");
  } catch (const cl::Error&) {
    fail(ErrorCode::device, "a kernel did not build on {}:\n{}", entry_.name,
         program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(entry_.device));
  }
  return programs_.emplace(text, program).first->second;
}

void Device::build_programs(const Plan& plan) {
  for (const Pass& pass : plan.passes) static_cast<void>(program(program_text(plan, pass)));
}

}  // namespace mipfold::ocl
