#pragma once

#include <chrono>

#include "measure/comparison.hpp"

namespace mipfold::viewer {

/// A strategy that takes longer runs only after a click, because the window freezes while it runs.
inline constexpr double max_freeze_seconds = 0.15;
/// The number of samples for a strategy that is not on screen.
inline constexpr std::size_t ranked_samples = 5;

/// Only an idle user's frames wait for strategies that are not on screen. A busy user's wait for no slow run.
enum class User { idle, recording, busy };

[[nodiscard]] bool would_freeze(const Comparison::Entry& entry);

/// Decides what to time in a frame. A fast strategy runs in every frame, and a slow one pauses between runs.
class Scheduler {
 public:
  /// `ranked` is a strategy that is not on screen and still needs samples, or null.
  void sample(Comparison& comparison, std::span<Comparison::Entry* const> shown, Comparison::Entry* ranked,
              User user);

 private:
  using Clock = std::chrono::steady_clock;
  struct Pace {
    Clock::time_point due{};
    double cost_us = 0;
    std::size_t turns = 0;
  };

  std::map<std::size_t, Pace> slots_;
};

}  // namespace mipfold::viewer
