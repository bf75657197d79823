#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/task.hpp"
#include "measure/comparison.hpp"

namespace mipfold {

/// One image's results.
struct Run {
  std::string image;
  Task task;
  MeasureOptions::Cache cache;
  std::vector<Result> results;
};

using DeviceList = std::map<Api, DeviceInfo>;

/// The devices that the results ran on, and GL's if it holds the textures.
[[nodiscard]] DeviceList devices_of(Devices& devices, std::span<const Run> runs);

/// Such as "12.3 µs" or "4.56 ms".
[[nodiscard]] std::string format_time(double microseconds);
/// Such as "0.51 codes", or "3.1e-07" for floats.
[[nodiscard]] std::string format_error(double error, Format format);
/// One sentence on which of two timed results is faster, derived from their timings.
[[nodiscard]] std::string which_is_faster(const Result& a, const Result& b);

[[nodiscard]] std::string devices_text(const DeviceList& devices);
/// Ranked by device time.
[[nodiscard]] std::string table_text(const Run& run, const DeviceList& devices);
/// docs/benchmark.md describes the fields.
[[nodiscard]] std::string json_text(std::span<const Run> runs, const DeviceList& devices);

}  // namespace mipfold
