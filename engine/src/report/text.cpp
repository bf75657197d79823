#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/report.hpp"

namespace mipfold {
namespace {

std::string timing_cells(const std::optional<Timing>& timing, std::string_view mark) {
  if (!timing) return fmt::format("{:>10} {:>5}", "-", "");
  return fmt::format("{:>9}{:1} {:>5}", format_time(timing->median), mark,
                     fmt::format("±{:.0f}%", timing->noise * 100));
}

// The columns whose width depends on the run.
struct Columns {
  std::size_t name = std::string_view("strategy").size();
  std::size_t exactness = 1;
  bool has_scores = false;

  [[nodiscard]] std::string score_cells(std::string_view sharpness, std::string_view aliasing,
                                        std::string_view ringing) const {
    return has_scores ? fmt::format("{:>9} {:>8} {:>7}  ", sharpness, aliasing, ringing) : "";
  }
};

std::string row_text(const Result& result, Format format, const Columns& columns) {
  if (result.status != Result::Status::ok)
    return fmt::format("{:{}}  {}: {}", result.label(), columns.name, to_string(result.status),
                       result.reason);
  const double ratio = result.floor_ratio().value_or(0);
  const auto score = [&](double Scores::*which) {
    return result.scores ? format_score(*result.scores.*which) : "-";
  };
  return fmt::format(
      "{:{}} {} {:>11} {}  {:>17} {:>7}  {:<{}}  {}{}{}{}", result.label(), columns.name,
      timing_cells(result.device_us, result.clock == Clock::host ? "*" : ""),
      ratio > 0 ? fmt::format("{:.{}f}×", ratio, ratio < 100 ? 2 : 0) : "-",
      timing_cells(result.frame_us, ""),
      result.distance ? format_error(result.distance->error, format) : accuracy_text(result, format),
      result.rms_error ? error_figure(*result.rms_error, format) : "-",
      result.is_exact() ? exactness_text(result) : "", columns.exactness,
      columns.score_cells(score(&Scores::sharpness), score(&Scores::aliasing), score(&Scores::ringing)),
      result.transport_text(), result.transport && !result.tiles.empty() ? ", " : "", result.tiles);
}

void add_hand_over_notes(const Run& run, const DeviceList& devices, std::vector<std::string>& notes) {
  for (const Result& result : run.ranked()) {
    if (result.frame_rate)
      notes.push_back(fmt::format("{}: {}.", result.label(), frame_rate_text(*result.frame_rate)));
    if (result.status == Result::Status::ok && !result.why_no_frame_rate.empty())
      notes.push_back(
          fmt::format("{} was not timed frame after frame: {}.", result.label(), result.why_no_frame_rate));
  }
  const auto blocked = std::ranges::find_if(run.results, [&](const Result& result) {
    const auto& rate = result.frame_rate;
    const auto device = devices.find(result.api());
    if (device == devices.end() || device->second.processor != Processor::gpu) return false;
    return rate && rate->late > 0 && result.transport_method != TransportMethod::semaphores &&
           rate->host_us.median > 0.8 * rate->interval_us.median;
  });
  if (blocked != run.results.end())
    notes.push_back(
        fmt::format("Over {} the host is busy for most of each frame, even with late results. "
                    "--transport external-memory avoids its waits, if the drivers have semaphores.",
                    blocked->transport_text()));
  for (const auto& [api, info] : devices)
    if (info.transport && !info.why_finishes.empty())
      notes.push_back(
          fmt::format("{} needs finishes here, because {}.", to_string(*info.transport), info.why_finishes));
}

// These explain the errors and the scores.
void add_quality_notes(const Run& run, std::vector<std::string>& notes) {
  std::vector<std::string> shifted;
  for (const Result& result : run.results) {
    if (result.has_other_footprints) shifted.push_back(result.label());
    if (const std::string verdict = conservative_text(result); !verdict.empty())
      notes.push_back(fmt::format("{} is not the exact {}, {} it is {}.", result.label(),
                                  name_of(result.rules.op), result.unsafe_count == 0U ? "but" : "and",
                                  verdict));
    for (std::string& note : notes_on_file(result.used, {}))
      if (std::ranges::count(notes, note) == 0) notes.push_back(std::move(note));
    if (result.goes_negative)
      notes.push_back(fmt::format(
          "{} makes negative values, and the source has none; --negative zero replaces them with 0.",
          result.label()));
    std::vector<std::string> levels;
    for (const double error : result.level_errors) levels.push_back(error_figure(error, run.task.format));
    if (!levels.empty())
      notes.push_back(
          fmt::format("{} came with the file, so it has no time. Its max error in levels 1 to {} is {}{}.",
                      result.label(), levels.size(), fmt::join(levels, ", "),
                      is_float(run.task.format) ? "" : " of 255"));
    if (!result.why_no_scores.empty())
      notes.push_back(fmt::format("{} has no scores: {}.", result.label(), result.why_no_scores));
  }
  if (!shifted.empty())
    notes.push_back(fmt::format("For {}: {}", listing(shifted), other_footprints_text(run.task)));
  if (!run.has_one_set_of_rules())
    notes.emplace_back("The strategies follow different rules, and each error is measured against its own.");
  if (std::ranges::any_of(run.results, [](const Result& result) { return result.scores.has_value(); }))
    notes.push_back(fmt::format("An ideal filter has sharpness 1, aliasing 0 and ringing 0.{}",
                                run.task.is_mips() ? " The scores are for mip level 1." : ""));
}

}  // namespace

std::vector<Result> Run::ranked() const {
  std::vector<Result> all = results;
  std::ranges::stable_sort(all, {}, &Result::time);
  return all;
}

std::string Run::title() const {
  const ResolvedRules& rules = task.rules;
  std::string filter = rules.filter->is_box() ? "" : fmt::format(", {}", rules.filter->name);
  if (rules.edges != Edges{}) filter += ", edge " + to_string(rules.edges);
  return fmt::format("{}: {}, {}{}, {} cache", image, describe(task), to_string(task.format), filter,
                     name_of(cache));
}

bool Run::has_one_set_of_rules() const {
  return std::ranges::all_of(results,
                             [&](const Result& result) { return result.has_same_rules(results.front()); });
}

std::vector<std::string> notes_on(const Run& run, const DeviceList& devices) {
  std::map<Api, std::string> floors;
  std::vector<std::string> notes;
  std::set<Api> by_host;
  for (const Result& result : run.results) {
    const Api api = result.api();
    if (!result.tiles.empty())
      notes.push_back(fmt::format("{} ran {}; its time does not include transferring them.", result.label(),
                                  result.tiles));
    if (result.is_bindless)
      notes.push_back(
          fmt::format("{} ran as one dispatch with bindless images, as a prepared request does. "
                      "Its knob bindless=off times the dispatches of a single call.",
                      result.label()));
    if (result.dispatches > result.passes)
      notes.push_back(fmt::format("{} was split into {} dispatches, to avoid the GPU timeout.",
                                  result.label(), result.dispatches));
    if (result.device_us && result.clock == Clock::host && by_host.insert(api).second)
      notes.push_back(
          fmt::format("* {} times were measured with the CPU clock{}.", to_string(api),
                      info_of(api).is_host() ? "" : ", because the device's timer is unreliable"));
    if (result.status == Result::Status::ok && !result.distance)
      notes.push_back(fmt::format("{} does not compute a mean, so mipfold times it but reports no error.",
                                  result.label()));
    if (!result.floor_us || !result.device_us) continue;
    floors[api] = fmt::format("{} {}", to_string(api), format_time(result.floor_us->median));
    if (compare_times(*result.device_us, *result.floor_us) == Verdict::faster)
      notes.push_back(fmt::format("{} is faster than the read time, so the read time is overestimated on {}.",
                                  result.label(), devices.at(api).name));
  }
  std::vector<std::string> parts;
  parts.reserve(floors.size());
  for (const auto& [api, text] : floors) parts.push_back(text);
  if (!parts.empty())
    notes.insert(notes.begin(), fmt::format("Read time (only reading the source and writing the result): {}.",
                                            fmt::join(parts, ", ")));
  if (const auto other = std::ranges::find_if(run.results, &Result::is_off_gl_device);
      other != run.results.end()) {
    const Api api = other->api();
    if (devices.contains(Api::gl) && devices.contains(api))
      notes.push_back(fmt::format("OpenGL ran on {} and {} on {}, which are different devices.",
                                  devices.at(Api::gl).name, to_string(api), devices.at(api).name));
  }
  add_hand_over_notes(run, devices, notes);
  add_quality_notes(run, notes);
  return notes;
}

DeviceList devices_of(Devices& devices, std::span<const Run> runs) {
  DeviceList list;
  if (devices.has_gl()) list[Api::gl] = devices.info(Api::gl);
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      const Api api = result.api();
      if (result.passes != 0 && !list.contains(api)) list[api] = devices.info(api);
    }
  }
  return list;
}

std::string devices_text(const DeviceList& devices) {
  std::string text;
  for (const auto& [api, info] : devices) {
    text += fmt::format("{:7} {} ({}){}\n", fmt::format("{}:", to_string(api)), info.name, info.driver,
                        !info_of(api).is_host() && info.processor == Processor::cpu ? ", in software" : "");
  }
  return text;
}

std::string table_text(const Run& run, const DeviceList& devices, Detail detail) {
  const std::vector<Result> ranked = run.ranked();
  Columns columns;
  for (const Result& result : ranked) {
    columns.name = std::max(columns.name, result.label().size());
    if (result.is_exact()) columns.exactness = std::max(columns.exactness, exactness_text(result).size());
    columns.has_scores |= result.scores.has_value();
  }

  std::string text = run.title() + ", ranked by device time\n";
  text +=
      fmt::format("{:{}} {:>9}  {:>5} {:>11} {:>9}  {:>5}  {:>17} {:>7}  {:{}}  {}{}\n", "strategy",
                  columns.name, "device", "noise", "× read time", "frame", "noise", "max error", "RMS", "",
                  columns.exactness, columns.score_cells("sharpness", "aliasing", "ringing"), "transport");
  for (const Result& result : ranked) {
    const std::string row = row_text(result, run.task.format, columns);
    text.append(row, 0, row.find_last_not_of(' ') + 1).append("\n");
    if (detail == Detail::totals) continue;
    for (const PassTime& pass : result.pass_us)
      text += fmt::format("{:{}} {}  {}\n", "", columns.name, timing_cells(pass.us, ""), pass.what);
  }
  for (const std::string& note : notes_on(run, devices)) text += note + "\n";
  if (const std::string conclusion = conclusion_of(run); !conclusion.empty()) text += conclusion + "\n";
  return text;
}

}  // namespace mipfold
