#include "viewer/caption.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace mipfold::viewer {
namespace {

constexpr std::size_t max_caption_length = 300;
constexpr std::array<std::string_view, 10> result_fields{
    "name",      "device_us", "frame_us",  "floor_ratio", "max_error",
    "rms_error", "passes",    "transport", "interval_us", "host_us"};
// Only a scene's own strategies are scored, so `best` has none of these.
constexpr std::array<std::string_view, 3> score_fields{"sharpness", "aliasing", "ringing"};

struct NoTimings {
  std::string sentence;
};

// Replaces each {name} with value_of(name, the text after it). {{ and }} are plain braces.
std::string substitute(std::string_view text,
                       const std::function<std::string(std::string_view, std::string_view)>& value_of) {
  std::string filled;
  while (!text.empty()) {
    if (text.starts_with("{{") || text.starts_with("}}")) {
      filled += text.front();
      text.remove_prefix(2);
    } else if (text.front() == '{') {
      const std::size_t end = text.find('}');
      if (end == std::string_view::npos)
        fail(ErrorCode::bad_file, "a {{ is never closed; write {{{{ for a plain one");
      filled += value_of(text.substr(1, end - 1), text.substr(end + 1));
      text.remove_prefix(end + 1);
    } else {
      filled += text.front();
      text.remove_prefix(1);
    }
  }
  return filled;
}

const Result& timed(const Result& result) {
  if (result.status == Result::Status::ok && result.device_us) return result;
  throw NoTimings{fmt::format("{} has no times here: {}", short_name(result.label()), result.reason)};
}

Result fastest_exact(const Run& run) {
  for (const Result& result : run.ranked())
    if (result.device_us && result.is_exact() && to_string(result.rules) == to_string(run.task.rules))
      return result;
  throw NoTimings{"No exact strategy was timed."};
}

std::string time_before(std::string_view rest, const std::optional<Timing>& time) {
  if (!time) return "no time";
  // The unit is left out if the caption has one.
  rest.remove_prefix(std::min(rest.find_first_not_of(' '), rest.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(" .,;:!?)\n"));
  const bool has_unit = word == "µs" || word == "μs" || word == "us" || word == "microseconds";
  return has_unit ? fmt::format("{:.{}f}", time->median, time->median < 100 ? 1 : 0)
                  : format_time(time->median);
}

std::string field_text(const Result& any, std::string_view field, std::string_view rest, Format format) {
  if (field == "name") return short_name(any.label());
  const Result& result = timed(any);
  if (field == "device_us") return time_before(rest, result.device_us);
  if (field == "frame_us") return time_before(rest, result.frame_us);
  if (field == "interval_us" || field == "host_us") {
    const auto& rate = result.frame_rate;
    return rate ? time_before(rest, field == "host_us" ? rate->host_us : rate->interval_us) : "no time";
  }
  if (field == "floor_ratio") return result.floor_ratio() ? format_factor(*result.floor_ratio()) : "unknown";
  if (field == "max_error")
    return result.distance ? format_error(result.distance->error, format) : "not measured";
  if (field == "rms_error")
    return result.rms_error ? format_error(*result.rms_error, format) : "not measured";
  if (std::ranges::count(score_fields, field) != 0) {
    const auto& scores = result.scores;
    if (!scores) return "not measured";
    return format_score(field == "sharpness"  ? scores->sharpness
                        : field == "aliasing" ? scores->aliasing
                                              : scores->ringing);
  }
  if (field == "passes") return std::to_string(result.passes);
  return result.transport ? result.transport_text() : "no transport";
}

std::string placeholder_text(std::string_view name, std::string_view rest, const CaptionValues& values) {
  if (name == "device") return values.device;
  if (name == "source") return format_size(values.run.task.size);
  if (name == "target") return format_size(values.shown);
  if (name == "why") return lab::main_cause(values.experiments);
  if (name == "verdict") return verdict_on(timed(values.slots[0]), timed(values.slots[1]));
  const Result result =
      name.starts_with("best.") ? fastest_exact(values.run) : values.slots[name.front() - 'a'];
  return field_text(result, name.substr(name.find('.') + 1), rest, values.run.task.format);
}

}  // namespace

CaptionNeeds check_caption(std::string_view text, std::size_t slots) {
  if (text.size() > max_caption_length)
    fail(ErrorCode::bad_file, "it has {} bytes, and a frame has room for {}", text.size(),
         max_caption_length);
  if (std::ranges::count(text, '\n') > 2) fail(ErrorCode::bad_file, "a frame has room for three lines");
  std::vector<std::string> names{"verdict", "device", "source", "target", "why"};
  for (const std::string_view field : result_fields) {
    for (std::size_t slot = 0; slot < slots; ++slot)
      names.push_back(fmt::format("{}.{}", static_cast<char>('a' + slot), field));
    names.push_back(fmt::format("best.{}", field));
  }
  for (const std::string_view field : score_fields)
    for (std::size_t slot = 0; slot < slots; ++slot)
      names.push_back(fmt::format("{}.{}", static_cast<char>('a' + slot), field));
  CaptionNeeds needs;
  substitute(text, [&](std::string_view name, std::string_view /*rest*/) {
    if (std::ranges::count(names, name) == 0)
      fail(ErrorCode::bad_file,
           "there is no {{{}}} in a scene of {} strategies; the nearest is {{{}}}. A strategy has {}, {}. "
           "Write "
           "{{{{ for a plain brace",
           name, slots, nearest_name(name, names), fmt::join(result_fields, ", "),
           fmt::join(score_fields, ", "));
    needs = {true, needs.ranking || name.starts_with("best."), needs.experiments || name == "why",
             needs.scores || std::ranges::count(score_fields, name.substr(name.find('.') + 1)) != 0};
    return std::string();
  });
  return needs;
}

std::string fill_caption(std::string_view text, const CaptionValues& values) {
  try {
    return substitute(text, [&](std::string_view name, std::string_view rest) {
      return placeholder_text(name, rest, values);
    });
  } catch (const NoTimings& missing) {
    return missing.sentence;
  }
}

std::string verdict_on(const Result& a, const Result& b) {
  std::string sentence = compute_the_same(a, b) ? which_is_faster(a, b) : trade_between(a, b, "A", "B");
  // The folders of a user's file would push the verdict off the line.
  for (const std::string& name : {a.label(), b.label()})
    if (const std::size_t at = sentence.find(name); at != std::string::npos)
      sentence.replace(at, name.size(), short_name(name));
  if (!a.distance || !b.distance || !a.has_same_rules(b)) return sentence;
  const char* who = a.is_exact() == b.is_exact() ? (a.is_exact() ? "Both are" : "Neither is")
                    : a.is_exact()               ? "Only A is"
                                                 : "Only B is";
  sentence += fmt::format(" {} exact to {}.", who, reference_name(a.rules));
  const bool is_a_unsafe = a.unsafe_count > 0U;
  const bool is_b_unsafe = b.unsafe_count > 0U;
  if (!a.unsafe_count || (a.is_exact() && b.is_exact())) return sentence;
  return sentence + (is_a_unsafe == is_b_unsafe
                         ? (is_a_unsafe ? " Neither is conservative." : " Both are conservative.")
                     : is_a_unsafe ? " Only B is conservative."
                                   : " Only A is conservative.");
}

std::string side_name(const Choice& asked, const Choice& used) {
  std::string name = short_name(Result{asked.with({}), used.with({})}.label());
  const OwnRules own = asked.chosen_rules();
  const Rules values = own.over({});
  const RuleKnob& filter = *find_rule_knob("filter");
  for (const RuleKnob& rule : rule_knobs())
    if (own.has(rule) && &rule != &filter) name += fmt::format(", {}={}", rule.name, rule.text(values));
  return own.has(filter) ? name + ", " + filter.text(values) : name;
}

std::string short_name(std::string_view name) {
  return std::string(name.substr(name.find_last_of("/\\") + 1));
}

}  // namespace mipfold::viewer
