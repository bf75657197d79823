#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/comparison.hpp"
#include "report/chart.hpp"
#include "report/wording.hpp"

/// A benchmark's results, in each form that they are published in. docs/benchmark.md describes the files.
namespace mipfold {

/// The error that is white in a crop's error map, as a multiple of the limit for an exact result.
inline constexpr double crop_tolerances = 4;

/// The same part of a result and of its error, in 8-bit sRGB.
struct Crop {
  std::string label;
  std::string note;
  Image picture;
  Image error;
};

/// The results on one image and target.
struct Run {
  std::string image;
  Task task;
  MeasureOptions::Cache cache;
  std::vector<Result> results;
  std::vector<Crop> crops{};

  /// Sorted by device time. Results without one come last.
  [[nodiscard]] std::vector<Result> ranked() const;
  /// Such as "photo.jpg: 2048x2048 to 64x64, srgba8, cold cache".
  [[nodiscard]] std::string title() const;
  [[nodiscard]] bool has_one_set_of_rules() const;
};

using DeviceList = std::map<Api, DeviceInfo>;

/// The devices that the results ran on, and GL's if it holds the textures.
[[nodiscard]] DeviceList devices_of(Devices& devices, std::span<const Run> runs);
/// One for each strategy that ran.
[[nodiscard]] std::vector<Crop> crops_of(const Comparison& comparison);

enum class Detail { totals, passes };

/// Without the bus that NVIDIA's GL adds, as in "H100/PCIe/SSE2".
[[nodiscard]] inline std::string short_device_name(const DeviceInfo& info) {
  return info.name.substr(0, info.name.find("/PCIe"));
}
[[nodiscard]] std::string devices_text(const DeviceList& devices);
/// Compares the two fastest results, or names the leaders among many that differ in rules. Empty for one
/// result.
[[nodiscard]] std::string conclusion_of(const Run& run);
/// The footnotes for a table.
[[nodiscard]] std::vector<std::string> notes_on(const Run& run, const DeviceList& devices);
[[nodiscard]] std::string table_text(const Run& run, const DeviceList& devices,
                                     Detail detail = Detail::totals);
[[nodiscard]] std::string json_text(std::span<const Run> runs, const DeviceList& devices);
[[nodiscard]] std::string csv_text(std::span<const Run> runs, const DeviceList& devices);
[[nodiscard]] std::string html_text(std::span<const Run> runs, const DeviceList& devices,
                                    const std::string& command);

/// Whether no other result with its rules is both faster and more accurate. All exact results are equally
/// accurate.
[[nodiscard]] bool is_best_trade_off(const Result& result, std::span<const Result> all);
/// Each result's device time, with a guide at each API's read time.
[[nodiscard]] Chart ranking_chart(const Run& run);
/// A ranking across APIs for a narrow panel: by frame time, with device time as a part of it. It is by device
/// time if the frames were not timed.
[[nodiscard]] Chart frame_ranking_chart(const Run& run);
[[nodiscard]] Chart trade_off_chart(const Run& run);
/// The same by frame time, if the frames were timed.
[[nodiscard]] Chart frame_trade_off_chart(Run run);
/// Sharpness against aliasing, for the results that have scores. Each note is the device time.
[[nodiscard]] Chart quality_chart(std::span<const Result> results);
/// Each result's frame time beside its device time, with the transport where it has one.
[[nodiscard]] Chart frames_chart(std::span<const Result> results);
/// Device time against the source size and against the --by factor, where the runs differ in them.
[[nodiscard]] std::vector<Chart> sweep_charts(std::span<const Run> runs);

}  // namespace mipfold
