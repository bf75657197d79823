#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>

#include "plan/table.hpp"

// `mipfold export` copies the inside of this namespace. So it is C++17, and uses only the names that
// assets/export/any_size/plan.hpp.in defines.
namespace mipfold {

// The tables of the shaders fused_walk and fused_pieces, which explain their layout.

/// The levels that fused_walk stores itself. It leaves pieces of the later ones.
constexpr int walk_levels = 3;
/// The rows that it reads at a time.
constexpr int band_rows = 4;
/// In vec4s: six of weights, and two for each of up to 13 parts.
constexpr int max_band_entry_size = 32;
constexpr int pieces_header_words = 7;

/// How fused_walk cuts the source. A work-group owns one strip.
struct Strips {
  Size source;
  int lanes = 0;
  int height = 8;  ///< A multiple of 8.

  /// Tall strips have less halo and fewer pieces. So there are only as many as a large GPU runs at once.
  static Strips cut(Size source, int lanes, int per_multiprocessor) {
    constexpr int multiprocessors = 132;
    Strips strips{source, lanes};
    const int down = std::max(1, multiprocessors * per_multiprocessor / strips.count().width);
    strips.height = std::clamp(ceil_div(source.height, 8 * down) * 8, 16, 512);
    return strips;
  }

  /// The columns and rows of the next strips that a work-group also reads.
  [[nodiscard]] int halo() const { return source.width % 8 == 0 && source.height % 8 == 0 ? 0 : 8; }
  [[nodiscard]] int width() const { return 2 * lanes - halo(); }
  [[nodiscard]] Size count() const {
    return {ceil_div(source.width, width()), ceil_div(source.height, height)};
  }

  /// The grid that holds a level's pieces.
  [[nodiscard]] Size slots(int level) const {
    const Size texels = mip_size(source, level);
    return {texels.width + count().width - 1, texels.height + count().height - 1};
  }
  /// Where that grid starts in the buffer of all pieces.
  [[nodiscard]] int first_slot(int level) const {
    std::size_t first = 0;
    for (int earlier = walk_levels + 1; earlier < level; ++earlier) first += area(slots(earlier));
    return static_cast<int>(first);
  }
};

struct WalkTable {
  Table words;
  int band_entries = 0;  ///< Where they start. Both are counted in vec4s.
  int band_entry_size = 0;
};

/// Along one side, the weight of source texel i in a texel of a level. It is 0 if either does not exist.
using LevelWeight = std::function<double(int Size::*side, int level, int texel, int i)>;

namespace walking {

using Vector = std::array<std::int32_t, 4>;

// A slice is at most one texel of level 4 tall. Its weights are divided by this, so that no sum overflows.
constexpr double max_slice_rows = 32;

// It is one division of integers, so edges that coincide compare equal.
inline double edge_of(int texel, int texels, int side) { return static_cast<double>(texel) * side / texels; }

struct Piece {
  Vector places{1 << 8, 0, 0, 0};  // No part completes a piece of level 1, so a spare lane stores nothing.
  Vector end_weights{};
};

// `begin` and `end` count columns from the start of the strip.
inline Piece piece_between(const Strips& strips, int level, int slot, double begin, double end) {
  const double weight = 2 * strips.lanes * max_slice_rows *
                        static_cast<double>(area(mip_size(strips.source, level))) /
                        static_cast<double>(area(strips.source));
  const int first = static_cast<int>(std::ceil(begin / 2)) - 1;
  const auto last = static_cast<int>(end / 2);
  const auto word = [](double overlap) { return word_of(std::clamp(overlap, 0.0, 1.0)); };
  return {{level << 8 | (first + 1), strips.slots(level).width << 8 | last, slot, word_of(weight)},
          {word(2 * first + 1 - begin), word(2 * first + 2 - begin), word(end - 2 * last),
           word(end - 2 * last - 1)}};
}

// For each column of strips. No strip has more pieces than lanes.
inline std::vector<std::vector<Piece>> pieces_of(const Strips& strips, int last_level) {
  constexpr int run_columns = 16;
  const int width = strips.source.width;
  std::vector<std::vector<Piece>> all(strips.count().width);
  for (int level = walk_levels + 1; level <= last_level; ++level) {
    const int texels = mip_size(strips.source, level).width;
    const int first_slot = strips.first_slot(level);
    for (int texel = 0; texel < texels; ++texel) {
      const double begin = edge_of(texel, texels, width);
      const double end = edge_of(texel + 1, texels, width);
      for (auto strip = static_cast<int>(begin / strips.width()); strip * strips.width() < end; ++strip) {
        const int left = strip * strips.width();
        const int columns = std::min(strips.width(), width - left);
        // The columns past the strip are empty, so a piece that reaches them can end with a whole run.
        all[strip].push_back(
            piece_between(strips, level, first_slot + texel + strip, std::max(0.0, begin - left),
                          end - left < columns ? end - left : ceil_div(columns, run_columns) * run_columns));
      }
    }
  }
  return all;
}

inline std::vector<Vector> lane_entries(const Strips& strips, const LevelWeight& weight, int last_level) {
  std::vector<Vector> entries;
  int left = 0;
  for (std::vector<Piece>& in_strip : pieces_of(strips, last_level)) {
    in_strip.resize(strips.lanes);
    for (int lane = 0; lane < strips.lanes; ++lane) {
      entries.insert(entries.end(), {in_strip[lane].places, in_strip[lane].end_weights});
      const int x = left + 2 * lane;
      for (int level = 1; level <= walk_levels && strips.halo() != 0; ++level) {
        const auto word = [&](int texel, int i) { return word_of(weight(&Size::width, level, texel, i)); };
        const int own = x >> level;
        entries.push_back({word(own, x), word(own, x + 1), word(own - 1, x), word(own - 1, x + 1)});
      }
    }
    left += strips.width();
  }
  return entries;
}

// The start of a band's entry.
inline std::vector<Vector> row_weights(const LevelWeight& weight, int top) {
  std::vector<Vector> entry;
  for (int level = 1; level <= walk_levels; ++level) {
    for (const int before : {0, 1}) {
      Vector& weights = entry.emplace_back();
      for (int y = top; y < top + band_rows; ++y)
        weights[y - top] = word_of(weight(&Size::height, level, (y >> level) - before, y));
    }
  }
  return entry;
}

// Each band's parts go from its bottom to its top.
inline void add_parts(std::vector<std::vector<Vector>>& entries, const Strips& strips, int last_level) {
  constexpr int last_part_of_band = 1;
  const int height = strips.source.height;
  std::map<double, int, std::greater<>> flags_at;  // By the top edge of each part.
  for (int level = walk_levels + 1; level <= last_level; ++level) {
    const int texels = mip_size(strips.source, level).height;
    for (int texel = 0; texel < texels; ++texel) flags_at[edge_of(texel, texels, height)] |= 1 << level;
    for (int top = 0; top < height; top += strips.height) flags_at[top] |= 1 << level;
  }
  for (int band = 0; band < static_cast<int>(entries.size()); ++band)
    flags_at[band * band_rows] |= last_part_of_band;

  double bottom = height;
  for (const auto& [top, flags] : flags_at) {
    const int band = static_cast<int>(top) / band_rows;
    Vector weights{};
    for (int row = 0; row < band_rows; ++row) {
      const double y = band * band_rows + row;
      weights[row] = word_of(std::max(std::min(bottom, y + 1) - std::max(top, y), 0.0) / max_slice_rows);
    }
    entries[band].insert(entries[band].end(), {weights, {word_of(flags), 0, 0, 0}});
    bottom = std::min(bottom, top);
  }
}

}  // namespace walking

inline WalkTable walk_table(const Strips& strips, const LevelWeight& weight, int last_level,
                            int min_band_entry_size) {
  std::vector<walking::Vector> vectors = walking::lane_entries(strips, weight, last_level);
  WalkTable table{{}, static_cast<int>(vectors.size()), min_band_entry_size};

  std::vector<std::vector<walking::Vector>> entries(ceil_div(strips.source.height, 8) * 8 / band_rows);
  for (int band = 0; band < static_cast<int>(entries.size()) && strips.halo() != 0; ++band)
    entries[band] = walking::row_weights(weight, band * band_rows);
  walking::add_parts(entries, strips, last_level);
  for (const auto& entry : entries)
    if (static_cast<int>(entry.size()) > table.band_entry_size) table.band_entry_size = max_band_entry_size;
  for (auto& entry : entries) {
    entry.resize(table.band_entry_size);
    vectors.insert(vectors.end(), entry.begin(), entry.end());
  }
  for (const walking::Vector& vector : vectors)
    table.words.insert(table.words.end(), vector.begin(), vector.end());
  return table;
}

struct PiecesTable {
  Table words;
  int groups = 0;
};

inline PiecesTable pieces_table(const Strips& strips, int first_level, int count, int lanes) {
  PiecesTable table;
  // The last level has the most pieces to a texel and takes longest, so it gets the first groups.
  for (int level = first_level + count - 1; level >= first_level; --level) {
    const Size target = mip_size(strips.source, level);
    // A lane takes 2×2 pieces at a time.
    const auto log2_of_team = [&](int Size::*side) {
      const int most = ceil_div(strips.count().*side, target.*side) + (target.*side > 1 ? 1 : 0);
      int log2 = 0;
      while (2 << log2 < most) ++log2;
      return log2;
    };
    int across = log2_of_team(&Size::width);
    int down = log2_of_team(&Size::height);
    while (1 << (across + down) > lanes) --(down >= across ? down : across);
    table.words.insert(table.words.begin(), {table.groups, target.width, target.height, across, down,
                                             strips.first_slot(level), strips.slots(level).width});
    table.groups += ceil_div(static_cast<int>(area(target)), lanes >> (across + down));
  }
  return table;
}

}  // namespace mipfold
