#include "lab/diagnosis.hpp"

#include <algorithm>

#include "backends/cl/runtime/backend.hpp"
#include "backends/vk/runtime/instance.hpp"
#include "core/patterns.hpp"
#include "lab/round_trip.hpp"
#include "measure/comparison.hpp"
#include "plan/auto.hpp"
#include "platform/system.hpp"

namespace mipfold::lab {
namespace {

constexpr int samples = 7;

template <class Body>
std::string problem_of(const Body& body) {
  try {
    ocl::guarded(body);
    return {};
  } catch (const Error& error) {
    return error.what();
  }
}

Image noise(Size size) { return crop(make_pattern("noise", {509, 503}).view(), size); }
double rate_of(const Image& image, const Timing& time) {
  return static_cast<double>(image.bytes().size()) / time.median;
}

// On a GPU the source must be large enough for the launch not to count.
double read_rate(Devices& devices, Api api) {
  const int side = std::min(devices.info(api).processor == Processor::gpu ? 8192 : 2048,
                            devices.limits(api, srgba8).max_side);
  Source source(devices, noise({side, side}));
  CacheFlush flush(devices);
  double best = 0;
  for (Probe& probe : floor_probes(source, make_task({side, side}, srgba8, {By{32}}), api))
    best = std::max(best, rate_of(source.image(), sample_times(3, [&] {
                                    return wait_for(probe([&] { flush(api); })).front();
                                  })));
  return best;
}

double launch_microseconds(Devices& devices, const char* strategy) {
  Source source(devices, Image({1, 1}, rgba8));
  const auto job = prepare(source, make_task({1, 1}, rgba8, {By{1}}), Choice::parse(strategy)).job;
  return sample_times(31,
                      [&] {
                        return host_microseconds([&] {
                          job->run();
                          devices.backend(job->plan().api).finish();
                        });
                      })
      .median;
}

// Each image shows one fault, and on level 1, where rounding costs an exact result half a code.
std::vector<Diagnosis::MipmapGrade> grade_mipmap(Devices& devices) {
  const auto error_on = [&](Size size, Format format, Alpha alpha) {
    Source source(devices, convert(noise(size).view(), format, Conversion::keep_numbers));
    const Task task = make_task(size, format, {To{mip_size(size, 1)}, {.alpha = alpha}});
    const auto job = prepare(source, task, Choice::parse("gl.mipmap")).job;
    job->run();
    return reference::compare(job->read(result_surface(0)).view(),
                              reference::answer(source.image().view(), task).front())
        .error;
  };
  return {{"srgb", error_on({256, 256}, srgba8, Alpha::independent)},
          {"odd_sizes", error_on({255, 255}, rgba8, Alpha::independent)},
          {"alpha", error_on({256, 256}, rgba8, Alpha::straight)}};
}

void measure_gl(Devices& devices, Diagnosis::Renderer& renderer) {
  Diagnosis::Speeds& speeds = renderer.device.speeds;
  Image image = noise(frame_source);
  const gl::Texture texture = devices.allocate(image.size(), image.format());
  const auto rate = [&](const std::function<void()>& copy) {
    return rate_of(image, sample_times(samples, [&] {
                     return host_microseconds([&] {
                       copy();
                       glFinish();
                     });
                   }));
  };
  speeds.upload = rate([&] { gl::upload(texture.region(), image.view()); });
  speeds.download = rate([&] { gl::download(texture.region(), image.format(), image.bytes()); });
  speeds.launch_us = launch_microseconds(devices, "compute.box");
  speeds.read = read_rate(devices, Api::gl);
  renderer.device.clock = devices.clock(Api::gl);
  renderer.mipmap = grade_mipmap(devices);
}

void measure_opencl(std::size_t index, Diagnosis::Device& device) {
  Devices devices(no_context, {.cl_device = std::to_string(index)});
  device.limits = devices.limits(Api::cl, srgba8);
  device.clock = devices.clock(Api::cl);
  const Image image = noise(frame_source);
  RoundTrip trip(ocl::ClBackend::of(devices).device(), image.view(),
                 make_task(image.size(), image.format(), {By{32}}));
  using enum RoundTrip::Direction;
  using enum RoundTrip::Memory;
  device.speeds = {read_rate(devices, Api::cl), rate_of(image, trip.time_copies(up, pageable, samples)),
                   rate_of(image, trip.time_copies(up, pinned, samples)),
                   rate_of(image, trip.time_copies(down, pageable, samples)),
                   launch_microseconds(devices, "cl.box")};
}

double frame_cost(Devices& devices, Api api) {
  devices.backend(api);
  Source source(devices, noise(frame_source));
  CacheFlush flush(devices);
  Comparison comparison(source, make_task(frame_source, srgba8, {By{32}}), flush,
                        {.samples = 15, .extent = MeasureOptions::Extent::frame_time});
  // On a busy GPU the estimate can be seconds, and a transport that works would then be called unavailable.
  comparison.add(default_choice(api), std::numeric_limits<double>::infinity());
  comparison.measure();
  const Result result = comparison.results().front();
  if (!result.frame_us || !result.device_us) throw Error(ErrorCode::unavailable, result.reason);
  return std::max(0.0, result.frame_us->median - result.device_us->median);  // Noise can exceed a small cost.
}

Diagnosis::TransportCheck check_transport(Devices& devices, Api api, TransportKind kind) {
  Diagnosis::TransportCheck check{kind};
  check.problem = problem_of([&] {
    check.cost_us = frame_cost(devices, api);
    check.method = devices.info(api).transport_method;
    check.why_finishes = devices.info(api).why_finishes;
  });
  return check;
}

void diagnose_opencl(Diagnosis& found, std::size_t index, const Devices::ContextOpener& open_gl) {
  Diagnosis::OpenClDevice& opencl = found.opencl[index];
  opencl.device.problem = problem_of([&] { measure_opencl(index, opencl.device); });
  for (const TransportKind kind : transport_kinds) {
    if (!opencl.device.limits) {
      opencl.transports.push_back({kind, "the device does not work"});
    } else if (!found.gl.front().device.limits) {
      opencl.transports.push_back({kind, "there is no OpenGL, so no texture to hand over"});
    } else {
      Devices devices(open_gl, {kind, std::to_string(index)});
      opencl.transports.push_back(check_transport(devices, Api::cl, kind));
    }
  }
}

void diagnose_vulkan(Diagnosis& found, std::size_t index, const Devices::ContextOpener& open_gl) {
  Diagnosis::Device& device = found.vulkan[index].device;
  device.problem = problem_of([&] {
    Devices devices(no_context, {.vk_device = std::to_string(index)});
    device.limits = devices.limits(Api::vk, srgba8);
    device.clock = devices.clock(Api::vk);
    device.speeds = {.read = read_rate(devices, Api::vk),
                     .launch_us = launch_microseconds(devices, "vk.box")};
  });
  if (!device.limits || !found.gl.front().device.limits) return;
  for (const TransportKind kind : {TransportKind::external_memory, TransportKind::host_copy}) {
    Devices devices(open_gl, {.transport = kind, .vk_device = std::to_string(index)});
    found.vulkan[index].transports.push_back(check_transport(devices, Api::vk, kind));
  }
}

void add_renderer(Diagnosis& found, const Devices::ContextOpener& open, std::optional<std::size_t> number) {
  Devices devices(open, {});
  Diagnosis::Renderer renderer{.number = number};
  bool is_known = false;
  renderer.device.problem = problem_of([&] {
    renderer.device.info = devices.info(Api::gl);
    renderer.identity = devices.gl().identity();
    renderer.binding = devices.gl_binding();
    renderer.device.limits = devices.gl().limits();
    // The first renderer is also one of EGL's devices, and is measured only once.
    is_known =
        !found.gl.empty() && !found.gl.front().number && found.gl.front().identity == renderer.identity;
    if (is_known)
      found.gl.front().number = number;
    else
      measure_gl(devices, renderer);
  });
  if (!is_known) found.gl.push_back(std::move(renderer));
}

}  // namespace

Diagnosis diagnose(std::span<const Devices::ContextOpener> openers,
                   const std::function<void(std::string_view)>& progress) {
  Diagnosis found{.missing_libraries = platform::missing_libraries()};
  progress("OpenGL");
  add_renderer(found, openers.front(), std::nullopt);
  for (std::size_t number = 0; number + 1 < openers.size(); ++number)
    add_renderer(found, openers[number + 1], number);
  found.opencl_problem = problem_of([&] {
    const ocl::Survey survey = ocl::survey_devices();
    found.platform_problems = survey.problems;
    for (const ocl::DeviceEntry& entry : survey.devices)
      found.opencl.push_back(
          {{{entry.name, entry.platform + " " + entry.driver, entry.hardware.processor}}, entry.platform});
  });
  for (std::size_t index = 0; index < found.opencl.size(); ++index) {
    progress(fmt::format("OpenCL device {}", index));
    diagnose_opencl(found, index, openers.front());
  }
  found.vulkan_problem = problem_of([&] {
    const vk::Instance instance;
    for (const vk::DeviceEntry& entry : instance.devices())
      found.vulkan.push_back({{{entry.name(), instance.driver_of(entry), entry.hardware.processor}}});
  });
  for (std::size_t index = 0; index < found.vulkan.size(); ++index) {
    progress(fmt::format("Vulkan device {}", index));
    diagnose_vulkan(found, index, openers.front());
  }
  Devices host(no_context, {});
  found.cpu = {.info = host.info(Api::cpu), .speeds = {.read = read_rate(host, Api::cpu)}};
  return found;
}

}  // namespace mipfold::lab
