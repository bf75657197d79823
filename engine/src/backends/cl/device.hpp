#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "backends/cl/errors.hpp"
#include "plan/plan.hpp"

namespace mipfold::ocl {

// NOLINTNEXTLINE(bugprone-exception-escape): the bindings throw from their own noexcept moves.
struct DeviceEntry {
  cl::Device device;
  std::string name;
  std::string platform;
  std::string driver;
  Hardware hardware;
};

struct Survey {
  std::vector<DeviceEntry> devices;   ///< Of every platform, GPUs first.
  std::vector<std::string> problems;  ///< One for each platform that offers none.
};
/// Throws ErrorCode::unavailable if there is no device.
[[nodiscard]] Survey survey_devices();

[[nodiscard]] cl_platform_id platform_of(const cl::Device& device);
[[nodiscard]] cl::ImageFormat image_format(Format format);

/// A context on one device, its queue, and the programs built for it.
class Device {
 public:
  /// `sharing` holds the context properties that name a GL context, if any. Throws, with the build log,
  /// unless the device's compiler works.
  explicit Device(DeviceEntry entry, std::span<const cl_context_properties> sharing = {});
  /// Uses the caller's queue.
  explicit Device(cl::CommandQueue queue);

  [[nodiscard]] const DeviceEntry& entry() const { return entry_; }
  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] const cl::CommandQueue& queue() const { return queue_; }

  [[nodiscard]] Limits limits(Storage storage) const;
  [[nodiscard]] bool has_images(Format format) const;
  /// Buffers on a CPU, where images are several times slower, and for formats that have no images.
  [[nodiscard]] Storage best_storage(Format format) const;

  /// Builds each text once.
  [[nodiscard]] cl::Program program(const std::string& text);
  /// Builds what an executor of the plan will need, so that another thread can do this slow part.
  void build_programs(const Plan& plan);

 private:
  void probe_loops();

  DeviceEntry entry_;
  cl::Context context_;
  cl::CommandQueue queue_;
  std::map<std::string, cl::Program> programs_;
  std::optional<int> loop_limit_;
};

}  // namespace mipfold::ocl
