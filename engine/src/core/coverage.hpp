#pragma once

#include <algorithm>
#include <cmath>

#include "core/format.hpp"

namespace mipfold {

/// --coverage sorts a level's alphas into this many bins, and treats all in one bin alike. Otherwise rounding
/// would separate equal alphas, differently on each device.
inline constexpr int coverage_bins = 8192;

/// Bin b starts at (b - offset) / (bins - 1), which keeps the edges away from the round fractions where real
/// alphas cluster.
inline constexpr double coverage_bin_offset = 0.381966;

/// The factor that this alpha really gets, since scaling never takes it above 1.
[[nodiscard]] inline double coverage_gain(double alpha, double scale) {
  const double ceiling = std::max(alpha, 1.0);
  return alpha * scale > ceiling ? ceiling / alpha : scale;
}

/// The smallest stored alpha, from 0 to `top`, that passes an alpha test at `threshold`.
[[nodiscard]] inline int min_passing_code(double threshold, double top) {
  return static_cast<int>(std::ceil(threshold * top - 1e-6));
}

/// The smallest unrounded alpha that is stored as at least `threshold`.
[[nodiscard]] inline double coverage_edge(Format format, double threshold) {
  if (is_float(format)) return threshold;
  const double top = max_code(format, channel_count(format) - 1);
  return (min_passing_code(threshold, top) - 0.5) / top;
}

}  // namespace mipfold
