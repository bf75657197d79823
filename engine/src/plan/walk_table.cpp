// The top of shaders/strategies/fused_walk.glsl has the layout of this table.
#include "plan/walk_table.hpp"

#include <array>
#include <cmath>
#include <map>

namespace mipfold {
namespace {

using Vector = std::array<std::int32_t, 4>;

constexpr int run_columns = 16;
constexpr int last_part_of_band = 1;
// A slice is at most one texel of level 4 tall. Its rows' weights are divided by this, so that no sum
// overflows.
constexpr double max_slice_rows = 32;

enum class Share { own, spill };

// The weight of source texel i in the texel of its own block, or in the one before.
std::int32_t weight_word(std::span<const Resampling> levels, Weights Resampling::*axis, int level, int i,
                         Share share) {
  if (level > std::ssize(levels)) return 0;
  const Weights& weights = levels[level - 1].*axis;
  const int texel = (i >> level) - (share == Share::spill ? 1 : 0);
  if (texel < 0 || texel >= std::ssize(weights)) return 0;
  const Taps& taps = weights[texel];
  return i >= taps.first && i < taps.end() ? word_of(taps.weights[i - taps.first]) : 0;
}

Boundaries level_edges(int side, int level) { return edges_of(Axis::even(side, std::max(1, side >> level))); }

struct Piece {
  Vector places;
  Vector end_weights{};
};

// For each column of strips. No strip has more pieces than lanes.
std::vector<std::vector<Piece>> pieces_of(const Strips& strips, int last_level) {
  std::vector<std::vector<Piece>> all(strips.count().width);
  for (int level = walk_levels + 1; level <= last_level; ++level) {
    const Boundaries edges = level_edges(strips.source.width, level);
    const double weight = 2 * strips.lanes * max_slice_rows *
                          static_cast<double>(area(mip_size(strips.source, level))) /
                          static_cast<double>(area(strips.source));
    const int first_slot = strips.first_slot(level);
    for (int texel = 0; texel + 1 < std::ssize(edges); ++texel) {
      for (auto strip = static_cast<int>(edges[texel] / strips.width());
           strip * strips.width() < edges[texel + 1]; ++strip) {
        const int left = strip * strips.width();
        const int columns = std::min(strips.width(), strips.source.width - left);
        const double begin = std::max(0.0, edges[texel] - left);
        // The columns past the strip are empty, so a piece that reaches them can end with a whole run.
        const double end = edges[texel + 1] - left < columns ? edges[texel + 1] - left
                                                             : ceil_div(columns, run_columns) * run_columns;
        const int first = static_cast<int>(std::ceil(begin / 2)) - 1;
        const auto last = static_cast<int>(end / 2);
        const auto word = [](double overlap) { return word_of(std::clamp(overlap, 0.0, 1.0)); };
        all[strip].push_back({{level << 8 | (first + 1), strips.slots(level).width << 8 | last,
                               first_slot + texel + strip, word_of(weight)},
                              {word(2 * first + 1 - begin), word(2 * first + 2 - begin), word(end - 2 * last),
                               word(end - 2 * last - 1)}});
      }
    }
  }
  return all;
}

void add_lane_entries(std::vector<Vector>& table, const Strips& strips, std::span<const Resampling> levels,
                      int last_level) {
  auto pieces = pieces_of(strips, last_level);
  for (int strip = 0; strip < std::ssize(pieces); ++strip) {
    // No part completes a piece of level 1, so the spare lanes store nothing.
    pieces[strip].resize(strips.lanes, Piece{{1 << 8, 0, 0, 0}});
    for (int lane = 0; lane < strips.lanes; ++lane) {
      const Piece& piece = pieces[strip][lane];
      const int x = strip * strips.width() + 2 * lane;
      table.insert(table.end(), {piece.places, piece.end_weights});
      for (int level = 1; level <= walk_levels && strips.halo() != 0; ++level) {
        const auto word = [&](int i, Share share) {
          return weight_word(levels, &Resampling::x, level, i, share);
        };
        table.push_back(
            {word(x, Share::own), word(x + 1, Share::own), word(x, Share::spill), word(x + 1, Share::spill)});
      }
    }
  }
}

// The entry of each band, so far with only the weights of the first levels.
std::vector<std::vector<Vector>> band_entries(const Strips& strips, std::span<const Resampling> levels) {
  std::vector<std::vector<Vector>> entries(ceil_div(strips.source.height, 8) * 8 / band_rows);
  for (int band = 0; band < std::ssize(entries) && strips.halo() != 0; ++band) {
    for (int level = 1; level <= walk_levels; ++level) {
      for (const Share share : {Share::own, Share::spill}) {
        Vector& weights = entries[band].emplace_back();
        for (int row = 0; row < band_rows; ++row)
          weights[row] = weight_word(levels, &Resampling::y, level, band * band_rows + row, share);
      }
    }
  }
  return entries;
}

// Each band's parts go from its bottom to its top.
void add_parts(std::vector<std::vector<Vector>>& entries, const Strips& strips, int last_level) {
  const int height = strips.source.height;
  std::map<double, int> flags_at;  // By the top edge of each part.
  for (int level = walk_levels + 1; level <= last_level; ++level) {
    for (const double edge : level_edges(height, level))
      if (edge < height) flags_at[edge] |= 1 << level;
    for (int top = 0; top < height; top += strips.height) flags_at[top] |= 1 << level;
  }
  double bottom = ceil_div(height, 8) * 8;
  for (int top = 0; top < bottom; top += band_rows) flags_at[top] |= last_part_of_band;

  for (auto part = flags_at.rbegin(); part != flags_at.rend(); ++part) {
    const auto [top, flags] = *part;
    const int first_row = static_cast<int>(top) / band_rows * band_rows;
    Vector weights{};
    for (int row = 0; row < band_rows; ++row) {
      const double y = first_row + row;
      const double overlap = std::min({bottom, y + 1, static_cast<double>(height)}) - std::max(top, y);
      weights[row] = word_of(std::max(overlap, 0.0) / max_slice_rows);
    }
    std::vector<Vector>& entry = entries[first_row / band_rows];
    entry.insert(entry.end(), {weights, {word_of(flags), 0, 0, 0}});
    bottom = top;
  }
}

}  // namespace

Size Strips::slots(int level) const {
  const Size texels = mip_size(source, level);
  return {texels.width + count().width - 1, texels.height + count().height - 1};
}

int Strips::first_slot(int level) const {
  std::size_t first = 0;
  for (int earlier = walk_levels + 1; earlier < level; ++earlier) first += area(slots(earlier));
  return static_cast<int>(first);
}

WalkTable walk_table(const Strips& strips, std::span<const Resampling> first_levels, int last_level) {
  WalkTable table;
  std::vector<Vector> vectors;
  add_lane_entries(vectors, strips, first_levels, last_level);
  table.band_entries = static_cast<int>(vectors.size());

  auto entries = band_entries(strips, first_levels);
  add_parts(entries, strips, last_level);
  // A band has at most one part for each of 12 later levels, and one more. So this never exceeds the lanes.
  const bool is_short = std::ranges::all_of(entries, [](const auto& entry) { return entry.size() <= 16; });
  table.band_entry_size = is_short ? 16 : 32;
  for (auto& entry : entries) {
    entry.resize(table.band_entry_size);
    vectors.insert(vectors.end(), entry.begin(), entry.end());
  }
  for (const Vector& vector : vectors) table.words.insert(table.words.end(), vector.begin(), vector.end());
  return table;
}

}  // namespace mipfold
