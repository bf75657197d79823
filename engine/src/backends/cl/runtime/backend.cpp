#include "backends/cl/runtime/backend.hpp"

#include <fmt/ranges.h>

#include "backends/cl/runtime/device_choice.hpp"
#include "plan/probes.hpp"

namespace mipfold::ocl {

ClBackend::ClBackend(Devices& devices) {
  const Survey survey = survey_devices();
  const auto gl_hardware = devices.has_gl() ? std::optional(devices.gl().hardware()) : std::nullopt;
  std::vector<std::string> problems = survey.problems;
  for (const auto& [entry, kind] : opencl_attempts(survey.devices, devices.options(), gl_hardware)) {
    try {
      open(devices, *entry, kind);
      info_ = {entry->name,
               fmt::format("{} {}", entry->platform, entry->driver),
               entry->hardware.processor,
               kind,
               gl_hardware && !runs_on(*entry, kind, *gl_hardware, survey.devices),
               problems};
      if (transport_) {
        info_.transport_method = transport_->method();
        info_.why_finishes = transport_->why_finishes;
      }
      return;
    } catch (const Error& error) {
      // Most devices cannot share, and that is not worth reporting.
      if (devices.options().transport || kind == TransportKind::host_copy)
        problems.push_back(fmt::format("OpenCL device {}: {}", entry->name, error.what()));
    }
  }
  fail(ErrorCode::unavailable, "{}", fmt::join(problems, "; "));
}

void ClBackend::open(Devices& devices, const DeviceEntry& entry, TransportKind kind) {
  if (!devices.has_gl() && kind == TransportKind::host_copy) {
    device_without_gl_.emplace(entry);
    return;
  }
  try {
    static_cast<void>(devices.gl());
    transport_ = open_transport(kind, entry, devices.options().finishes);
  } catch (const Error& error) {
    if (!devices.options().transport) throw;
    fail(ErrorCode::unavailable, "transport {} is unavailable: {}", to_string(kind), error.what());
  }
}

ClBackend& ClBackend::of(Devices& devices) { return static_cast<ClBackend&>(devices.backend(Api::cl)); }

Limits ClBackend::limits(Format format) {
  return guarded([&] {
    Limits limits = device().limits(transport_ ? transport_->storage(format) : device().best_storage(format));
    limits.max_filtered_side = device().has_images(format) ? device().limits(Storage::images).max_side : 0;
    return limits;
  });
}

void ClBackend::finish() {
  guarded([&] { device().queue().finish(); });
}

void ClBackend::flush_gpu_caches() {
  guarded([&] {
    if (!flush_) {
      flush_surfaces_ = {Surface::allocate(device(), {1, 1}, rgba8, Storage::buffers)};
      flush_.emplace(device(), flush_plan(ShaderKind::opencl, device().limits(Storage::buffers)),
                     flush_surfaces_);
      flush_->fill_scratch(std::byte{0x3c});
    }
    flush_->run();
  });
}

std::optional<gl::Texture> ClBackend::allocate_shared(Size size, Format format) {
  return transport_ ? std::optional(transport_->allocate(size, format)) : std::nullopt;
}

}  // namespace mipfold::ocl

std::unique_ptr<mipfold::Backend> mipfold::open_cl_backend(Devices& devices) {
  return std::make_unique<ocl::ClBackend>(devices);
}
