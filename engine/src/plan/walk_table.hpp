#pragma once

#include <span>

#include "plan/table.hpp"

namespace mipfold {

/// The levels that shaders/strategies/fused_walk.glsl stores itself. It leaves pieces of the later ones.
inline constexpr int walk_levels = 3;
/// The rows that it reads at a time.
inline constexpr int band_rows = 4;

/// How that shader cuts the source. A work-group owns one strip.
struct Strips {
  Size source;
  int lanes = 0;
  int height = 8;  ///< A multiple of 8.

  /// The columns and rows of the next strips that a work-group also reads.
  [[nodiscard]] int halo() const { return source.width % 8 == 0 && source.height % 8 == 0 ? 0 : 8; }
  [[nodiscard]] int width() const { return 2 * lanes - halo(); }
  [[nodiscard]] Size count() const {
    return {ceil_div(source.width, width()), ceil_div(source.height, height)};
  }
  /// The grid that holds a level's pieces. See shaders/strategies/fused_pieces.glsl.
  [[nodiscard]] Size slots(int level) const;
  /// Where that grid starts in the buffer of all pieces.
  [[nodiscard]] int first_slot(int level) const;
};

struct WalkTable {
  Table words;
  int band_entries = 0;  ///< Where they start. Both are counted in vec4s.
  int band_entry_size = 0;
};

/// `first_levels` has the weights on the source of up to three levels.
[[nodiscard]] WalkTable walk_table(const Strips& strips, std::span<const Resampling> first_levels,
                                   int last_level);

}  // namespace mipfold
