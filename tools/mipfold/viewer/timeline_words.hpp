#pragma once

#include <span>
#include <string>

#include "measure/hand_overs.hpp"

namespace mipfold::viewer {

/// Such as "cl.fused over external-memory with semaphores".
[[nodiscard]] std::string title_of(const TracedFrames& traced);
/// Such as "every 131 µs, host busy 45 µs".
[[nodiscard]] std::string short_rate_text(const FrameRate& rate);
/// Says why it has no timeline.
[[nodiscard]] std::string problem_text(const TracedFrames& traced);
/// Compares the transport whose frames follow each other soonest with GL alone, which must come first.
[[nodiscard]] std::string timelines_verdict(std::span<const TracedFrames> all);
/// A line for each, and an empty one after the last.
[[nodiscard]] std::string timelines_text(std::span<const TracedFrames> all);

}  // namespace mipfold::viewer
