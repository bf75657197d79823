// Turns the experiments' timings into verdicts, sentences and charts.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "lab/experiment.hpp"

namespace mipfold::lab {
namespace {

std::string finding_of(const Trial& suspect, const Trial& remedy, const Effect& effect, Finding verdict) {
  const std::string times = fmt::format("({}: {}; {}: {}).", suspect.label, format_time(suspect.time()),
                                        remedy.label, format_time(remedy.time()));
  if (verdict == Finding::no_effect)
    return fmt::format("The difference is under {:.0f}% {}", (min_effect - 1) * 100, times);
  if (verdict == Finding::unclear)
    return fmt::format(
        "The ratio is {}, but with noise of ±{:.0f}% these samples cannot tell whether the difference is "
        "over {:.0f}% {}",
        format_factor(effect.ratio), effect.noise * 100, (min_effect - 1) * 100, times);
  return effect.ratio > 1
             ? fmt::format("It makes a difference of {} {}", format_factor(effect.ratio), times)
             : fmt::format("The opposite is true, by {} {}", format_factor(1 / effect.ratio), times);
}

std::string passes_text(const Result& result) {
  return fmt::format("{} ({} {})", result.label(), result.passes, result.passes == 1 ? "pass" : "passes");
}

std::string winner_sentence(const Result& chain, const Result& box, const std::string& device) {
  for (const Result* result : {&chain, &box})
    if (!result->device_us)
      return fmt::format("On {}, {} is {}: {}.", device, result->label(), to_string(result->status),
                         result->reason);
  const Timing chain_us = chain.device_us.value_or(Timing{});
  const Timing box_us = box.device_us.value_or(Timing{});
  if (const Verdict outcome = compare_times(chain_us, box_us); !is_decided(outcome))
    return fmt::format("On {}, {} and {} take {} and {}, which is {}.", device, passes_text(chain),
                       passes_text(box), format_time(chain_us.median), format_time(box_us.median),
                       outcome == Verdict::tie ? "a tie" : "too noisy to tell apart");
  const auto [fast, slow] = std::minmax(chain_us.median, box_us.median);
  const bool chain_wins = fast == chain_us.median;
  std::string text = fmt::format("On {}, {} is {} as fast as {}: {} against {}.", device,
                                 passes_text(chain_wins ? chain : box), format_factor(slow / fast),
                                 passes_text(chain_wins ? box : chain), format_time(fast), format_time(slow));
  if (!chain_wins && chain.pass_us.size() > 1) {
    double later = 0;
    for (const PassTime& pass : std::span(chain.pass_us).subspan(1)) later += pass.us.median;
    text += fmt::format(
        " Timed separately, the chain's first pass reads the same texels in {}, and the later passes add {}.",
        format_time(chain.pass_us.front().us.median), format_time(later));
  }
  return text;
}

std::string causes_sentence(std::span<const Experiment> experiments, bool box_wins) {
  std::vector<const Experiment*> causes;
  std::vector<std::string> cleared;
  std::vector<std::string> reversed;
  std::vector<std::string> unclear;
  for (const Experiment& experiment : experiments) {
    if (experiment.cause.empty() || experiment.verdict == Finding::unsupported) continue;
    if (experiment.holds())
      causes.push_back(&experiment);
    else if (experiment.verdict == Finding::matters)
      reversed.emplace_back(experiment.cause);
    else
      (experiment.verdict == Finding::unclear ? unclear : cleared).emplace_back(experiment.cause);
  }
  const auto ratio_of = [](const Experiment* experiment) {
    return experiment->effect.value_or(Effect{}).ratio;
  };
  std::ranges::stable_sort(causes, std::greater(), ratio_of);
  std::vector<std::string> named;
  named.reserve(causes.size());
  for (const Experiment* cause : causes)
    named.push_back(fmt::format("{} ({})", cause->cause, format_factor(ratio_of(cause))));

  std::string text = named.empty()
                         ? "No experiment found anything that slows the single pass down."
                         : fmt::format("{} single pass loses {}time to {}", box_wins ? "Even so, the" : "The",
                                       named.size() > 1 ? "most " : "", named.front());
  if (named.size() > 1)
    text += fmt::format(", then to {}; these effects overlap, so their factors do not multiply",
                        listing(std::span(named).subspan(1)));
  if (!named.empty()) text += '.';
  if (!cleared.empty()) text += fmt::format(" No effect on this device in this run: {}.", listing(cleared));
  if (!reversed.empty()) text += fmt::format(" It even gains from {}.", listing(reversed));
  if (!unclear.empty()) text += fmt::format(" Too noisy to tell: {}.", listing(unclear));
  return text;
}

std::string cpu_caveat(std::span<const Experiment> experiments) {
  const bool may_be_hidden = std::ranges::any_of(experiments, [](const Experiment& experiment) {
    return experiment.name == "parallelism" && experiment.effect && !experiment.holds();
  });
  return fmt::format(" This device is a CPU{}. For a GPU's answer, see docs/why.md.",
                     may_be_hidden ? ", where other programs can hide the effect of more threads" : "");
}

// The advice goes by frame time, because an application also pays for the transfers.
std::string advice_sentence(std::span<const Result> results) {
  const auto cost_of = [](const Result& result) {
    const auto time = result.frame_us ? result.frame_us : result.device_us;
    return time && result.is_exact() ? time->median : std::numeric_limits<double>::infinity();
  };
  const Result& best = *std::ranges::min_element(results, {}, cost_of);
  if (std::isinf(cost_of(best))) return "No exact strategy could run.";
  std::string text = fmt::format(
      "Use {}: of the exact strategies, it has the shortest {}. Its passes take {}, which is {} the time to "
      "read the source.",
      best.label(), best.frame_us ? "frame time, which includes transfers" : "time", format_time(best.time()),
      format_factor(best.floor_ratio().value_or(0)));
  const Result& chain = results.front();
  if (&best != &chain && best.frame_us && chain.frame_us)
    text += fmt::format(" A frame with it takes {}, against {} with the chain.",
                        format_time(best.frame_us->median), format_time(chain.frame_us->median));
  if (best.is_off_gl_device != chain.is_off_gl_device && !info_of(best.api()).is_host())
    text += " The two ran on different devices.";
  return text;
}

}  // namespace

Effect Effect::between(const Timing& suspect, const Timing& remedy) {
  const auto uncertainty_of = [](const Timing& timing) {
    const auto [low, high] = timing.interval();
    return low > 0 ? std::sqrt(high / low) - 1 : 0;
  };
  return {suspect.median / remedy.median, std::max(suspect.noise, remedy.noise),
          std::hypot(uncertainty_of(suspect), uncertainty_of(remedy))};
}

std::string_view to_string(Finding verdict) {
  return std::array{"matters", "no-effect", "unclear", "unsupported"}.at(static_cast<std::size_t>(verdict));
}

Finding verdict_of(const Effect& effect) {
  const double size = std::max(effect.ratio, 1 / effect.ratio);
  if (size / (1 + effect.uncertainty) > min_effect && size > 1 + effect.noise) return Finding::matters;
  return size * (1 + effect.uncertainty) < min_effect ? Finding::no_effect : Finding::unclear;
}

const Trial* Experiment::fastest(Trial::Role role) const {
  const Trial* best = nullptr;
  for (const Trial& trial : trials)
    if (trial.role == role && trial.result.device_us && (best == nullptr || trial.time() < best->time()))
      best = &trial;
  return best;
}

void Experiment::conclude() {
  const Trial* suspect = fastest(Trial::Role::suspect);
  const Trial* remedy = fastest(Trial::Role::remedy);
  if (suspect != nullptr && remedy != nullptr) {
    effect = Effect::between(suspect->result.device_us.value_or(Timing{}),
                             remedy->result.device_us.value_or(Timing{}));
    verdict = verdict_of(*effect);
    findings.insert(findings.begin(), finding_of(*suspect, *remedy, *effect, verdict));
    return;
  }
  const auto missing =
      std::ranges::find_if(trials, [](const Trial& trial) { return !trial.result.device_us; });
  findings.insert(findings.begin(),
                  missing == trials.end()
                      ? "The blocks are too small for this experiment."
                      : fmt::format("{} is {}: {}.", missing->result.label(),
                                    to_string(missing->result.status), missing->result.reason));
}

std::string ratio_text(const Experiment& experiment) {
  return experiment.effect ? format_factor(experiment.effect->ratio) : "";
}

std::string verdict_text(const Experiment& experiment) {
  const bool is_reversed = experiment.verdict == Finding::matters && !experiment.holds();
  return fmt::format("{}{}", to_string(experiment.verdict), is_reversed ? ", reversed" : "");
}

Chart bars_of(std::string title, std::span<const Trial> trials) {
  Chart chart{.title = std::move(title), .y = {"device time", Chart::Unit::microseconds}};
  for (const Trial& trial : trials) {
    const Result& result = trial.result;
    if (!result.device_us && !result.estimate_us) continue;
    const Timing time = result.device_us.value_or(Timing{result.estimate_us.value_or(0)});
    constexpr std::array colours{1, 0, 9};  // Orange, blue and grey.
    chart.points.push_back({.label = trial.label,
                            .y = time.median,
                            .noise = time.noise,
                            .series = colours.at(static_cast<std::size_t>(trial.role)),
                            .is_marked = trial.role != Trial::Role::context,
                            .note = result.device_us ? "" : "predicted"});
  }
  return chart;
}

Chart lines_of(std::string title, std::span<const Trial> trials) {
  Chart chart{
      Chart::Kind::lines, std::move(title), {"source width"}, {"device time", Chart::Unit::microseconds}};
  for (const Trial& trial : trials) {
    if (const auto& time = trial.result.device_us)
      chart.points.push_back({trial.label, static_cast<double>(trial.task.size.width), time->median,
                              time->noise, chart.series_named(trial.label)});
  }
  return chart;
}

Chart causes_chart(std::span<const Experiment> experiments) {
  Chart chart{.title = "What the single pass loses time to, by experiment",
              .y = {"times as slow; 1 is no change"},
              .series = {"no clear slowdown", "slowdown"}};
  for (const Experiment& experiment : experiments) {
    if (experiment.cause.empty() || !experiment.effect) continue;
    chart.points.push_back({.label = std::string(experiment.cause),
                            .y = experiment.effect->ratio,
                            .series = experiment.holds() ? 1 : 0,
                            .is_marked = experiment.holds(),
                            .note = verdict_text(experiment)});
  }
  std::ranges::stable_sort(chart.points, std::greater(), &Chart::Point::y);
  return chart;
}

std::string main_cause(std::span<const Experiment> experiments) {
  for (const Chart::Point& point : causes_chart(experiments).points)
    if (point.is_marked)
      return fmt::format("The single pass loses most time to {}: {}.", point.label, format_factor(point.y));
  return "No experiment found a cause that slows the single pass in this run.";
}

bool Study::has_failure() const {
  return std::ranges::any_of(question.results, &Result::has_failed) ||
         std::ranges::any_of(experiments, [&](const Experiment& experiment) {
           return std::ranges::any_of(experiment.trials, &Result::has_failed, &Trial::result);
         });
}

std::vector<std::string> answer_of(const Study& study) {
  const auto& results = study.question.results;
  const auto& chain_us = results.at(0).device_us;
  const auto& box_us = results.at(1).device_us;
  const bool box_wins = chain_us && box_us && compare_times(*box_us, *chain_us) == Verdict::faster;
  const auto device = study.devices.find(api_of(study.form));
  const bool is_known = device != study.devices.end();
  std::string causes = causes_sentence(study.experiments, box_wins);
  if (is_known && device->second.processor == Processor::cpu) causes += cpu_caveat(study.experiments);
  return {winner_sentence(results.at(0), results.at(1), is_known ? device->second.name : "this device"),
          causes, advice_sentence(results)};
}

}  // namespace mipfold::lab
