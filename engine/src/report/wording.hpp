#pragma once

#include <span>
#include <string>

#include "measure/result.hpp"

/// Figures and sentences as every report, and the viewer, write them.
namespace mipfold {

/// Such as "12.3 µs" or "4.56 ms".
[[nodiscard]] std::string format_time(double microseconds);
/// Such as "0.51 codes", or "3.1e-07 relative" for floats.
[[nodiscard]] std::string format_error(double error, Format format);
/// Such as "0.51 codes, exact", or "other filter".
[[nodiscard]] std::string accuracy_text(const Result& result, Format format);
/// Such as "1.25×" or "31×".
[[nodiscard]] std::string format_factor(double factor);
/// Such as "2048×2048".
[[nodiscard]] std::string format_size(Size size);
/// Such as "a, b and c".
[[nodiscard]] std::string listing(std::span<const std::string> items);
/// The words as a POSIX shell would need them.
[[nodiscard]] std::string command_line(std::span<const std::string> words);

/// One sentence on which of two timed results is faster, derived from their timings.
[[nodiscard]] std::string which_is_faster(const Result& a, const Result& b);

}  // namespace mipfold
