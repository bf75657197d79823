#include <fmt/format.h>

#include <algorithm>

#include "measure/report.hpp"

namespace mipfold {
namespace {

std::string timing_cells(const std::optional<Timing>& timing, std::string_view mark) {
  if (!timing) return fmt::format("{:>10} {:>5}", "-", "");
  return fmt::format("{:>9}{:1} {:>5}", format_time(timing->median), mark,
                     fmt::format("±{:.0f}%", timing->noise * 100));
}

std::string row_text(const Result& result, Format format, std::size_t width) {
  if (result.status != Result::Status::ok || !result.distance)
    return fmt::format("{:{}}  {}: {}", result.label(), width, to_string(result.status), result.reason);
  return fmt::format("{:{}} {} {:>7} {}  {:>12} {:5}  {}", result.label(), width,
                     timing_cells(result.device_us, result.clock == Result::Clock::host ? "*" : ""),
                     fmt::format("{:.2f}×", result.floor_ratio().value_or(0)),
                     timing_cells(result.frame_us, ""), format_error(result.distance->error, format),
                     result.distance->is_exact() ? "exact" : "",
                     result.transport ? to_string(*result.transport) : "");
}

std::string notes_text(std::span<const Result> ranked, const DeviceList& devices) {
  std::map<Api, std::string> floors;
  std::string notes;
  bool host_clock = false;
  for (const Result& result : ranked) {
    if (!result.floor_us || !result.device_us) continue;
    const Api api = result.used.strategy().api;
    floors[api] = fmt::format("{} {}", to_string(api), format_time(result.floor_us->median));
    host_clock = host_clock || result.clock == Result::Clock::host;
    if (result.floor_ratio() < 1 && !is_tie(*result.device_us, *result.floor_us))
      notes += fmt::format("{} beat the floor, so the floor is too slow on {}.\n", result.label(),
                           devices.at(api).name);
  }
  std::vector<std::string> parts;
  parts.reserve(floors.size());
  for (const auto& [api, text] : floors) parts.push_back(text);
  if (!parts.empty())
    notes.insert(0, fmt::format("Floors, for only reading the source and writing the result: {}.\n",
                                fmt::join(parts, ", ")));
  if (host_clock) notes += "* By the host's clock, because this ran on the CPU.\n";
  if (ranked.size() > 1 && ranked[1].device_us) notes += which_is_faster(ranked[0], ranked[1]) + "\n";
  return notes;
}

}  // namespace

DeviceList devices_of(Devices& devices, std::span<const Run> runs) {
  DeviceList list;
  if (devices.has_gl()) list[Api::gl] = devices.info(Api::gl);
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      const Api api = result.used.strategy().api;
      if (result.distance && !list.contains(api)) list[api] = devices.info(api);
    }
  }
  return list;
}

std::string format_time(double microseconds) {
  const auto with = [](double value, std::string_view unit) {
    return fmt::format("{:.{}f} {}", value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, unit);
  };
  if (microseconds < 999.5) return with(microseconds, "µs");
  return microseconds < 999500 ? with(microseconds / 1e3, "ms") : with(microseconds / 1e6, "s");
}

std::string format_error(double error, Format format) {
  if (is_float(format)) return fmt::format("{:.1e}", error);
  return fmt::format("{:.{}f} codes", error, error > 0 && error < 0.1 ? 3 : 2);
}

std::string which_is_faster(const Result& a, const Result& b) {
  if (!a.device_us || !b.device_us) return {};
  if (is_tie(*a.device_us, *b.device_us))
    return fmt::format("{} and {} tie in device time, within their noise.", a.label(), b.label());
  const auto times = [](const Timing& slow, const Timing& fast) {
    const double factor = slow.median / fast.median;
    return fmt::format("{:.{}f}×", factor, factor < 2 ? 2 : factor < 20 ? 1 : 0);
  };
  const bool a_wins = a.device_us->median < b.device_us->median;
  const Result& winner = a_wins ? a : b;
  const Result& loser = a_wins ? b : a;
  // A hand-over can cost more than a faster kernel saves.
  const bool frame_disagrees = winner.frame_us && loser.frame_us &&
                               !is_tie(*winner.frame_us, *loser.frame_us) &&
                               winner.frame_us->median > loser.frame_us->median;
  return fmt::format("{} is {} as fast as {} in device time{}.", winner.label(),
                     times(*loser.device_us, *winner.device_us), loser.label(),
                     frame_disagrees ? fmt::format(", but its frame takes {} as long",
                                                   times(*winner.frame_us, *loser.frame_us))
                                     : "");
}

std::string devices_text(const DeviceList& devices) {
  std::string text;
  for (const auto& [api, info] : devices) {
    text += fmt::format("{:7} {} ({}){}\n", fmt::format("{}:", to_string(api)), info.name, info.driver,
                        api != Api::cpu && info.processor == Processor::cpu ? ", in software" : "");
  }
  return text;
}

std::string table_text(const Run& run, const DeviceList& devices) {
  std::vector<Result> ranked = run.results;
  std::ranges::stable_sort(ranked, {}, [](const Result& result) {
    return result.device_us ? result.device_us->median : std::numeric_limits<double>::infinity();
  });
  std::size_t width = std::string_view("strategy").size();
  for (const Result& result : ranked) width = std::max(width, result.label().size());

  std::string text =
      fmt::format("{}: {}, {}, {} cache, ranked by device time\n", run.image, describe(run.task),
                  to_string(run.task.format), run.cache == MeasureOptions::Cache::cold ? "cold" : "hot");
  text += fmt::format("{:{}} {:>9}  {:>5} {:>7} {:>9}  {:>5}  {:>12} {:5}  {}\n", "strategy", width, "device",
                      "noise", "floor", "frame", "noise", "worst error", "", "transport");
  for (const Result& result : ranked) {
    const std::string row = row_text(result, run.task.format, width);
    text.append(row, 0, row.find_last_not_of(' ') + 1).append("\n");
  }
  return text + notes_text(ranked, devices);
}

}  // namespace mipfold
