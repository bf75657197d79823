#pragma once

#include <optional>
#include <vector>

#include "core/filters.hpp"
#include "core/format.hpp"
#include "core/geometry.hpp"
#include "mipfold/request.hpp"

namespace mipfold {

/// The rules as they apply to one format. Every `automatic` is resolved, and rules that have no effect are
/// cleared.
struct ResolvedRules {
  enum class Weighting { none, alpha };

  Op op = Op::mean;
  Transfer transfer = Transfer::linear;
  Weighting weighting = Weighting::none;
  NonFinite non_finite = NonFinite::keep;
  std::optional<double> coverage{};
  /// Whether coverage scales colour along with alpha, as premultiplied colour needs.
  bool scales_colour = false;
  /// Sums are multiplied by this. Rounded weights can add up to just over 1, so float32 sums are halved to
  /// keep a mean of FLT_MAX finite.
  float sum_scale = 1;
  const FilterShape* filter = &box_filter;
  Edges edges{};
  Negative negative = Negative::keep;

  /// See min_faint_alpha.
  [[nodiscard]] bool borrows_colour() const {
    return weighting == Weighting::alpha && filter->has_negative_lobes;
  }
};

/// Added to alpha to make a texel's weight, so that a fully clear footprint keeps the mean of its colours.
inline constexpr double clear_weight = 0x1p-64;
/// A mean normal shorter than this is rounding noise, and counts as zero.
inline constexpr double min_normal_length = 1e-6;

/// A request checked against the image that it is for.
struct Task {
  Size size;
  Format format;
  Target target;
  ResolvedRules rules;
  std::vector<Footprint> levels;  ///< One for each result, all from the source.
  /// `rules` has no edges for the box, which never reads outside the image. A user's shader may.
  Edges asked_edges{};

  [[nodiscard]] bool is_mips() const { return std::holds_alternative<Mips>(target); }
};

/// Throws unless such an image can exist.
void check_shape(Size size, Format format);

[[nodiscard]] Task make_task(Size size, Format format, const Request& request);
/// Throws for the mip levels of a single texel, which leave nothing to time or to export.
void check_has_levels(const Task& task);

/// Such as "mean, srgb, straight alpha".
[[nodiscard]] std::string to_string(const ResolvedRules& rules);
/// Such as "2048x2048 to 64x64".
[[nodiscard]] std::string describe(const Task& task);

}  // namespace mipfold
