#include "report/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <utility>

namespace mipfold {
namespace {

using Entry = StoredResults::Entry;

std::string_view to_string(Change::Kind kind) {
  return std::array{"faster", "slower",  "same",   "too noisy to tell", "broken", "fixed",
                    "added",  "removed", "untimed"}
      .at(static_cast<std::size_t>(kind));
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
  // The error is the same in every run. The margin allows for a driver that rounds differently.
  if (!after.is_exact && before.error > 0 && after.error > 1.25 * before.error)
    return change(broken, fmt::format("its error grew from {:.3g} to {:.3g}", before.error, after.error));
  const auto time = options.time == DiffOptions::Time::device ? &Entry::device_us : &Entry::frame_us;
  const std::optional<Timing> old_us = before.*time;
  const std::optional<Timing> new_us = after.*time;
  if (!old_us || !new_us || old_us->median == 0) return change(untimed, "this time was not measured");
  const double share = new_us->median / old_us->median - 1;
  constexpr std::array by_verdict{faster, slower, same, too_noisy};
  return change(
      by_verdict.at(static_cast<std::size_t>(compare_times(*new_us, *old_us, options.tolerance))),
      fmt::format("{:>9} to {:>9}  {:+.1f}%, noise ±{:.1f}%{}", format_time(old_us->median),
                  format_time(new_us->median), share * 100, std::max(old_us->noise, new_us->noise) * 100,
                  before.transport_text() == after.transport_text()
                      ? ""
                      : fmt::format(", {} to {}", before.transport_text(), after.transport_text())));
}

}  // namespace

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
  std::size_t kind_width = 0;
  for (const Change& change : changes) {
    width = std::max(width, change.name.size());
    kind_width = std::max(kind_width, to_string(change.kind).size());
  }
  std::string text;
  std::string_view work;
  std::map<Change::Kind, int> counts;
  for (const Change& change : changes) {
    if (std::exchange(work, change.work) != change.work) text += change.work + "\n";
    text += fmt::format("  {:{}}  {:{}}  {}\n", change.name, width, to_string(change.kind), kind_width,
                        change.detail);
    ++counts[change.kind];
  }
  std::vector<std::string> totals;
  totals.reserve(counts.size());
  for (const auto& [kind, count] : counts) totals.push_back(fmt::format("{} {}", count, to_string(kind)));
  return text + fmt::format("In {} time: {}.\n", name_of(options.time),
                            totals.empty() ? "no results" : listing(totals));
}

}  // namespace mipfold
