#include <nlohmann/json.hpp>

#include "measure/report.hpp"

namespace mipfold {
namespace {

using Json = nlohmann::ordered_json;

Json timing_json(const std::optional<Timing>& timing) {
  if (!timing) return nullptr;
  return {{"median", timing->median},
          {"min", timing->min},
          {"noise", timing->noise},
          {"samples", timing->samples}};
}

const char* key_of(Api api) { return std::array{"gl", "cl", "cpu"}.at(static_cast<std::size_t>(api)); }

Json result_json(const Run& run, const Result& result) {
  const Size target = run.task.levels.front().target();
  const auto ratio = result.floor_ratio();
  return {{"image", run.image},
          {"width", run.task.size.width},
          {"height", run.task.size.height},
          {"format", to_string(run.task.format)},
          {"target_width", target.width},
          {"target_height", target.height},
          {"levels", run.task.levels.size()},
          {"strategy", result.asked.name()},
          {"used", result.used.name()},
          {"api", key_of(result.used.strategy().api)},
          {"status", to_string(result.status)},
          {"reason", result.reason.empty() ? Json() : Json(result.reason)},
          {"transport", result.transport ? Json(to_string(*result.transport)) : Json()},
          {"max_error", result.distance ? Json(result.distance->error) : Json()},
          {"exact", result.distance ? Json(result.distance->is_exact()) : Json()},
          {"passes", result.passes},
          {"scratch_bytes", result.scratch_bytes},
          {"cache", run.cache == MeasureOptions::Cache::cold ? "cold" : "hot"},
          {"clock", result.clock == Result::Clock::host ? "host" : "device"},
          {"floor_ratio", ratio ? Json(*ratio) : Json()},
          {"floor_us", timing_json(result.floor_us)},
          {"device_us", timing_json(result.device_us)},
          {"frame_us", timing_json(result.frame_us)}};
}

}  // namespace

std::string json_text(std::span<const Run> runs, const DeviceList& devices) {
  Json root{{"version", 1}, {"devices", Json::object()}, {"results", Json::array()}};
  for (const auto& [api, info] : devices)
    root["devices"][key_of(api)] = {
        {"name", info.name}, {"driver", info.driver}, {"gpu", info.processor == Processor::gpu}};
  for (const Run& run : runs)
    for (const Result& result : run.results) root["results"].push_back(result_json(run, result));
  // A file's name need not be UTF-8.
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace mipfold
