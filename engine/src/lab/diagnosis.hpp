#pragma once

#include "runtime/devices.hpp"

namespace mipfold::lab {

/// What works on this machine and how fast, and why the rest does not. An empty `problem` means that it
/// works.
struct Diagnosis {
  /// Bytes a microsecond, and microseconds. What does not apply, or could not be measured, is empty.
  struct Speeds {
    std::optional<double> read{};
    std::optional<double> upload{};
    std::optional<double> upload_pinned{};
    std::optional<double> download{};
    std::optional<double> launch_us{};
  };
  struct Device {
    DeviceInfo info{};
    std::string problem{};
    std::optional<Limits> limits{};
    Speeds speeds{};
    std::optional<Clock> clock{};
  };
  struct MipmapGrade {
    std::string_view subject;
    double error = 0;  ///< Out of 255, at level 1.
  };
  struct Renderer {
    Device device{};
    std::optional<std::size_t> number{};  ///< For --gl-device. Empty if EGL does not list it.
    gl::Identity identity{};
    std::string binding{};
    std::vector<MipmapGrade> mipmap{};
  };
  struct TransportCheck {
    TransportKind kind;
    std::string problem{};
    std::optional<double> cost_us{};  ///< A frame, less the kernel.
    std::optional<TransportMethod> method{};
    std::string why_finishes{};
  };
  struct OpenClDevice {
    Device device;
    std::string platform;
    std::vector<TransportCheck> transports{};
  };
  struct VulkanGpu {
    Device device;
    std::vector<TransportCheck> transports{};
  };

  /// The first is the one that the other commands use, or says why there is none.
  std::vector<Renderer> gl{};
  std::vector<OpenClDevice> opencl{};
  std::string opencl_problem{};
  std::vector<std::string> platform_problems{};
  std::vector<std::string> missing_libraries{};
  Device cpu{};
  std::vector<VulkanGpu> vulkan{};
  std::string vulkan_problem{};
};

/// The size of the image whose frame the transports are timed on.
inline constexpr Size frame_source{2048, 2048};

/// Opens every device in turn, so no GL context may be current. The first opener is the one that other
/// commands use, and the transports are tried with it. The rest are EGL's devices.
[[nodiscard]] Diagnosis diagnose(std::span<const Devices::ContextOpener> openers,
                                 const std::function<void(std::string_view)>& progress);

[[nodiscard]] std::string to_text(const Diagnosis& diagnosis);
[[nodiscard]] std::string to_json(const Diagnosis& diagnosis);

}  // namespace mipfold::lab
