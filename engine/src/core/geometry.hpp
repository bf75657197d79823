#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mipfold/request.hpp"

namespace mipfold {

inline constexpr int max_side = 65536;
/// Shaders and kernels count in 31 bits.
inline constexpr int max_shader_side = 32768;

template <class Integer>
[[nodiscard]] constexpr Integer ceil_div(Integer a, Integer b) {
  return (a + b - 1) / b;
}

/// Rounds down, for a negative `a` too. `b` must be positive.
template <class Integer>
[[nodiscard]] constexpr Integer floor_div(Integer a, Integer b) {
  return a / b - (a % b < 0 ? 1 : 0);
}

[[nodiscard]] inline std::size_t area(Size size) {
  return static_cast<std::size_t>(size.width) * static_cast<std::size_t>(size.height);
}
[[nodiscard]] std::string to_string(Size size);
/// Such as "by 32", "to 64x64" or "mips".
[[nodiscard]] std::string to_string(const Target& target);
/// The inverse of that.
[[nodiscard]] Target parse_target(std::string_view text);
/// Reads "640x480" or "640 × 480".
[[nodiscard]] Size parse_size(std::string_view text);

/// How one side shrinks. Target texel i covers [i × step, (i + 1) × step), cut off at the source's end.
/// Positions count 1/unit of a source texel, so that every edge is an integer.
struct Axis {
  int source = 1;
  int target = 1;
  int step = 1;
  int unit = 1;
  int offset = 0;  ///< Shifts every edge. Only a tile of a larger image has one.

  [[nodiscard]] static Axis even(int source, int target);
  [[nodiscard]] static Axis blocks(int source, int factor);

  [[nodiscard]] bool is_copy() const { return step == unit; }
  /// Whether every footprint is the same whole number of texels.
  [[nodiscard]] bool is_whole() const { return unit == 1 && source % step == 0; }
  /// No footprint overlaps more source texels than this.
  [[nodiscard]] int max_taps() const { return unit == 1 ? step : (step + 2 * unit - 2) / unit; }

  friend bool operator==(const Axis&, const Axis&) = default;
};

struct Footprint {
  Axis x;
  Axis y;

  [[nodiscard]] static Footprint even(Size source, Size target) {
    return {Axis::even(source.width, target.width), Axis::even(source.height, target.height)};
  }
  [[nodiscard]] Size source() const { return {x.source, y.source}; }
  [[nodiscard]] Size target() const { return {x.target, y.target}; }
  [[nodiscard]] bool is_whole() const { return x.is_whole() && y.is_whole(); }

  friend bool operator==(const Footprint&, const Footprint&) = default;
};

[[nodiscard]] Size mip_size(Size base, int level);
/// The levels of a whole chain, from level 0 down to 1×1.
[[nodiscard]] int mip_level_count(Size base);

/// One footprint for each image that the target asks for. Throws if the target is impossible.
[[nodiscard]] std::vector<Footprint> footprints(Size source, const Target& target);

}  // namespace mipfold
