#include "runtime/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/parallel.hpp"
#include "cpu/step.hpp"
#include "interop/transport.hpp"
#include "platform/gl_binding.hpp"
#include "platform/posix.hpp"

namespace mipfold {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

std::vector<ocl::DeviceEntry> matching_devices(std::vector<ocl::DeviceEntry> all, const std::string& wanted) {
  if (wanted.empty()) return all;
  const bool is_number = wanted.find_first_not_of("0123456789") == std::string::npos;
  std::vector<ocl::DeviceEntry> found;
  std::string names;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (is_number ? wanted == std::to_string(i)
                  : mentions(all[i].name, wanted) || mentions(all[i].platform, wanted))
      found.push_back(all[i]);
    names += fmt::format("{}{}: {}", i == 0 ? "" : ", ", i, all[i].name);
  }
  if (found.empty())
    fail(ErrorCode::unavailable, "no OpenCL device matches '{}'; there is {}", wanted, names);
  return found;
}

}  // namespace

Devices::Devices(const ContextOpener& open_context, DeviceOptions options) : options_(std::move(options)) {
  try {
    context_ = open_context();
    gl_.emplace(context_->loader());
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

void Devices::open_on(const ocl::DeviceEntry& entry) {
  const std::optional<TransportKind> wanted = options_.transport;
  if (!has_gl() && wanted.value_or(TransportKind::host_copy) == TransportKind::host_copy) {
    lone_opencl_ = std::make_unique<ocl::Device>(entry);
    return;
  }
  for (const TransportKind kind : transport_kinds) {
    if (wanted && kind != wanted) continue;
    try {
      static_cast<void>(gl());
      transport_ = open_transport(kind, entry);
      return;
    } catch (const Error& error) {
      if (wanted)
        fail(ErrorCode::unavailable, "transport {} is unavailable: {}", to_string(kind), error.what());
      if (kind == transport_kinds.back()) throw;
    }
  }
}

void Devices::open_opencl() {
  const ocl::Survey survey = ocl::survey_devices();
  std::vector<std::string> problems = survey.problems;
  for (const ocl::DeviceEntry& entry : matching_devices(survey.devices, options_.cl_device)) {
    try {
      open_on(entry);
      passed_over_ = std::move(problems);
      return;
    } catch (const Error& error) {
      problems.push_back(fmt::format("OpenCL device {}: {}", entry.name, error.what()));
    }
  }
  fail(ErrorCode::unavailable, "{}", fmt::join(problems, "; "));
}

void Devices::change_opencl(std::optional<TransportKind> transport, std::string cl_device) {
  if (transport == options_.transport && cl_device == options_.cl_device) return;
  transport_.reset();
  lone_opencl_.reset();
  why_no_opencl_.reset();
  options_.transport = transport;
  options_.cl_device = std::move(cl_device);
}

bool Devices::try_opencl() {
  if (!transport_ && !lone_opencl_ && !why_no_opencl_) {
    try {
      open_opencl();
    } catch (const Error& error) {
      why_no_opencl_ = error;
    }
  }
  return !why_no_opencl_;
}

ocl::Device& Devices::opencl() {
  if (!try_opencl()) throw Error(*why_no_opencl_);
  return transport_ ? transport_->device() : *lone_opencl_;
}

Transport* Devices::transport() {
  opencl();
  return transport_.get();
}

TransportKind Devices::transport_kind() {
  return transport() != nullptr ? transport_->kind() : TransportKind::host_copy;
}

DeviceInfo Devices::info(Api api) {
  if (api == Api::gl) return {gl().renderer(), gl().version(), gl().limits().processor};
  if (api == Api::cpu)
    return {platform::processor_name(),
            fmt::format("{} threads, {}", thread_count(), cpu::instruction_set())};
  const ocl::DeviceEntry& entry = opencl().entry();
  return {entry.name, fmt::format("{} {}", entry.platform, entry.driver), entry.processor};
}

Limits Devices::limits(Api api, Format format) {
  if (api == Api::gl) return gl().limits();
  if (api == Api::cpu) return {.processor = Processor::cpu};
  return ocl::guarded([&] {
    const ocl::Device& device = opencl();
    Limits limits = device.limits(transport_ ? transport_->storage(format) : device.best_storage(format));
    limits.largest_filtered_side =
        device.has_images(format) ? device.limits(Storage::images).largest_side : 0;
    return limits;
  });
}

bool Devices::fits_gl(Size size, Format format) const {
  return gl_ && fits_device(size, format, gl_->limits());
}

gl::Texture Devices::allocate(Size size, Format format) {
  static_cast<void>(gl());
  return transport_ ? transport_->allocate(size, format) : gl::Texture(size, gl::storage_format(format));
}

std::unique_ptr<Context> no_context() { fail(ErrorCode::unavailable, "it was not started"); }

std::string_view to_string(Api api) {
  return std::array{"OpenGL", "OpenCL", "CPU"}.at(static_cast<std::size_t>(api));
}

}  // namespace mipfold
