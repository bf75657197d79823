#pragma once

#include <memory>
#include <span>
#include <vector>

#include "backends/cl/surface.hpp"
#include "backends/gl/texture.hpp"
#include "interop/frame_tracer.hpp"
#include "interop/transport_kind.hpp"

namespace mipfold {

/// A source texture and its results, which go to OpenCL and back together, so that a frame pays for only one
/// hand-over. The three steps come in this order, and GL must not use the textures from the first to the
/// last.
class HandOver {
 public:
  HandOver() = default;
  HandOver(const HandOver&) = delete;
  HandOver& operator=(const HandOver&) = delete;
  virtual ~HandOver() = default;

  /// The source, then the results. No copy of one may outlive the hand-over.
  [[nodiscard]] virtual std::vector<ocl::Surface> surfaces() const = 0;

  /// Makes OpenCL's next commands follow GL's work so far.
  virtual void acquire() = 0;
  /// Ends OpenCL's use of the textures, and submits its commands.
  virtual void release() = 0;
  /// Makes GL's next commands follow those. Other hand-overs may be acquired and released before it.
  virtual void receive() = 0;
};

/// One way for textures to reach OpenCL and come back. It owns the OpenCL context, since sharing needs its
/// own.
class Transport {
 public:
  Transport(ocl::Device device, TransportMethod method) : device_(std::move(device)), method_(method) {}
  virtual ~Transport() = default;

  [[nodiscard]] ocl::Device& device() { return device_; }
  [[nodiscard]] FrameTracer& tracer() { return tracer_; }
  [[nodiscard]] TransportMethod method() const { return method_; }
  [[nodiscard]] virtual Storage storage(Format /*format*/) { return Storage::images; }

  /// A texture that this transport can link without a shared copy.
  [[nodiscard]] virtual gl::Texture allocate(Size size, Format format) {
    return {size, gl::storage_format(format)};
  }
  /// The textures must outlive the hand-over. Throws ErrorCode::unsupported if the driver refuses a format.
  [[nodiscard]] virtual std::unique_ptr<HandOver> link(const Plan& plan, const gl::Texture& source,
                                                       std::span<const gl::Texture> results) = 0;

  /// Why it has fallen back on finishes. Empty if it has not, or if they were asked for.
  std::string why_finishes;

 private:
  ocl::Device device_;
  TransportMethod method_;
  FrameTracer tracer_;
};

/// Opens a transport for the current GL context, and sends pixels through it both ways. Throws
/// ErrorCode::unavailable, with the reason, unless they arrive.
[[nodiscard]] std::unique_ptr<Transport> open_transport(TransportKind kind, const ocl::DeviceEntry& entry,
                                                        Finishes finishes = Finishes::if_needed);

namespace interop {

/// As the last member of a hand-over, it keeps the others alive until OpenCL has finished with them.
class QueueGuard {
 public:
  explicit QueueGuard(const ocl::Device& device) : queue_(device.queue()()) {}
  QueueGuard(const QueueGuard&) = delete;
  QueueGuard& operator=(const QueueGuard&) = delete;
  ~QueueGuard() { clFinish(queue_); }

 private:
  cl_command_queue queue_;
};

/// The kind of device that make_gl_sharing() needs.
[[nodiscard]] ocl::Device device_sharing_with_gl(const ocl::DeviceEntry& entry);
/// If the drivers lack the method, either these or the first link throw.
[[nodiscard]] std::unique_ptr<Transport> make_gl_sharing(ocl::Device device, TransportMethod method);
[[nodiscard]] std::unique_ptr<Transport> make_external_memory(ocl::Device device, TransportMethod method);
[[nodiscard]] std::unique_ptr<Transport> make_host_copy(ocl::Device device, TransportMethod method);

}  // namespace interop
}  // namespace mipfold
