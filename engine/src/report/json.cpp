#include "report/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/utf8.hpp"

namespace mipfold {
namespace {

Json timing_json(const std::optional<Timing>& timing) {
  if (!timing) return nullptr;
  return {{"median", timing->median},      {"min", timing->min},
          {"noise", timing->noise},        {"samples", timing->samples},
          {"low", timing->interval().low}, {"high", timing->interval().high}};
}

Json scores_json(const std::optional<Scores>& scores) {
  if (!scores) return nullptr;
  return {{"sharpness", scores->sharpness}, {"aliasing", scores->aliasing}, {"ringing", scores->ringing}};
}

Json passes_json(const Result& result) {
  Json passes = Json::array();
  for (const PassTime& pass : result.pass_us) {
    passes.push_back(timing_json(pass.us));
    passes.back()["pass"] = pass.what;
  }
  return passes;
}

std::string csv_cell(const Json& value) {
  if (value.is_array()) {
    std::vector<std::string> parts;
    for (const Json& part : value) parts.push_back(part.dump());
    return fmt::format("\"{}\"", fmt::join(parts, " "));
  }
  // An infinite error is written as null too.
  if (!value.is_string()) return value.dump() == "null" ? "" : value.dump();
  const std::string text = io::as_utf8(value.get<std::string>());
  // A spreadsheet would run a cell that starts like a formula.
  std::string cell = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

// A JSON result with its timings spread over columns.
Json csv_row(const Run& run, const Result& result, const DeviceList& devices) {
  Json row{{"version", results_version}};
  const Json fields = result_json(run.image, run.task, run.cache, result);
  for (const auto& [key, value] : fields.items()) {
    if (key == "pass_us") {
      row[key] = Json::array();
      for (const Json& pass : value) row[key].push_back(pass["median"]);
    } else if (key == "device_us" || key == "frame_us" || key == "floor_us") {
      row[key] = value.is_null() ? value : value["median"];
      for (const char* part : {"min", "noise"}) row[key + "_" + part] = value.is_null() ? value : value[part];
    } else if (key != "scores" && key != "why_no_scores") {
      row[key] = value;
    }
  }
  const auto device = devices.find(result.api());
  row["device"] = device != devices.end() ? Json(device->second.name) : Json();
  // The newer columns come last, so that the older ones keep their places.
  for (const char* key :
       {"dispatches", "off_gl_device", "rms_error", "other_footprints", "conservative", "level_errors"}) {
    row.erase(key);
    row[key] = fields[key];
  }
  for (const char* key : {"sharpness", "aliasing", "ringing"})
    row[key] = result.scores ? fields["scores"][key] : Json();
  for (const char* key : {"transport_method", "late", "interval_us", "host_us", "bindless"}) {
    row.erase(key);
    row[key] = fields[key].is_object() ? fields[key]["median"] : fields[key];
  }
  return row;
}

}  // namespace

Json device_json(const DeviceInfo& info) {
  return {{"name", info.name}, {"driver", info.driver}, {"gpu", info.processor == Processor::gpu}};
}

Json devices_json(const DeviceList& devices) {
  Json all = Json::object();
  for (const auto& [api, info] : devices) all[std::string(info_of(api).key)] = device_json(info);
  return all;
}

Json result_json(const std::string& image, const Task& task, MeasureOptions::Cache cache,
                 const Result& result) {
  const Size target = task.levels.front().target();
  const auto& rate = result.frame_rate;
  return {{"image", image},
          {"width", task.size.width},
          {"height", task.size.height},
          {"format", to_string(task.format)},
          {"filter", to_string(result.asked.own_rules().empty() ? task.rules : result.rules)},
          {"target", to_string(task.target)},
          {"target_width", target.width},
          {"target_height", target.height},
          {"levels", task.levels.size()},
          {"strategy", result.asked.name()},
          {"used", result.used.name()},
          {"api", info_of(result.api()).key},
          {"status", to_string(result.status)},
          {"reason", or_null(result.reason)},
          {"transport", result.transport ? Json(to_string(*result.transport)) : Json()},
          {"max_error", result.distance ? Json(result.distance->error) : Json()},
          {"exact", result.distance ? Json(result.is_exact()) : Json()},
          {"passes", result.passes},
          {"scratch_bytes", result.scratch_bytes},
          {"tiles", or_null(result.tiles)},
          {"cache", name_of(cache)},
          {"clock", result.clock == Clock::host ? "host" : "device"},
          {"floor_ratio", or_null(result.floor_ratio())},
          {"floor_us", timing_json(result.floor_us)},
          {"device_us", timing_json(result.device_us)},
          {"frame_us", timing_json(result.frame_us)},
          {"estimate_us", or_null(result.estimate_us)},
          {"pass_us", passes_json(result)},
          {"dispatches", result.dispatches},
          {"bindless", result.is_bindless},
          {"off_gl_device", result.is_off_gl_device},
          {"rms_error", or_null(result.rms_error)},
          {"level_errors", result.level_errors.empty() ? Json() : Json(result.level_errors)},
          {"other_footprints", result.has_other_footprints},
          {"scores", scores_json(result.scores)},
          {"why_no_scores", or_null(result.why_no_scores)},
          {"conservative", result.unsafe_count ? Json(*result.unsafe_count == 0) : Json()},
          {"transport_method", result.transport_method ? Json(name_of(*result.transport_method)) : Json()},
          {"late", rate ? Json(rate->late) : Json()},
          {"interval_us", rate ? timing_json(rate->interval_us) : Json()},
          {"host_us", rate ? timing_json(rate->host_us) : Json()}};
}

// A file's name need not be UTF-8.
std::string file_text(const Json& root) {
  return root.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string json_text(std::span<const Run> runs, const DeviceList& devices) {
  Json root{{"version", results_version}, {"devices", devices_json(devices)}, {"results", Json::array()}};
  for (const Run& run : runs)
    for (const Result& result : run.results)
      root["results"].push_back(result_json(run.image, run.task, run.cache, result));
  return file_text(root);
}

std::string csv_text(std::span<const Run> runs, const DeviceList& devices) {
  std::string text;
  for (const Run& run : runs) {
    for (const Result& result : run.results) {
      const Json row = csv_row(run, result, devices);
      std::vector<std::string> names;
      std::vector<std::string> cells;
      for (const auto& [name, value] : row.items()) {
        names.push_back(name);
        cells.push_back(csv_cell(value));
      }
      if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
      text += fmt::format("{}\n", fmt::join(cells, ","));
    }
  }
  return text;
}

}  // namespace mipfold
