#include "measure/hand_overs.hpp"

#include <vector>

#include "backends/cl/runtime/backend.hpp"
#include "measure/frame_loop.hpp"

namespace mipfold {
namespace {

FrameRate checked_rate(FrameLoop& loop, const Comparison::Entry& entry, const std::function<void()>& tick) {
  const FrameRate rate = loop.rate(tick);
  if (entry.info.distance) loop.check(entry.expected->answer.back(), *entry.info.distance);
  return rate;
}

FrameLoop loop_of(Source& source, const Comparison::Entry& entry, int late) {
  if (entry.info.api() != Api::cl) return {source, *entry.job};
  return {source, *ocl::ClBackend::of(source.devices()).transport(), entry.job->plan(), late};
}

// The transport may keep its pixels in another kind of memory, so it needs a plan of its own.
Plan plan_over(Transport& transport, Devices& devices, const Comparison::Entry& entry) {
  const Task& task = entry.expected->task;
  Limits limits = devices.limits(Api::cl, task.format);
  limits.storage = transport.storage(task.format);
  Plan plan = make_plan(entry.info.used, task, limits);
  devices.offload([&] { transport.device().build_programs(plan); });
  return plan;
}

}  // namespace

FrameRate frame_rate_of(Source& source, const Comparison::Entry& entry, int late,
                        const std::function<void()>& tick) {
  FrameLoop loop = loop_of(source, entry, late);
  return checked_rate(loop, entry, tick);
}

TracedFrames trace_frames(Source& source, const Comparison::Entry& entry,
                          std::optional<TransportKind> transport, int late,
                          const std::function<void()>& tick) {
  TracedFrames traced{entry.info.label(), transport};
  Devices& devices = source.devices();
  try {
    if (!entry.can_sample()) throw Error(ErrorCode::unsupported, entry.info.reason);
    if (!entry.info.tiles.empty() || !source.fits_gl())
      fail(ErrorCode::unsupported, "the image is too large for one texture");
    std::unique_ptr<Transport> other;
    if (transport != entry.info.transport)
      other = open_transport(transport.value(), ocl::ClBackend::of(devices).device().entry(),
                             devices.options().finishes);
    traced.method = other ? other->method() : entry.info.transport_method;
    FrameLoop loop = other ? FrameLoop(source, *other,
                                       ocl::guarded([&] { return plan_over(*other, devices, entry); }), late)
                           : loop_of(source, entry, late);
    traced.rate = checked_rate(loop, entry, tick);
    traced.timeline = loop.timeline();
    traced.gl_clock = devices.clock(Api::gl);
    if (transport) traced.opencl_clock = devices.clock(Api::cl);
    if (traced.opencl_clock == Clock::host)
      std::erase_if(traced.timeline.spans,
                    [](const Timeline::Span& span) { return span.lane == Timeline::Lane::opencl; });
  } catch (const Error& error) {
    return {traced.strategy, transport, traced.method, error.what()};
  }
  return traced;
}

}  // namespace mipfold
