#pragma once

#include <span>
#include <string>

#include "measure/result.hpp"

/// Number formats and sentences that the reports and the viewer share.
namespace mipfold {

/// Such as "12.3 µs" or "4.56 ms".
[[nodiscard]] std::string format_time(double microseconds);
/// Such as "0.51 of 255", or "3.1e-07 relative" for floats.
[[nodiscard]] std::string format_error(double error, Format format);
/// The same without its unit.
[[nodiscard]] std::string error_figure(double error, Format format);
/// What an error is measured against, such as "box", "kaiser" or "max".
[[nodiscard]] std::string_view reference_name(const ResolvedRules& rules);
/// Such as "exact to kaiser", or "not exact to box". The result must have an error.
[[nodiscard]] std::string exactness_text(const Result& result);
/// "conservative", or such as "not conservative at 3 texels". Empty unless it is a min or a max that is not
/// exact.
[[nodiscard]] std::string conservative_text(const Result& result);
/// Says what was assumed of a user's file, and where it declares another rule than the one in `asked`.
[[nodiscard]] std::vector<std::string> notes_on_file(const Choice& choice, const Rules& asked);
inline constexpr std::size_t max_printed_texels = 16;
/// A line such as "0,0: 188 188 188 255" for each texel. Empty if there are more than max_printed_texels.
[[nodiscard]] std::string few_texels_text(ImageView image);
/// Such as "0.51 of 255, exact to box", or "not a mean".
[[nodiscard]] std::string accuracy_text(const Result& result, Format format);
/// Such as "results 3 frames late". Empty for 0.
[[nodiscard]] std::string late_text(int late);
/// Such as "a frame every 131 µs, with the host busy for 45 µs and results 3 frames late".
[[nodiscard]] std::string frame_rate_text(const FrameRate& rate);
/// Such as "0.873".
[[nodiscard]] std::string format_score(double score);
/// Explains Result::has_other_footprints.
[[nodiscard]] std::string other_footprints_text(const Task& task);
/// Such as "1.25×" or "31×".
[[nodiscard]] std::string format_factor(double factor);
/// Such as "2048×2048".
[[nodiscard]] std::string format_size(Size size);
/// Such as "a, b and c".
[[nodiscard]] std::string listing(std::span<const std::string> items);
/// Joins the words, quoted for this system's shell.
[[nodiscard]] std::string command_line(std::span<const std::string> words);

/// Whether the two are compared by frame time. Across APIs, device time leaves out the hand-over.
[[nodiscard]] bool leads_with_frames(const Result& a, const Result& b);
/// The time of `result` that is compared with `other`.
[[nodiscard]] const std::optional<Timing>& leading_time(const Result& result, const Result& other);
/// A sentence that says which result is faster. Empty unless both were timed.
[[nodiscard]] std::string which_is_faster(const Result& a, const Result& b);
/// False if their rules or their scores differ, or if a user's shader is far from its reference. The faster
/// of two such results is no winner.
[[nodiscard]] bool compute_the_same(const Result& a, const Result& b);
/// Whether only scores can tell how the two differ.
[[nodiscard]] bool comparison_needs_scores(const Result& a, const Result& b);
/// A sentence that says what `b` gains and loses against `a`. Empty unless both were timed.
[[nodiscard]] std::string trade_between(const Result& a, const Result& b, std::string_view name_a,
                                        std::string_view name_b);
/// which_is_faster() or trade_between(), whichever is fair.
[[nodiscard]] std::string comparison_text(const Result& a, const Result& b);

}  // namespace mipfold
