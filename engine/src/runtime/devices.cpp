#include "runtime/devices.hpp"

#include "core/fail.hpp"
#include "platform/gl_binding.hpp"

namespace mipfold {

Devices::Devices(const ContextOpener& open_context, DeviceOptions options) : options_(std::move(options)) {
  try {
    context_ = open_context();
    gl::Device device(context_->loader());
    device.probe_loops();
    gl_ = std::move(device);
  } catch (const Error& error) {
    why_no_gl_ = error.what();
  }
}

Devices::~Devices() = default;

gl::Device& Devices::gl() {
  if (!gl_) fail(ErrorCode::unavailable, "no OpenGL: {}", why_no_gl_);
  return *gl_;
}

std::string_view Devices::gl_binding() {
  static_cast<void>(gl());
  return platform::current_gl_binding().name;
}

bool Devices::try_open(Api api) {
  if (!backends_.contains(api) && !why_missing_.contains(api)) {
    try {
      backends_.emplace(api, info_of(api).open(*this));
    } catch (const Error& error) {
      why_missing_.emplace(api, error);
    }
  }
  return backends_.contains(api);
}

Backend& Devices::backend(Api api) {
  if (!try_open(api)) throw Error(why_missing_.at(api));
  return *backends_.at(api);
}

std::vector<DeviceInfo> Devices::open_devices() const {
  std::vector<DeviceInfo> all;
  for (const auto& [api, open] : backends_) all.push_back(open->info());
  return all;
}

void Devices::change_opencl(std::optional<TransportKind> transport, std::string cl_device) {
  if (transport == options_.transport && cl_device == options_.cl_device) return;
  for (const Api api : {Api::cl, Api::vk}) {
    backends_.erase(api);
    why_missing_.erase(api);
    clocks_.erase(api);
  }
  options_.transport = transport;
  options_.cl_device = std::move(cl_device);
}

Limits Devices::limits(Api api, Format format) {
  Limits limits = backend(api).limits(format);
  if (options_.watchdog_seconds && !info_of(api).is_host())
    limits.watchdog_seconds = options_.watchdog_seconds;
  return limits;
}

Clock Devices::clock(Api api) {
  if (info_of(api).is_host()) return Clock::host;
  // The probe's own jobs ask too, and must get the clock that is being checked.
  const auto [known, is_new] = clocks_.emplace(api, Clock::device);
  try {
    if (is_new && !has_reliable_clock(*this, api)) known->second = Clock::host;
  } catch (...) {
    clocks_.erase(known);
    throw;
  }
  return known->second;
}

bool Devices::fits_gl(Size size, Format format) const {
  return gl_ && fits_device(size, format, gl_->limits());
}

gl::Texture Devices::allocate(Size size, Format format) {
  static_cast<void>(gl());
  for (const auto& [api, open] : backends_)
    if (auto shared = open->allocate_shared(size, format)) return std::move(*shared);
  return {size, gl::storage_format(format)};
}

std::unique_ptr<Context> no_context() { fail(ErrorCode::unavailable, "it was not started"); }

}  // namespace mipfold
