#include "measure/tune.hpp"

#include <fmt/core.h>

#include "cli/inputs.hpp"
#include "report/report.hpp"
#include "window/window.hpp"

namespace mipfold::cli {

Exit tune(const Options& options) {
  const auto path = Tuning::default_path();
  Tuning tuning;
  try {
    tuning = Tuning::load(path);
  } catch (const Error& error) {
    // It may only be from a later version, so it is kept.
    auto kept = path;
    std::filesystem::rename(path, kept += ".old");
    warn(fmt::format("warning: {}; moved it to {}", error.what(), kept.string()));
  }

  Devices devices([] { return open_context(); }, options.devices);
  start_opencl(devices, {});
  const auto winners =
      find_winners(devices, [](const std::string& line) { fmt::print(stderr, "{}\n", line); });
  fmt::print(
      "The winners, in the order that `auto` now tries them, with their {} time for 2048x2048 to 64x64:\n",
      devices.has_gl() ? "frame" : "device");
  for (const Tuning::Winner& winner : winners) {
    const bool is_opencl = winner.choice.strategy().api == Api::cl;
    fmt::print("  {:>9}  {} on {}{}{}\n", format_time(winner.frame_us), winner.choice.name(), winner.device,
               is_opencl ? " over " : "", is_opencl ? to_string(devices.transport_kind()) : "");
    tuning.record(winner);
  }
  tuning.save(path);
  fmt::print("Stored in {}\n", path.string());
  return Exit::done;
}

}  // namespace mipfold::cli
