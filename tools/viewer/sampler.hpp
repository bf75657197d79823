#pragma once

#include <chrono>

#include "measure/comparison.hpp"

namespace mipfold::viewer {

/// A strategy whose one run would take longer waits for a click, because the window stands still meanwhile.
inline constexpr double patience_seconds = 0.15;
/// A strategy that is only ranked is sampled this often, and then left alone.
inline constexpr std::size_t ranked_samples = 7;

enum class User { idle, busy };

[[nodiscard]] bool would_freeze(const Comparison::Entry& entry);

/// Decides what is timed in a frame. What is on screen is reduced in every frame if it is fast, and the rest
/// of the figures are taken one a frame. Each rests for several times as long as it took.
class Sampler {
 public:
  /// `ranked` is a strategy that is not on screen and still needs samples, or null.
  void sample(Comparison& comparison, std::span<Comparison::Entry* const> shown, Comparison::Entry* ranked,
              User user);

 private:
  using Clock = std::chrono::steady_clock;
  struct Pace {
    Clock::time_point due{};
    double cost_us = 0;
  };

  /// `device_us` is what the work costs after `work` has returned.
  static bool take_turn(Pace& pace, User user, double device_us, double least_rest_us,
                        const std::function<void()>& work);

  std::map<std::size_t, Pace> slots_;
  Pace chores_;
  std::size_t turn_ = 0;
  std::size_t frames_ = 0;
  std::size_t ranked_turn_ = 0;
};

}  // namespace mipfold::viewer
