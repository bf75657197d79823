#include "report/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "core/fail.hpp"
#include "io/files.hpp"
#include "report/json.hpp"

namespace mipfold {
namespace {

using Entry = StoredResults::Entry;

std::string_view to_string(Change::Kind kind) {
  return std::array{"same", "faster", "slower", "broken", "fixed", "added", "removed", "untimed"}.at(
      static_cast<std::size_t>(kind));
}

std::optional<Timing> timing_of(const Json& value) {
  if (value.is_null()) return std::nullopt;
  const Timing timing{value.at("median"), value.value("min", 0.0), value.at("noise"),
                      value.value("samples", 0)};
  if (timing.median < 0 || timing.noise < 0) fail(ErrorCode::bad_file, "a time or its noise is negative");
  return timing;
}

Entry entry_of(const Json& result, const std::string& experiment) {
  const auto words = [&](const char* key) {
    return result.value(key, Json()).is_null() ? "" : result.at(key).get<std::string>();
  };
  std::string work = fmt::format("{}{}: {}x{}", experiment, result.at("image").get<std::string>(),
                                 result.at("width").get<int>(), result.at("height").get<int>());
  for (const char* key : {"target", "format", "filter", "cache"})
    if (!words(key).empty()) work += fmt::format(", {}", words(key));
  return {work,
          result.contains("label") ? words("label") : result.at("strategy").get<std::string>(),
          result.at("status"),
          words("transport"),
          result.value("exact", Json()) == true,
          result.value("max_error", Json()).is_null() ? 0 : result.at("max_error").get<double>(),
          timing_of(result.at("device_us")),
          timing_of(result.value("frame_us", Json()))};
}

Change change_of(const Entry& before, const Entry& after, const DiffOptions& options) {
  using enum Change::Kind;
  const auto change = [&](Change::Kind kind, std::string detail) {
    return Change{kind, after.work, after.name, std::move(detail)};
  };
  if (before.status != after.status)
    return change(after.status == "ok"        ? fixed
                  : before.status == "failed" ? untimed
                                              : broken,
                  fmt::format("was {}, now {}", before.status, after.status));
  if (after.status != "ok") return change(untimed, after.status + " in both");
  if (before.is_exact && !after.is_exact) return change(broken, "no longer exact");
  // Errors repeat from run to run; the margin is for another driver's rounding.
  if (!after.is_exact && before.error > 0 && after.error > 1.25 * before.error)
    return change(broken, fmt::format("its error grew from {:.3g} to {:.3g}", before.error, after.error));
  const auto time = options.time == DiffOptions::Time::device ? &Entry::device_us : &Entry::frame_us;
  const std::optional<Timing> old_us = before.*time;
  const std::optional<Timing> new_us = after.*time;
  if (!old_us || !new_us || old_us->median == 0) return change(untimed, "no such time was taken");
  const double share = new_us->median / old_us->median - 1;
  const bool is_same = is_tie(*old_us, *new_us) || std::abs(share) <= options.tolerance;
  return change(
      is_same     ? same
      : share < 0 ? faster
                  : slower,
      fmt::format("{:>9} to {:>9}  {:+.1f}%, noise ±{:.1f}%{}", format_time(old_us->median),
                  format_time(new_us->median), share * 100, std::max(old_us->noise, new_us->noise) * 100,
                  before.transport == after.transport
                      ? ""
                      : fmt::format(", {} to {}", before.transport, after.transport)));
}

}  // namespace

StoredResults StoredResults::load(const std::filesystem::path& path) {
  const std::string text = io::read_file(path);
  if (text.empty()) fail(ErrorCode::bad_file, "{}: the file is empty", path.string());
  try {
    const Json root = Json::parse(text);
    if (!root.contains("version") || (!root.contains("results") && !root.contains("experiments")))
      fail(ErrorCode::bad_file, "it is not the JSON of `mipfold bench` or `mipfold why`");
    if (root["version"] != results_version)
      fail(ErrorCode::bad_file, "it has version {}, and this mipfold reads {}", root["version"].dump(),
           results_version);
    StoredResults stored;
    const Json devices = root.value("devices", Json::object());
    for (const auto& [api, device] : devices.items())
      stored.devices[api] = fmt::format("{} ({})", device.value("name", ""), device.value("driver", ""));
    for (const Json& result : root.value("results", Json::array()))
      stored.entries.push_back(entry_of(result, ""));
    for (const Json& experiment : root.value("experiments", Json::array()))
      for (const Json& result : experiment.at("results"))
        stored.entries.push_back(entry_of(result, experiment.at("name").get<std::string>() + ", "));
    return stored;
  } catch (const Json::parse_error& error) {
    fail(ErrorCode::bad_file, "{}: it stops being JSON in UTF-8 at byte {}", path.string(), error.byte);
  } catch (const std::exception& error) {
    fail(ErrorCode::bad_file, "{}: {}", path.string(), error.what());
  }
}

std::vector<Change> changes_between(const StoredResults& before, const StoredResults& after,
                                    const DiffOptions& options) {
  std::list<Entry> unmatched(before.entries.begin(), before.entries.end());
  std::vector<Change> changes;
  for (const Entry& entry : after.entries) {
    const auto match = std::ranges::find_if(
        unmatched, [&](const Entry& old) { return old.work == entry.work && old.name == entry.name; });
    if (match == unmatched.end()) {
      changes.push_back({Change::Kind::added, entry.work, entry.name, "only in the new file"});
    } else {
      changes.push_back(change_of(*match, entry, options));
      unmatched.erase(match);
    }
  }
  for (const Entry& entry : unmatched)
    changes.push_back({Change::Kind::removed, entry.work, entry.name, "only in the old file"});
  std::map<std::string, std::size_t> first_seen;
  for (const Change& change : changes) first_seen.emplace(change.work, first_seen.size());
  std::ranges::stable_sort(changes, {}, [&](const Change& change) { return first_seen.at(change.work); });
  return changes;
}

std::string diff_text(std::span<const Change> changes, const DiffOptions& options) {
  std::size_t width = 0;
  for (const Change& change : changes) width = std::max(width, change.name.size());
  std::string text;
  std::string_view work;
  std::map<Change::Kind, int> counts;
  for (const Change& change : changes) {
    if (std::exchange(work, change.work) != change.work) text += change.work + "\n";
    text += fmt::format("  {:{}}  {:7}  {}\n", change.name, width, to_string(change.kind), change.detail);
    ++counts[change.kind];
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [kind, count] : counts) totals.push_back(fmt::format("{} {}", count, to_string(kind)));
  return text + fmt::format("In {} time: {}.\n",
                            options.time == DiffOptions::Time::device ? "device" : "frame",
                            totals.empty() ? "no results" : listing(totals));
}

}  // namespace mipfold
