#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "backends/gl/context.hpp"
#include "backends/gl/device.hpp"
#include "mipfold/error.hpp"
#include "runtime/backend.hpp"
#include "runtime/tuning.hpp"

namespace mipfold {

struct DeviceOptions {
  std::optional<TransportKind> transport{};  ///< Empty takes the first that works.
  std::string cl_device{};  ///< A number from `doctor`, or part of a name. Empty prefers OpenGL's GPU.
  std::string gl_device{};  ///< The same for OpenGL, which the context must have been opened on.
  std::optional<double> watchdog_seconds{};  ///< In place of Limits::watchdog_seconds.
  Tuning tuning{};
  Finishes finishes = Finishes::if_needed;
  std::string vk_device{};  ///< Like cl_device.
  /// If it is set, Vulkan runs under its validation layer, whose messages come here.
  std::function<void(std::string_view)> on_vulkan_complaint{};
};

using Offload = std::function<void(const std::function<void()>& work)>;
inline void run_here(const std::function<void()>& work) { work(); }

/// What times the passes.
enum class Clock { device, host };

/// The GL context, which holds every source and result, and a back end for each API. Any API may be missing.
/// Whatever needs it then throws ErrorCode::unavailable, with the reason.
class Devices {
 public:
  using ContextOpener = std::function<std::unique_ptr<Context>()>;

  /// Opens GL at once, and the other APIs when they are first needed.
  Devices(const ContextOpener& open_context, DeviceOptions options);
  Devices(const Devices&) = delete;
  Devices& operator=(const Devices&) = delete;
  ~Devices();

  [[nodiscard]] const DeviceOptions& options() const { return options_; }
  [[nodiscard]] bool has_gl() const { return gl_.has_value(); }
  [[nodiscard]] gl::Device& gl();
  /// "GLX", "EGL" or "WGL".
  [[nodiscard]] std::string_view gl_binding();

  Backend& backend(Api api);
  /// Opens the back end if it can. Doing so before the first texture is made saves external memory a copy.
  bool try_open(Api api);
  /// What info() gives for each back end that is open.
  [[nodiscard]] std::vector<DeviceInfo> open_devices() const;

  /// If these are new, closes OpenCL and Vulkan, so that they open with them next. No texture from allocate()
  /// and no job may be left.
  void change_opencl(std::optional<TransportKind> transport, std::string cl_device);

  /// Runs slow work that makes no GL call, and returns when it is done. A window replaces it, to stay
  /// responsive.
  Offload offload = run_here;

  [[nodiscard]] const DeviceInfo& info(Api api) { return backend(api).info(); }
  [[nodiscard]] Limits limits(Api api, Format format);
  /// The device's own clock, if that agrees with the host's. The first call for an API runs a probe.
  [[nodiscard]] Clock clock(Api api);

  /// Whether GL can hold such a texture.
  [[nodiscard]] bool fits_gl(Size size, Format format) const;
  [[nodiscard]] gl::Texture allocate(Size size, Format format);

 private:
  DeviceOptions options_;
  // Members are destroyed in reverse order. The back ends must go before the GL context that they share with.
  std::unique_ptr<Context> context_;
  std::optional<gl::Device> gl_;
  std::string why_no_gl_;
  std::map<Api, std::unique_ptr<Backend>> backends_;
  std::map<Api, Error> why_missing_;
  std::map<Api, Clock> clocks_;
};

/// Times several milliseconds of work by the device's clock and by the host's, and returns whether they
/// agree. llvmpipe's timer queries miss most of the work, and some OpenCL drivers' events always read 0.
[[nodiscard]] bool has_reliable_clock(Devices& devices, Api api);

/// A ContextOpener for running without GL.
[[nodiscard]] std::unique_ptr<Context> no_context();

}  // namespace mipfold
