#pragma once

#include <optional>
#include <string>

#include "interop/timeline.hpp"
#include "measure/comparison.hpp"

namespace mipfold {

/// A strategy's frames over one transport, or in GL alone.
struct TracedFrames {
  std::string strategy;
  std::optional<TransportKind> transport{};
  std::optional<TransportMethod> method{};
  std::string problem{};  ///< If it is set, the fields below are empty.
  FrameRate rate{};
  Timeline timeline{};
  Clock gl_clock = Clock::device;
  Clock opencl_clock = Clock::device;  ///< With the host's, the timeline has no OpenCL spans.
};

/// The frames of an entry that hands its textures over, by the transport that is in use.
[[nodiscard]] FrameRate frame_rate_of(Source& source, const Comparison::Entry& entry, int late,
                                      const std::function<void()>& tick);

/// An OpenCL entry needs a transport, which is opened beside the one in use if it is another. A GL entry
/// takes none. A failure is given as the result's `problem`.
[[nodiscard]] TracedFrames trace_frames(Source& source, const Comparison::Entry& entry,
                                        std::optional<TransportKind> transport, int late,
                                        const std::function<void()>& tick);

}  // namespace mipfold
