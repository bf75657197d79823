#pragma once

#include "runtime/devices.hpp"

namespace mipfold {

/// What works on this machine, and why the rest does not. An empty `problem` means that it works.
struct Diagnosis {
  struct TransportCheck {
    TransportKind kind;
    std::string problem{};
  };
  struct OpenClDevice {
    DeviceInfo info;
    std::vector<TransportCheck> transports{};
  };

  std::optional<DeviceInfo> gl{};
  std::string gl_binding{};
  std::string gl_problem{};
  std::vector<OpenClDevice> opencl{};
  std::string opencl_problem{};
  DeviceInfo cpu{};
};

/// Sends pixels through every transport of every OpenCL device.
[[nodiscard]] Diagnosis diagnose(Devices& devices);

[[nodiscard]] std::string to_text(const Diagnosis& diagnosis);
[[nodiscard]] std::string to_json(const Diagnosis& diagnosis);

}  // namespace mipfold
