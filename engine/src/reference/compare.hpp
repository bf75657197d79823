#pragma once

#include "reference/reference.hpp"

namespace mipfold::reference {

/// How far an image is from the right answer, at its worst texel.
struct Distance {
  /// In 8-bit codes, or for floats relative to the footprint's mean absolute value. Infinite where one side
  /// is finite and the other is not.
  double error = 0;
  /// In units of the most that an exact result may be off.
  double tolerances = 0;
  /// In steps of the format, from the rounded answer.
  double steps = 0;

  [[nodiscard]] bool is_exact() const { return tolerances <= 1; }
  void widen(const Distance& other);
};

[[nodiscard]] Distance compare(const Texel& texel, const Level& expected, std::size_t index);
[[nodiscard]] Distance compare(ImageView image, const Level& expected);

}  // namespace mipfold::reference
