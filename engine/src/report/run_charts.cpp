// The charts and pictures of a benchmark's results.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/heat.hpp"
#include "io/image_names.hpp"
#include "report/report.hpp"

namespace mipfold {
namespace {

constexpr int crop_side = 64;

// In the order of Api, so that an API has one colour in every chart.
std::vector<std::string> api_series() {
  std::vector<std::string> names;
  for (const ApiInfo& row : apis()) names.emplace_back(row.name);
  return names;
}

Chart::Point point_of(const Result& result, const Timing& time) {
  return {.label = result.label(),
          .y = time.median,
          .noise = time.noise,
          .series = static_cast<int>(result.api())};
}

Crop crop_of(const Result& result, Job& job, std::span<const reference::Level> answer) {
  // With mips, the last level that fills the crop has been through the most passes.
  int level = 0;
  while (level + 1 < std::ssize(answer) && answer[level + 1].size.width >= crop_side) ++level;
  const Image image = job.read(result_surface(level));
  const Size whole = image.size();
  const Size size{std::min(crop_side, whole.width), std::min(crop_side, whole.height)};
  const int left = (whole.width - size.width) / 2;
  const int top = (whole.height - size.height) / 2;
  const ImageView part = part_of(image.view(), left, top, size);

  Crop crop{
      result.label(), accuracy_text(result, image.format()),
      convert(part, srgba8, is_float(image.format()) ? Conversion::keep_light : Conversion::keep_numbers),
      Image(size, srgba8)};
  std::vector<Texel> row(size.width);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const std::size_t index = static_cast<std::size_t>(top + y) * whole.width + left + x;
      row[x] =
          heat(reference::compare(texel_at(part, x, y), answer[level], index).tolerances / crop_tolerances);
    }
    pack(srgba8, row, crop.error.row(y));
  }
  return crop;
}

Chart sweep_chart(std::span<const Run* const> runs, std::string title, std::string label,
                  double (*x_of)(const Task&)) {
  Chart chart{
      Chart::Kind::lines, std::move(title), {std::move(label)}, {"device time", Chart::Unit::microseconds}};
  for (const Run* run : runs) {
    for (const Result& result : run->results) {
      if (!result.device_us) continue;
      Chart::Point& point = chart.points.emplace_back(point_of(result, *result.device_us));
      point.x = x_of(run->task);
      point.series = chart.series_named(result.asked.name());
    }
  }
  std::ranges::stable_sort(chart.points, {}, &Chart::Point::x);
  return chart;
}

double side_of(const Task& task) { return std::round(std::sqrt(static_cast<double>(area(task.size)))); }
double factor_of(const Task& task) {
  const auto* by = std::get_if<By>(&task.target);
  return by != nullptr ? by->factor : 0;
}

}  // namespace

std::vector<Crop> crops_of(const Comparison& comparison) {
  std::vector<Crop> crops;
  for (const Comparison::Entry& entry : comparison.entries())
    if (entry.job) crops.push_back(crop_of(entry.info, *entry.job, entry.expected->answer));
  return crops;
}

bool is_best_trade_off(const Result& result, std::span<const Result> all) {
  if (!result.device_us || !result.distance) return false;
  const auto error_of = [](const reference::Distance& distance) {
    return std::max(distance.tolerances, 1.0);
  };
  return std::ranges::none_of(all, [&](const Result& other) {
    if (!other.device_us || !other.distance || !other.has_same_rules(result)) return false;
    if (!is_decided(compare_times(*other.device_us, *result.device_us)))
      return error_of(*other.distance) < error_of(*result.distance);
    return other.device_us->median < result.device_us->median &&
           error_of(*other.distance) <= error_of(*result.distance);
  });
}

Chart ranking_chart(const Run& run) {
  Chart chart{.title = "Device time, fastest first",
              .y = {"device time", Chart::Unit::microseconds},
              .series = api_series()};
  std::set<Api> marked;
  for (const Result& result : run.ranked()) {
    if (!result.device_us) continue;
    Chart::Point& point = chart.points.emplace_back(point_of(result, *result.device_us));
    point.is_marked = result.is_exact();
    point.note = point.is_marked ? exactness_text(result) : result.distance ? "" : "not a mean";
    if (!result.tiles.empty()) point.note = "tiled";
    if (const Api api = result.api(); result.floor_us && marked.insert(api).second)
      chart.guides.push_back({fmt::format("{} read time", to_string(api)), result.floor_us->median});
  }
  return chart;
}

Chart frame_ranking_chart(const Run& run) {
  const bool has_frames =
      std::ranges::any_of(run.results, [](const Result& one) { return one.frame_us.has_value(); });
  Chart chart{.kind = Chart::Kind::rows,
              .title = has_frames ? "Frame time, fastest first" : "Device time, fastest first",
              .y = {has_frames ? "bar: passes; dot: whole frame" : "device time", Chart::Unit::microseconds},
              .series = api_series()};
  for (const Result& result : run.results) {
    if (!result.device_us) continue;
    Chart::Point& point =
        chart.points.emplace_back(point_of(result, result.frame_us.value_or(*result.device_us)));
    point.x = result.time();
    point.is_marked = result.is_exact();
    point.note = !result.tiles.empty()            ? "tiled"
                 : has_frames && !result.frame_us ? "passes only"
                 : point.is_marked                ? "exact"
                 : result.distance                ? "not exact"
                                                  : "not a mean";
    if (result.api() == Api::gl && result.floor_us && chart.guides.empty())
      chart.guides.push_back({"OpenGL only reading the source:", result.floor_us->median});
  }
  std::ranges::stable_sort(chart.points, {}, &Chart::Point::y);
  return chart;
}

Chart trade_off_chart(const Run& run) {
  Chart chart{Chart::Kind::scatter,
              "Time against error; circles mark the best trade-offs",
              {is_float(run.task.format) ? "max relative error" : "max error, of 255"},
              {"device time", Chart::Unit::microseconds},
              api_series()};
  for (const Result& result : run.ranked()) {
    if (!result.device_us || !result.distance) continue;
    Chart::Point& point = chart.points.emplace_back(point_of(result, *result.device_us));
    point.x = result.distance->error;
    point.is_marked = is_best_trade_off(result, run.results);
  }
  return chart;
}

Chart frame_trade_off_chart(Run run) {
  const auto has_frame = [](const Result& result) { return result.frame_us.has_value(); };
  if (std::ranges::none_of(run.results, has_frame)) return trade_off_chart(run);
  for (Result& result : run.results) result.device_us = result.frame_us;
  Chart chart = trade_off_chart(run);
  chart.y.label = "frame time";
  return chart;
}

Chart quality_chart(std::span<const Result> results) {
  Chart chart{Chart::Kind::scatter,
              "Sharpness against aliasing; top left is best",
              {"aliasing"},
              {.label = "sharpness", .starts_at_zero = false}};
  for (const Result& result : results) {
    if (!result.scores) continue;
    chart.points.push_back({.label = result.label(),
                            .x = result.scores->aliasing,
                            .y = result.scores->sharpness,
                            .note = result.device_us ? format_time(result.time()) : "not timed"});
  }
  return chart;
}

Chart frames_chart(std::span<const Result> results) {
  Chart chart{.title = "Frame time, including transfers",
              .y = {"frame time", Chart::Unit::microseconds},
              .series = api_series()};
  for (const Result& result : results) {
    if (!result.frame_us || !result.device_us) continue;
    Chart::Point& point = chart.points.emplace_back(point_of(result, *result.frame_us));
    if (result.transport) point.label += ", " + result.transport_text();
    // The two times come from separate runs, so noise can make the device time the longer one.
    point.note = result.device_us->median < result.frame_us->median
                     ? "passes " + format_time(result.device_us->median)
                     : "all in passes";
    point.is_marked = true;
  }
  std::ranges::stable_sort(chart.points, {}, &Chart::Point::y);
  return chart;
}

std::vector<Chart> sweep_charts(std::span<const Run> runs) {
  // All sizes of a pattern count as one image, although their names differ.
  const auto family_of = [](const Run& run) {
    return io::is_pattern(run.image) ? run.image.substr(0, run.image.rfind(':')) : run.image;
  };
  std::map<std::string, std::vector<const Run*>> by_size;
  std::map<std::string, std::vector<const Run*>> by_factor;
  for (const Run& run : runs) {
    const double factor = factor_of(run.task);
    by_size[family_of(run) + (factor > 0 ? fmt::format(", by {}", factor) : "")].push_back(&run);
    by_factor[fmt::format("{} at {}", family_of(run), format_size(run.task.size))].push_back(&run);
  }
  std::vector<Chart> charts;
  for (const auto& [title, some] : by_size)
    if (some.size() > 1)
      charts.push_back(sweep_chart(some, title, "source size (square root of its area)", side_of));
  for (const auto& [title, some] : by_factor)
    if (some.size() > 1) charts.push_back(sweep_chart(some, title, "block size", factor_of));
  return charts;
}

}  // namespace mipfold
