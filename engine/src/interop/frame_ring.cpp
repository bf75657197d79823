#include "interop/frame_ring.hpp"

namespace mipfold {
namespace {

std::vector<gl::Texture> result_textures(Transport& transport, const Plan& plan) {
  std::vector<gl::Texture> textures;
  for (SurfaceId id = result_surface(0); id < result_surface(plan.results); ++id)
    textures.push_back(transport.allocate(plan.surfaces[id], plan.format_of(id)));
  return textures;
}

}  // namespace

FrameRing::Slot::Slot(Transport& transport, const Plan& plan)
    : source(transport.allocate(plan.surfaces[source_surface], plan.format)),
      results(result_textures(transport, plan)),
      hand_over(transport.link(plan, source, results)),
      surfaces(ocl::with_scratch(hand_over->surfaces(), plan, transport.device())),
      executor(transport.device(), plan, surfaces) {}

FrameRing::FrameRing(Transport& transport, const Plan& plan, int late) : tracer_(transport.tracer()) {
  for (int slot = 0; slot <= late; ++slot) free_.emplace_back(transport, plan);
}

void FrameRing::run_frame(const WriteSource& write, const ReadResults& read) {
  using enum Timeline::Step;
  Slot& slot = free_.front();
  write(slot.source);
  tracer_.on_host(send, [&] { slot.hand_over->acquire(); });
  tracer_.on_host(passes, [&] { slot.executor.run([&] { return tracer_.event_for(passes); }); });
  tracer_.on_host(receive, [&] { slot.hand_over->release(); });
  under_way_.splice(under_way_.end(), free_, free_.begin());
  if (free_.empty()) read_oldest(read);
}

void FrameRing::drain(const ReadResults& read) {
  while (!under_way_.empty()) read_oldest(read);
}

void FrameRing::read_oldest(const ReadResults& read) {
  free_.splice(free_.end(), under_way_, under_way_.begin());
  tracer_.on_host(Timeline::Step::receive, [&] { free_.back().hand_over->receive(); });
  read(free_.back().results);
}

}  // namespace mipfold
