#include "core/patterns.hpp"
#include "interop/frame_ring.hpp"
#include "interop/transport.hpp"
#include "plan/basic.hpp"

namespace mipfold {
namespace {

// Extension lists and error codes do not show reliably whether a driver shares, so this sends real pixels.
// The second pattern shows that later changes arrive too.
void round_trip(Transport& transport) {
  constexpr Size size{37, 21};
  const Limits limits = transport.device().limits(transport.storage(rgba8));
  FrameRing ring(transport, plan_box(ShaderKind::opencl, make_task(size, rgba8, {By{1}}), {}, limits), 0);
  for (const char* pattern : {"noise", "gradient"}) {
    const Image sent = make_pattern(pattern, size);
    ring.run_frame([&](const gl::Texture& source) { gl::upload(source.region(), sent.view()); },
                   [&](std::span<const gl::Texture> results) {
                     if (gl::download(results.front().region(), sent.format()) != sent)
                       fail(ErrorCode::unavailable,
                            "the driver accepted every call, but the pixels did not arrive");
                   });
  }
}

std::unique_ptr<Transport> open_checked(TransportKind kind, const ocl::Device& device,
                                        TransportMethod method) {
  constexpr std::array makers{interop::make_gl_sharing, interop::make_external_memory,
                              interop::make_host_copy};
  return ocl::guarded([&] {
    auto transport = makers.at(static_cast<std::size_t>(kind))(device, method);
    round_trip(*transport);
    return transport;
  });
}

}  // namespace

std::unique_ptr<Transport> open_transport(TransportKind kind, const ocl::DeviceEntry& entry,
                                          Finishes finishes) {
  try {
    const ocl::Device device =
        kind == TransportKind::gl_sharing ? interop::device_sharing_with_gl(entry) : ocl::Device(entry);
    std::string why_finishes;
    try {
      if (finishes == Finishes::if_needed) return open_checked(kind, device, fastest_method(kind));
    } catch (const Error& error) {
      why_finishes = error.what();
    }
    auto transport = open_checked(kind, device, TransportMethod::finishes);
    transport->why_finishes = why_finishes;
    return transport;
  } catch (const Error& error) {
    throw Error(ErrorCode::unavailable, error.what());
  }
}

}  // namespace mipfold
