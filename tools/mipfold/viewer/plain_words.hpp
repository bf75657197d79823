#pragma once

#include <span>
#include <string>

#include "measure/pass_trace.hpp"
#include "measure/result.hpp"

/// Strategies and their results, for readers who do not know the identifiers.
namespace mipfold::viewer {

/// Such as "2×2, five passes". It is derived from the plan, so it follows the knobs and the target.
[[nodiscard]] std::string name_in_words(const Choice& used, const Plan& plan);
/// Such as "the kaiser filter and edge wrap": what sets `own` apart from `other`.
[[nodiscard]] std::string rules_in_words(const ResolvedRules& own, const ResolvedRules& other);
/// Such as "4096" or "1.4M".
[[nodiscard]] std::string count_text(std::size_t count);
/// Such as "4096 threads read 1024 texels each". Empty if the reads could not be traced.
[[nodiscard]] std::string work_in_words(std::span<const PassTrace> traces);
/// How A's reads and threads differ from B's. Empty if either could not be traced.
[[nodiscard]] std::string work_compared(std::span<const PassTrace> a, std::span<const PassTrace> b);
/// Which is faster, by the time that leading_time() gives. Both must have been timed.
[[nodiscard]] std::string answer_in_words(const Result& a, const Result& b, const std::string& name_a,
                                          const std::string& name_b);
/// Whether that answer names `b` as the winner.
[[nodiscard]] bool is_clearly_slower(const Result& a, const Result& b);

}  // namespace mipfold::viewer
