#pragma once

#include <functional>
#include <span>

namespace mipfold {

struct Timing {
  double median = 0;
  double min = 0;
  double noise = 0;  ///< The interquartile range over the median.
  int samples = 0;
};

/// `samples` must not be empty.
[[nodiscard]] Timing summarise(std::span<const double> samples);

/// Calls `sample` once to warm up, and then `count` times.
[[nodiscard]] Timing sample_times(int count, const std::function<double()>& sample);

/// Whether the medians are no further apart than their noise.
[[nodiscard]] bool is_tie(const Timing& a, const Timing& b);

}  // namespace mipfold
