#include "measure/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace mipfold {

Timing summarise(std::span<const double> samples) {
  std::vector<double> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted);
  const auto quantile = [&](double share) {
    const double place = share * static_cast<double>(sorted.size() - 1);
    const double below = std::floor(place);
    return std::lerp(sorted[static_cast<std::size_t>(below)],
                     sorted[static_cast<std::size_t>(std::ceil(place))], place - below);
  };
  const double median = quantile(0.5);
  return {median, sorted.front(), median > 0 ? (quantile(0.75) - quantile(0.25)) / median : 0,
          static_cast<int>(sorted.size())};
}

Timing sample_times(int count, const std::function<double()>& sample) {
  sample();
  std::vector<double> samples(count);
  std::ranges::generate(samples, sample);
  return summarise(samples);
}

bool is_tie(const Timing& a, const Timing& b) {
  return std::abs(a.median - b.median) <= std::max(a.noise * a.median, b.noise * b.median);
}

}  // namespace mipfold
