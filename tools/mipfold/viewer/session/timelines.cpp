#include "viewer/session/timelines.hpp"

#include <algorithm>

namespace mipfold::viewer {
namespace {

Choice first_in(Api api, const View& view, const char* otherwise) {
  const auto found = std::ranges::find_if(view.slots, [&](const Choice& choice) {
    return choice.strategy().api == api && !choice.strategy().is_auto() && !is_file_mips(choice);
  });
  return found != view.slots.end() ? *found : Choice::parse(otherwise);
}

}  // namespace

bool Timelines::update(const View& view) {
  if (view.mode != Mode::timeline) return false;
  const std::vector choices{first_in(Api::gl, view, "compute.fused"), first_in(Api::cl, view, "cl.fused")};
  if (choices == traced_choices_) return false;

  measurements_.update_reference();
  std::vector<TracedFrames> traced;
  const auto trace = [&](const Comparison::Entry& entry, std::optional<TransportKind> transport) {
    const ProgressScope progress(status_,
                                 {fmt::format("Tracing {}", transport ? to_string(*transport) : "OpenGL"),
                                  (static_cast<double>(traced.size()) + 0.5) / (transport_kinds.size() + 1)});
    tick_();
    devices_.flush().wake(Api::gl);
    traced.push_back(trace_frames(image_.source(), entry, transport, view.setup.late, tick_));
  };
  for (const Choice& choice : choices) {
    const Comparison::Entry& entry = measurements_.prepare(choice, max_freeze_seconds);
    if (choice.strategy().api == Api::gl)
      trace(entry, std::nullopt);
    else
      for (const TransportKind kind : transport_kinds) trace(entry, kind);
    measurements_.comparison().remove(entry);
  }
  traced_ = std::move(traced);
  traced_choices_ = choices;
  return true;
}

}  // namespace mipfold::viewer
