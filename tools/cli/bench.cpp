#include <fmt/core.h>

#include <algorithm>

#include "cli/inputs.hpp"
#include "io/files.hpp"
#include "io/read_image.hpp"
#include "measure/report.hpp"
#include "window/window.hpp"

namespace mipfold::cli {
namespace {

Run measure(const std::string& name, std::span<const Choice> choices, Devices& devices, CacheFlush& flush,
            const Options& options) {
  Source source(devices, load(name, options));
  Comparison comparison(source, task_for(name, source.image(), options), flush, options.measure);
  fmt::print(stderr, "Verifying and timing {}...\n", name);
  for (const Choice& choice : choices) comparison.add(choice);
  comparison.measure();
  return {name, comparison.task(), options.measure.cache, comparison.results()};
}

}  // namespace

Exit bench(const Options& options) {
  const auto images = io::expand_folders(
      options.images.empty() ? std::vector<std::string>{"pattern:noise:2048x2048"} : options.images);
  check_output(options.json, images);
  std::vector<Choice> choices = options.strategies;
  if (choices.empty())
    for (const Strategy& strategy : strategies()) choices.emplace_back(strategy);

  Devices devices([] { return open_context(); }, tuned(options.devices));
  start_opencl(devices, choices);
  CacheFlush flush(devices);
  std::vector<Run> runs;
  Exit status = Exit::done;
  for (const std::string& name : images) {
    try {
      const Run& run = runs.emplace_back(measure(name, choices, devices, flush, options));
      fmt::print("{}\n", table_text(run, devices_of(devices, runs)));
      std::fflush(stdout);
      if (std::ranges::count(run.results, Result::Status::failed, &Result::status) != 0)
        status = std::max(status, Exit::failed);
    } catch (const Error& error) {
      status = std::max(status, report(error));
    }
  }
  if (runs.empty()) return status;
  const DeviceList used = devices_of(devices, runs);
  fmt::print("{}", devices_text(used));
  std::fflush(stdout);
  if (!options.json.empty()) io::write_file(options.json, json_text(runs, used));
  return status;
}

}  // namespace mipfold::cli
