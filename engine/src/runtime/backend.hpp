#pragma once

#include <memory>

#include "backends/gl/texture.hpp"
#include "interop/transport_kind.hpp"
#include "plan/plan.hpp"

namespace mipfold {

class Devices;
class Job;
class Source;

struct DeviceInfo {
  std::string name;
  std::string driver;
  Processor processor = Processor::cpu;
  /// How textures reach the device from GL, if its API has a choice of ways.
  std::optional<TransportKind> transport{};
  /// Whether it is other hardware than GL's, so that their times compare more than two APIs.
  bool is_off_gl_device = false;
  /// Why each device that comes before this one was not used.
  std::vector<std::string> skipped_devices{};
  std::optional<TransportMethod> transport_method{};
  std::string why_finishes{};  ///< Set if the transport's faster method does not work.
};

/// One API on one device. Each folder under backends/ has one, in its runtime/ folder.
class Backend {
 public:
  virtual ~Backend() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual Limits limits(Format format) = 0;
  [[nodiscard]] virtual std::unique_ptr<Job> make_job(Source& source, Plan plan) = 0;
  /// Waits for all queued work.
  virtual void finish() {}
  /// Queues flush_plan(), without waiting. Only a GPU needs it.
  virtual void flush_gpu_caches() {}
  /// A texture that this API can use without a copy, if ordinary ones will not do.
  [[nodiscard]] virtual std::optional<gl::Texture> allocate_shared(Size /*size*/, Format /*format*/) {
    return std::nullopt;
  }
};

[[nodiscard]] std::unique_ptr<Backend> open_gl_backend(Devices& devices);
[[nodiscard]] std::unique_ptr<Backend> open_cl_backend(Devices& devices);
[[nodiscard]] std::unique_ptr<Backend> open_cpu_backend(Devices& devices);
[[nodiscard]] std::unique_ptr<Backend> open_vk_backend(Devices& devices);

/// One row of the table of APIs.
struct ApiInfo {
  Api api;
  std::string_view key;  ///< In JSON.
  std::string_view name;
  std::string_view work;                 ///< What its device time is spent on.
  std::string_view overhead;             ///< What the rest of its frame time is spent on.
  std::vector<ShaderKind> shader_kinds;  ///< Compute first. Empty for the host.
  /// Throws ErrorCode::unavailable, with the reason, if the API is missing.
  std::unique_ptr<Backend> (*open)(Devices& devices);

  [[nodiscard]] bool is_host() const { return shader_kinds.empty(); }
};
[[nodiscard]] std::span<const ApiInfo> apis();
[[nodiscard]] const ApiInfo& info_of(Api api);
[[nodiscard]] inline std::string_view to_string(Api api) { return info_of(api).name; }

}  // namespace mipfold
