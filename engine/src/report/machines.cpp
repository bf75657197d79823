#include "report/machines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "core/fail.hpp"
#include "report/html_page.hpp"

namespace mipfold {
namespace {

using StoredEntry = StoredResults::Entry;

std::string without_folders(std::string_view name) {
  return std::string(name.substr(name.find_last_of("/\\") + 1));
}

std::string work_title(const StoredEntry& entry) {
  return without_folders(entry.image) + ": " + entry.request;
}

// A trial of an experiment has no request, and is not compared.
bool is_timed_result(const StoredEntry& entry) { return !entry.request.empty() && entry.device_us; }

std::optional<double> read_time_ratio(const StoredEntry& entry) {
  if (!entry.device_us || !entry.floor_us || entry.floor_us->median == 0) return std::nullopt;
  return entry.device_us->median / entry.floor_us->median;
}

struct Machine {
  std::string name;
  const StoredFile* file = nullptr;
};

// A machine is named after its first device, which is OpenGL's if it used OpenGL.
std::string machine_name(const StoredFile& file) {
  if (file.content.devices.empty()) return without_folders(file.name);
  const auto& [api, info] = *file.content.devices.begin();
  const std::string name = short_device_name(info).substr(0, info.name.find(" ("));
  return info.processor == Processor::cpu && !info_of(api).is_host() ? name + ", in software" : name;
}

std::vector<Machine> machines_of(std::span<const StoredFile> files) {
  std::vector<Machine> machines;
  for (const StoredFile& file : files) {
    if (std::ranges::none_of(file.content.entries, is_timed_result))
      fail(ErrorCode::bad_file, "{}: it has no timed result", file.name);
    std::string name = machine_name(file);
    if (std::ranges::count(files, name, machine_name) > 1)
      name += fmt::format(" ({}: {})", machines.size() + 1, without_folders(file.name));
    machines.push_back({name, &file});
  }
  return machines;
}

// The results of every machine on one image and request.
class MachineComparison {
 public:
  MachineComparison(std::span<const Machine> all, const std::string& title) {
    for (const Machine& machine : all) {
      Column column{machine.name, {}};
      for (const StoredEntry& entry : machine.file->content.entries)
        if (work_title(entry) == title) column.entries.push_back(&entry);
      std::ranges::stable_sort(column.entries, {}, [](const StoredEntry* entry) {
        return entry->device_us ? entry->device_us->median : HUGE_VAL;
      });
      for (const StoredEntry* entry : column.entries)
        if (std::ranges::count(strategies_, name_of(entry)) == 0) strategies_.push_back(name_of(entry));
      if (!column.entries.empty()) columns_.push_back(std::move(column));
    }
  }

  void add_to(HtmlPage& page) const {
    std::vector<std::string> sentences;
    std::ranges::transform(columns_, std::back_inserter(sentences), summary_of);
    page.lead(sentences);
    page.chart(
        chart("Device time as a multiple of each machine's read time", {"× read time"}, read_time_ratio));
    page.table(table("× read time", [](const StoredEntry& entry) {
      const auto ratio = read_time_ratio(entry);
      return ratio ? format_factor(*ratio) : "-";
    }));
    page.chart(chart("Device time", {"device time", Chart::Unit::microseconds}, [](const StoredEntry& entry) {
      return entry.device_us ? std::optional(entry.device_us->median) : std::nullopt;
    }));
    page.table(table("Device time", [](const StoredEntry& entry) {
      return time_cell(entry.device_us) + (entry.clock == Clock::host ? ", CPU clock" : "");
    }));
    page.table(table("Frame time", [](const StoredEntry& entry) {
      return time_cell(entry.frame_us) + (entry.transport.empty() ? "" : ", " + entry.transport_text());
    }));
  }

 private:
  struct Column {
    std::string machine;
    std::vector<const StoredEntry*> entries;  // Fastest first.

    [[nodiscard]] const StoredEntry* find(const std::string& strategy) const {
      const auto found = std::ranges::find(entries, strategy, name_of);
      return found == entries.end() ? nullptr : *found;
    }
  };

  static std::string name_of(const StoredEntry* entry) { return without_folders(entry->name); }

  static std::string time_cell(const std::optional<Timing>& time) {
    return time ? fmt::format("{} ±{:.0f}%", format_time(time->median), time->noise * 100) : "-";
  }

  // Only frame time is fair across APIs. `auto` is left out, because it repeats another strategy.
  static std::string summary_of(const Column& column) {
    const StoredEntry* best = nullptr;
    Timing frame;
    for (const StoredEntry* entry : column.entries) {
      if (!entry->is_exact || !entry->frame_us || entry->name == "auto") continue;
      if (best != nullptr && entry->frame_us->median >= frame.median) continue;
      best = entry;
      frame = *entry->frame_us;
    }
    if (best == nullptr) return column.machine + ": no exact strategy has a frame time.";
    const auto ratio = read_time_ratio(*best);
    return fmt::format("{}: of the exact strategies, {} has the shortest frame, {}.{}", column.machine,
                       name_of(best), format_time(frame.median),
                       ratio ? fmt::format(" Its passes take {} the read time.", format_factor(*ratio)) : "");
  }

  // One bar for each machine. Only the first bar of a strategy is labelled.
  [[nodiscard]] Chart chart(std::string title, Chart::Axis axis,
                            std::optional<double> (*value_of)(const StoredEntry&)) const {
    Chart chart{.title = std::move(title), .y = std::move(axis)};
    for (const Column& column : columns_) chart.series.push_back(column.machine);
    for (const std::string& strategy : strategies_) {
      std::string label = strategy;
      for (int series = 0; series < std::ssize(columns_); ++series) {
        const StoredEntry* entry = columns_[series].find(strategy);
        if (const auto value = entry != nullptr ? value_of(*entry) : std::nullopt)
          chart.points.push_back({.label = std::exchange(label, ""),
                                  .y = *value,
                                  .noise = entry->device_us.value().noise,
                                  .series = series,
                                  .is_marked = entry->is_exact,
                                  .note = entry->is_exact ? "exact" : ""});
      }
    }
    return chart;
  }

  [[nodiscard]] std::vector<HtmlPage::Row> table(const std::string& what,
                                                 std::string (*cell_of)(const StoredEntry&)) const {
    std::vector<HtmlPage::Row> rows{{what}};
    for (const Column& column : columns_) rows.front().push_back(column.machine);
    for (const std::string& strategy : strategies_) {
      HtmlPage::Row& row = rows.emplace_back(1, strategy);
      for (const Column& column : columns_) {
        const StoredEntry* entry = column.find(strategy);
        row.push_back(entry == nullptr ? "not run" : entry->status == "ok" ? cell_of(*entry) : entry->status);
      }
    }
    return rows;
  }

  std::vector<Column> columns_;
  std::vector<std::string> strategies_;  // In the order of the first machine that ran each.
};

}  // namespace

std::string machines_html(std::span<const StoredFile> files) {
  const std::vector<Machine> machines = machines_of(files);
  HtmlPage page(
      fmt::format("Downsampling on {} {}", files.size(), files.size() == 1 ? "machine" : "machines"));
  page.paragraph(
      "Read time is the time that a device needs only to read the source and write the result. A multiple "
      "of it shows how well a strategy uses that device, so it can be compared between fast and slow "
      "machines. 1× is the limit. The cpu strategies ran on each machine's processor, and the end of the "
      "page names every device.");
  std::vector<std::string> titles;
  std::string devices;
  for (const Machine& machine : machines) {
    for (const StoredEntry& entry : machine.file->content.entries)
      if (is_timed_result(entry) && std::ranges::count(titles, work_title(entry)) == 0)
        titles.push_back(work_title(entry));
    devices += fmt::format("{}{}\n{}", devices.empty() ? "" : "\n", without_folders(machine.file->name),
                           devices_text(machine.file->content.devices));
  }
  for (const std::string& title : titles) {
    page.heading(title);
    MachineComparison(machines, title).add_to(page);
  }
  return std::move(page).finish({&devices, 1});
}

}  // namespace mipfold
