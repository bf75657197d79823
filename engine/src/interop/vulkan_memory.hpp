#pragma once

#include <cstdint>
#include <memory>

#include "backends/gl/texture.hpp"
#include "core/hardware.hpp"
#include "platform/shared_memory.hpp"

/// GL and OpenCL can only import memory and semaphores, so Vulkan makes them.
namespace mipfold::interop {

/// A dedicated allocation that holds one optimally tiled image.
class ExportedImage : public gl::Backing {
 public:
  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
  [[nodiscard]] virtual const platform::SharedHandle& memory() const = 0;
};

class ExportedSemaphore {
 public:
  virtual ~ExportedSemaphore() = default;
  [[nodiscard]] virtual const platform::SharedHandle& shared() const = 0;
};

class Exporter {
 public:
  virtual ~Exporter() = default;
  /// The exporter must outlive the image.
  [[nodiscard]] virtual std::unique_ptr<ExportedImage> allocate(Size size, Format format) = 0;
  /// A binary one, which the exporter must outlive too. Throws ErrorCode::unavailable if Vulkan exports none.
  [[nodiscard]] virtual std::unique_ptr<ExportedSemaphore> make_semaphore() = 0;
};

/// Throws ErrorCode::unavailable if Vulkan has no such device.
[[nodiscard]] std::unique_ptr<Exporter> open_exporter(const Uuid& device);

}  // namespace mipfold::interop
