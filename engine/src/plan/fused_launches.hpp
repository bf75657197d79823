#pragma once

#include <span>

#include "plan/knobs.hpp"
#include "plan/plan.hpp"
#include "plan/walk_table.hpp"

namespace mipfold {

/// Works out the work-groups, the arguments and the table of each fused kernel. plan/fused.cpp chooses the
/// kernels.
struct FusedLaunches {
  ShaderKind kind = ShaderKind::compute;
  Knobs knobs;
  Limits limits;

  /// Whether this is OpenCL on a CPU. There a work-group is a loop and barriers only cost time, so it gets
  /// kernels in which one work-item does a lot. Those need long loops. A software renderer runs lanes side by
  /// side, as a GPU does.
  [[nodiscard]] bool is_serial() const {
    return kind == ShaderKind::opencl && limits.processor == Processor::cpu && !limits.loop_limit;
  }

  static constexpr int max_block_side = 64;

  /// The levels within one of pyramid()'s tiles.
  [[nodiscard]] int tile_levels() const;
  /// Whether pyramid() can go on past those, to make this many levels in one dispatch.
  [[nodiscard]] bool can_climb(Size source, int levels) const;
  /// The most columns that one of strip()'s footprints may overlap.
  [[nodiscard]] int max_strip_width() const;

  /// Whole blocks whose sides are powers of two.
  [[nodiscard]] Launch block(Size source, Size block) const;
  /// Mip levels that each halve both sides evenly. If it climbs, it needs a sum for each word of its table.
  [[nodiscard]] Launch pyramid(Size source, int levels) const;
  /// The strips in which walk() reads this source.
  [[nodiscard]] Strips strips(Size source) const;
  /// The first mip levels of any size, and pieces of the later ones up to `last_level`.
  [[nodiscard]] Launch walk(const Strips& strips, std::span<const Resampling> first_levels,
                            int last_level) const;
  /// Some of those later levels, from their pieces.
  [[nodiscard]] Launch pieces(const Strips& strips, int first_level, int count) const;
  /// Any weights on the source.
  [[nodiscard]] Launch strip(const Resampling& resampling) const;
  /// Every mip level of a grid of sums, each from the one before, if one work-group can hold them.
  [[nodiscard]] std::optional<Launch> tail(Size sums) const;
  /// Several sets of weights on a grid of sums: one for each of the pass's targets. The last also writes
  /// sums.
  [[nodiscard]] Launch gather(std::span<const Resampling> jobs) const;
};

}  // namespace mipfold
