#pragma once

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

/// Whether the medians are no further apart than their noise.
[[nodiscard]] bool is_tie(const Timing& a, const Timing& b);

}  // namespace mipfold
