#include "report/stored.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/fail.hpp"
#include "io/files.hpp"
#include "report/json.hpp"

namespace mipfold {
namespace {

std::optional<Timing> timing_of(const Json& value) {
  if (value.is_null()) return std::nullopt;
  Timing timing{value.at("median"), value.value("min", 0.0), value.at("noise"), value.value("samples", 0)};
  if (timing.median < 0 || timing.noise < 0) fail(ErrorCode::bad_file, "a time or its noise is negative");
  const Interval bounds{value.value("low", -1.0), value.value("high", -1.0)};
  if (bounds.low <= timing.median && timing.median <= bounds.high) timing.bounds = bounds;
  return timing;
}

StoredResults::Entry entry_of(const Json& result, const std::string& experiment) {
  const auto words = [&](const char* key) {
    return result.value(key, Json()).is_null() ? "" : result.at(key).get<std::string>();
  };
  const std::string image = result.at("image");
  std::string request = to_string(Size{result.at("width"), result.at("height")});
  for (const char* key : {"target", "format", "filter", "cache"})
    if (!words(key).empty()) request += ", " + words(key);
  StoredResults::Entry entry{
      fmt::format("{}{}: {}", experiment, image, request),
      image,
      experiment.empty() ? request : "",
      result.contains("label") ? words("label") : result.at("strategy").get<std::string>(),
      words("used"),
      result.at("status"),
      words("reason"),
      words("transport"),
      result.value("exact", Json()) == true,
      result.value("max_error", Json()).is_null() ? 0 : result.at("max_error").get<double>(),
      result.value("passes", std::size_t{0}),
      words("clock") == "host" ? Clock::host : Clock::device,
      timing_of(result.at("device_us")),
      timing_of(result.value("frame_us", Json())),
      timing_of(result.value("floor_us", Json()))};
  entry.is_off_gl_device = result.value("off_gl_device", false);
  if (const Json rms = result.value("rms_error", Json()); !rms.is_null()) entry.rms_error = rms.get<double>();
  if (const Json scores = result.value("scores", Json()); !scores.is_null())
    entry.scores = Scores{scores.at("sharpness"), scores.at("aliasing"), scores.at("ringing")};
  entry.was_scored = entry.scores || !words("why_no_scores").empty();
  if (const std::string method = words("transport_method"); !method.empty())
    entry.transport_method = value_named<TransportMethod>("transport_method", method);
  if (const auto interval = timing_of(result.value("interval_us", Json())))
    entry.frame_rate = FrameRate{result.at("late"), *interval, timing_of(result.at("host_us")).value()};
  for (const Json& pass : result.value("pass_us", Json::array()))
    entry.pass_us.push_back({pass.value("pass", ""), timing_of(pass).value()});
  return entry;
}

}  // namespace

std::string request_text(const Task& task, MeasureOptions::Cache cache) {
  return fmt::format("{}, {}, {}, {}, {}", to_string(task.size), to_string(task.target),
                     to_string(task.format), to_string(task.rules), name_of(cache));
}

StoredResults StoredResults::load(const std::filesystem::path& path) {
  return parse(io::read_file(path), path.string());
}

StoredResults StoredResults::open(const std::string& name) {
  if (!name.starts_with("run:")) return load(name);
  if (std::ranges::count(shipped_runs, name) == 0)
    fail(ErrorCode::bad_request, "there is no {}; there are {}", name, fmt::join(shipped_runs, ", "));
  return parse(embedded_run(name.substr(name.find(':') + 1) + ".json"), name);
}

StoredResults StoredResults::parse(std::string_view text, std::string_view name) {
  if (text.empty()) fail(ErrorCode::bad_file, "{}: the file is empty", name);
  try {
    const Json root = Json::parse(text);
    if (!root.contains("version") || (!root.contains("results") && !root.contains("experiments")))
      fail(ErrorCode::bad_file, "it is not a JSON file from `mipfold bench` or `mipfold why`");
    if (root["version"] != results_version)
      fail(ErrorCode::bad_file, "it has version {}, and this mipfold reads {}", root["version"].dump(),
           results_version);
    StoredResults stored;
    const Json devices = root.value("devices", Json::object());
    for (const ApiInfo& row : apis()) {
      if (const Json device = devices.value(std::string(row.key), Json()); !device.is_null())
        stored.devices[row.api] = {device.value("name", ""), device.value("driver", ""),
                                   device.value("gpu", false) ? Processor::gpu : Processor::cpu};
    }
    for (const Json& result : root.value("results", Json::array()))
      stored.entries.push_back(entry_of(result, ""));
    for (const Json& experiment : root.value("experiments", Json::array())) {
      const Json ratio = experiment.value("ratio", Json());
      stored.experiments.push_back(
          {experiment.at("name"), experiment.value("verdict", ""),
           ratio.is_null() ? std::nullopt : std::optional<double>(ratio.get<double>())});
      for (const Json& result : experiment.at("results"))
        stored.entries.push_back(entry_of(result, stored.experiments.back().name + ", "));
    }
    return stored;
  } catch (const Json::parse_error& error) {
    fail(ErrorCode::bad_file, "{}: invalid JSON or UTF-8 at byte {}", name, error.byte);
  } catch (const std::exception& error) {
    fail(ErrorCode::bad_file, "{}: {}", name, error.what());
  }
}

}  // namespace mipfold
