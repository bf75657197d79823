#pragma once

#include <chrono>
#include <utility>

namespace mipfold {

/// The host's clock.
class Stopwatch {
 public:
  /// The microseconds since the last lap, or the start.
  double lap() {
    const auto now = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::micro>(now - std::exchange(start_, now)).count();
  }
  /// The same, without starting a lap.
  [[nodiscard]] double elapsed() const { return Stopwatch(*this).lap(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Body>
[[nodiscard]] double host_microseconds(const Body& body) {
  Stopwatch watch;
  body();
  return watch.lap();
}

}  // namespace mipfold
