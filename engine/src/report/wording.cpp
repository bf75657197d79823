#include "report/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/names.hpp"
#include "core/texels.hpp"
#include "platform/terminal.hpp"

namespace mipfold {
namespace {

// Rounding and a sampler's coarse weights move a score by less than this.
constexpr double min_score_change = 0.005;
// Rounding in every pass of a long chain stays within this many times the limit for an exact result.
constexpr double max_rounding_tolerances = 8;

bool is_near_reference(const Result& result) {
  return result.distance && result.distance->tolerances <= max_rounding_tolerances;
}

std::string_view devices_caveat(const Result& a, const Result& b) {
  const bool are_apart =
      (a.is_off_gl_device && b.api() == Api::gl) || (b.is_off_gl_device && a.api() == Api::gl);
  return are_apart ? " They ran on different devices." : "";
}

// Such as "is 5% sharper" and "aliases 4.1× less".
std::vector<std::string> score_changes(const Result& from, const Result& to) {
  if (!from.scores || !to.scores) return {};
  const Scores& a = *from.scores;
  const Scores& b = *to.scores;
  const auto differs = [&](double Scores::*score) {
    return std::abs(b.*score - a.*score) > min_score_change;
  };
  std::vector<std::string> changes;
  if (differs(&Scores::sharpness)) {
    const char* word = b.sharpness > a.sharpness ? "sharper" : "softer";
    changes.push_back(a.sharpness > min_score_change
                          ? fmt::format("is {:.0f}% {}", 100 * std::abs(b.sharpness / a.sharpness - 1), word)
                          : fmt::format("is {}", word));
  }
  if (differs(&Scores::aliasing)) {
    const auto [less, more] = std::minmax(a.aliasing, b.aliasing);
    const char* word = b.aliasing < a.aliasing ? "less" : "more";
    changes.push_back(less > 1e-4 ? fmt::format("aliases {} {}", format_factor(more / less), word)
                                  : fmt::format("aliases {}", word));
  }
  if (differs(&Scores::ringing)) changes.emplace_back(b.ringing > a.ringing ? "rings more" : "rings less");
  return changes;
}

}  // namespace

std::string format_time(double microseconds) {
  const auto with = [](double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
  };
  if (microseconds < 999.5) return with(microseconds, "µs");
  return microseconds < 999500 ? with(microseconds / 1e3, "ms") : with(microseconds / 1e6, "s");
}

std::string error_figure(double error, Format format) {
  if (is_float(format)) return fmt::format("{:.1e}", error);
  return fmt::format("{:.{}f}", error, error > 0 && error < 0.1 ? 3 : 2);
}

std::string format_error(double error, Format format) {
  return error_figure(error, format) + (is_float(format) ? " relative" : " of 255");
}

std::string_view reference_name(const ResolvedRules& rules) {
  return rules.op == Op::min || rules.op == Op::max ? name_of(rules.op) : rules.filter->name;
}

std::string exactness_text(const Result& result) {
  return fmt::format("{}exact to {}", result.is_exact() ? "" : "not ", reference_name(result.rules));
}

std::string conservative_text(const Result& result) {
  if (!result.unsafe_count || result.is_exact()) return "";
  const std::size_t count = *result.unsafe_count;
  return count == 0 ? "conservative"
                    : fmt::format("not conservative at {} texel{}", count, count == 1 ? "" : "s");
}

std::vector<std::string> notes_on_file(const Choice& choice, const Rules& asked) {
  const Strategy& strategy = choice.strategy();
  std::vector<std::string> notes;
  if (strategy.file && !strategy.file->assumptions.empty())
    notes.push_back(fmt::format("For {}, mipfold assumes: {}.", strategy.name,
                                fmt::join(strategy.file->assumptions, "; ")));
  for (const RuleKnob& rule : rule_knobs()) {
    const std::string own = rule.text(choice.own_rules().over(asked));
    if (strategy.declared_rules.has(rule) && rule.text(asked) != own && rule.text(asked) != rule.text({}))
      notes.push_back(fmt::format("{0} computes {1} {2}, so --{1} {3} does not apply to it.", strategy.name,
                                  rule.name, own, rule.text(asked)));
  }
  return notes;
}

std::string few_texels_text(ImageView image) {
  if (area(image.size) > max_printed_texels) return "";
  std::string text;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const Texel texel = texel_at(image, x, y);
      text += fmt::format("{},{}:", x, y);
      for (int c = 0; c < channel_count(image.format); ++c)
        text += is_float(image.format) ? fmt::format(" {}", static_cast<float>(texel[c]))
                                       : fmt::format(" {:.0f}", texel[c] * max_code(image.format, c));
      text += '\n';
    }
  }
  return text;
}

std::string accuracy_text(const Result& result, Format format) {
  if (!result.distance) return "not a mean";
  return format_error(result.distance->error, format) +
         (result.is_exact() ? ", " + exactness_text(result) : "");
}

std::string late_text(int late) {
  return late == 0 ? "" : fmt::format("results {} {} late", late, late == 1 ? "frame" : "frames");
}

std::string frame_rate_text(const FrameRate& rate) {
  return fmt::format("a frame every {}, with the host busy for {}{}{}", format_time(rate.interval_us.median),
                     format_time(rate.host_us.median), rate.late == 0 ? "" : " and ", late_text(rate.late));
}

std::string format_score(double score) { return fmt::format("{:.3f}", score); }

std::string other_footprints_text(const Task& task) {
  return fmt::format(
      "--{} does not divide {}, so the reference takes whole blocks and a partial last one, but a chain "
      "spreads "
      "its footprints evenly. The error includes that shift. With --to {}, the reference spreads them evenly "
      "too.",
      to_string(task.target), to_string(task.size), to_string(task.levels.front().target()));
}

std::string format_factor(double factor) {
  return fmt::format("{:.{}f}×", factor, factor < 2 ? 2 : factor < 20 ? 1 : 0);
}

std::string format_size(Size size) { return fmt::format("{}×{}", size.width, size.height); }

std::string listing(std::span<const std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.first(items.size() - 1), ", "), items.back());
}

std::string command_line(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + platform::shell_word(word);
  return line;
}

bool leads_with_frames(const Result& a, const Result& b) {
  return a.api() != b.api() && a.frame_us && b.frame_us;
}

const std::optional<Timing>& leading_time(const Result& result, const Result& other) {
  return leads_with_frames(result, other) ? result.frame_us : result.device_us;
}

std::string which_is_faster(const Result& a, const Result& b) {
  if (!a.device_us || !b.device_us) return {};
  const std::string_view caveat = devices_caveat(a, b);
  const bool by_frames = leads_with_frames(a, b);
  const char* measure = by_frames ? "frame time" : "device time";
  const Verdict outcome = compare_times(leading_time(a, b).value(), leading_time(b, a).value());
  if (outcome == Verdict::tie)
    return fmt::format("{} and {} tie in {}.{}", a.label(), b.label(), measure, caveat);
  if (outcome == Verdict::too_noisy)
    return fmt::format("It is too noisy to tell whether {} or {} is faster.{}", a.label(), b.label(), caveat);
  const Result& winner = outcome == Verdict::faster ? a : b;
  const Result& loser = outcome == Verdict::faster ? b : a;
  // Transfers can cost more than a faster kernel saves.
  const auto& winners_other = by_frames ? winner.device_us : winner.frame_us;
  const auto& losers_other = by_frames ? loser.device_us : loser.frame_us;
  std::string exception;
  if (winners_other && losers_other && compare_times(*winners_other, *losers_other) == Verdict::slower)
    exception = fmt::format(", {} {} as long", by_frames ? "though its passes take" : "but its frame takes",
                            format_factor(winners_other->median / losers_other->median));
  return fmt::format(
      "{} is {} as fast as {} in {}{}.{}", winner.label(),
      format_factor(leading_time(loser, winner).value().median / leading_time(winner, loser).value().median),
      loser.label(), measure, exception, caveat);
}

bool compute_the_same(const Result& a, const Result& b) {
  if (a.used.name() == b.used.name() && a.has_same_rules(b)) return true;
  // Scores miss some differences, such as those along a diagonal.
  const auto follows_its_rules = [](const Result& result) {
    return !result.used.strategy().file || is_near_reference(result);
  };
  return a.has_same_rules(b) && follows_its_rules(a) && follows_its_rules(b) && score_changes(a, b).empty();
}

bool comparison_needs_scores(const Result& a, const Result& b) {
  return !a.has_same_rules(b) || !is_near_reference(a) || !is_near_reference(b);
}

std::string trade_between(const Result& a, const Result& b, std::string_view name_a,
                          std::string_view name_b) {
  if (!a.device_us || !b.device_us) return {};
  std::vector<std::string> changes = score_changes(a, b);
  if (b.rules.coverage && !a.rules.coverage) changes.emplace_back("keeps the alpha test's coverage");
  if (b.rules.op == Op::normal && a.rules.op == Op::mean)
    changes.emplace_back("keeps normals at unit length");
  const std::string opening = changes.empty()
                                  ? fmt::format("{} and {} compute different things.", name_a, name_b)
                                  : fmt::format("Compared with {},", name_a);
  const Timing first = leading_time(a, b).value();
  const Timing second = leading_time(b, a).value();
  const std::string measure = leads_with_frames(a, b) ? " for a frame" : "";
  const Verdict outcome = compare_times(first, second);
  if (outcome == Verdict::tie) changes.push_back("takes the same time" + measure);
  if (is_decided(outcome))
    changes.push_back(
        fmt::format("takes {} as long{}", format_factor(second.median / first.median), measure));
  return fmt::format(
      "{}{}{}{}", opening, changes.empty() ? "" : fmt::format(" {} {}.", name_b, listing(changes)),
      outcome == Verdict::too_noisy ? " The times are too noisy to compare." : "", devices_caveat(a, b));
}

std::string comparison_text(const Result& a, const Result& b) {
  return compute_the_same(a, b) ? which_is_faster(a, b) : trade_between(a, b, a.label(), b.label());
}

}  // namespace mipfold
