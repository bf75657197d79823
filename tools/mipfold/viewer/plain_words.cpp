#include "viewer/plain_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/names.hpp"
#include "report/wording.hpp"
#include "viewer/caption.hpp"

namespace mipfold::viewer {
namespace {

std::string passes_text(std::size_t count) {
  constexpr std::array words{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
  return (count < words.size() ? words.at(count) : std::to_string(count)) +
         (count == 1 ? " pass" : " passes");
}

// All zero if the reads of any pass are unknown.
PassTrace total_of(std::span<const PassTrace> traces) {
  PassTrace total;
  for (const PassTrace& trace : traces) {
    if (trace.threads == 0 || trace.fetches == 0) return {};
    total.threads += trace.threads;
    total.fetches += trace.fetches;
  }
  return total;
}

std::string ratio_text(std::size_t a, std::size_t b, std::string_view things) {
  const double ratio = static_cast<double>(a) / static_cast<double>(b);
  if (std::max(ratio, 1 / ratio) < 1.02) return fmt::format("as many {}", things);
  return ratio > 1 ? fmt::format("{} as many {}", format_factor(ratio), things)
                   : fmt::format("{} fewer {}", format_factor(1 / ratio), things);
}

}  // namespace

std::string name_in_words(const Choice& used, const Plan& plan) {
  const Strategy& strategy = used.strategy();
  if (strategy.file || plan.passes.empty()) return short_name(strategy.name);
  const Pass& first = plan.passes.front();
  std::string method;
  if (strategy.name.ends_with(".fused")) {
    method = "Shared tiles";
  } else if (strategy.name == "cpu.simd") {
    method = "All CPU cores";
  } else if (strategy.api == Api::cpu || strategy.name == "cl.task") {
    method = "One thread";
  } else if (!strategy.shader_kind) {
    return strategy.summary;
  } else if (!plan.rules.filter->is_box()) {
    method = "A thread for each texel";
  } else if (first.targets.empty()) {
    method = "Rows and columns apart";
  } else {
    const Size from = plan.surfaces[first.input];
    const Size to = plan.surfaces[first.targets.front()];
    const auto block = [](int source, int target) { return (source + target / 2) / target; };
    method = format_size({block(from.width, to.width), block(from.height, to.height)});
  }
  return fmt::format("{}, {}", method, passes_text(plan.passes.size()));
}

std::string rules_in_words(const ResolvedRules& own, const ResolvedRules& other) {
  std::vector<std::string> parts;
  if (own.filter != other.filter) parts.push_back(fmt::format("the {} filter", own.filter->name));
  if (own.op != other.op) parts.push_back(fmt::format("op {}", name_of(own.op)));
  // The box reads nothing outside the image, so it has no edge rule to differ from.
  if (own.edges != other.edges && own.edges != Edges{} && !other.filter->is_box())
    parts.push_back("edge " + to_string(own.edges));
  if (own.coverage && own.coverage != other.coverage)
    parts.push_back(fmt::format("coverage {}", *own.coverage));
  return listing(parts);
}

std::string count_text(std::size_t count) {
  const auto number = static_cast<double>(count);
  return count < 10'000    ? std::to_string(count)
         : count < 999'500 ? fmt::format("{:.3g}k", number / 1e3)
                           : fmt::format("{:.3g}M", number / 1e6);
}

std::string work_in_words(std::span<const PassTrace> traces) {
  const PassTrace total = total_of(traces);
  if (total.threads == 0) return {};
  return fmt::format("{} threads read {} texels each", count_text(total.threads),
                     count_text((total.fetches + total.threads / 2) / total.threads));
}

std::string work_compared(std::span<const PassTrace> a, std::span<const PassTrace> b) {
  const PassTrace first = total_of(a);
  const PassTrace second = total_of(b);
  if (first.threads == 0 || second.threads == 0) return {};
  return fmt::format("Compared with B, A reads {}, with {} to share the work.",
                     ratio_text(first.fetches, second.fetches, "texels"),
                     ratio_text(first.threads, second.threads, "threads"));
}

std::string answer_in_words(const Result& a, const Result& b, const std::string& name_a,
                            const std::string& name_b) {
  const Timing first = leading_time(a, b).value();
  const Timing second = leading_time(b, a).value();
  const Verdict outcome = compare_times(first, second);
  const char* measure = leads_with_frames(a, b) ? " over a whole frame" : "";
  if (outcome == Verdict::too_noisy) return "The times are still too noisy to name a winner.";
  if (outcome == Verdict::tie) return fmt::format("“{}” and “{}” tie{}.", name_a, name_b, measure);
  const bool a_wins = outcome == Verdict::faster;
  return fmt::format("“{}” is {} as fast as “{}”{}.", a_wins ? name_a : name_b,
                     format_factor(a_wins ? second.median / first.median : first.median / second.median),
                     a_wins ? name_b : name_a, measure);
}

bool is_clearly_slower(const Result& a, const Result& b) {
  return compare_times(leading_time(a, b).value(), leading_time(b, a).value()) == Verdict::slower;
}

}  // namespace mipfold::viewer
