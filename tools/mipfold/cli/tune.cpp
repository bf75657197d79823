#include "measure/tune.hpp"

#include <fmt/format.h>

#include "cli/inputs.hpp"

namespace mipfold::cli {

Exit tune(const Options& options) {
  const auto path = Tuning::default_path();
  std::error_code ignored;  // check_writable gives a clearer message.
  std::filesystem::create_directories(path.parent_path(), ignored);
  io::check_writable(path);
  Tuning tuning;
  try {
    tuning = Tuning::load(path);
  } catch (const Error& error) {
    // The file may be from a newer mipfold, so it is kept.
    const auto kept = io::unused_name(path.string() + ".old");
    std::filesystem::rename(path, kept);
    warn(fmt::format("warning: {}; moved it to {}", error.what(), kept.string()));
  }

  Devices devices(context_opener(options.devices), options.devices);
  start_devices(devices, {});
  const auto winners = find_winners(devices, [](const std::string& line) { tell(line); });
  print(fmt::format(
      "`auto` now tries these strategies in this order. The times are {} times for 2048x2048 to 64x64:\n",
      devices.has_gl() ? "frame" : "device"));
  for (const Tuning::Winner& winner : winners) {
    const DeviceInfo& info = devices.info(winner.choice.strategy().api);
    print(fmt::format(
        "  {:>9}  {} on {}{}\n", format_time(winner.frame_us), winner.choice.name(), winner.device,
        info.transport ? " over " + transport_text(to_string(*info.transport), info.transport_method) : ""));
    tuning.record(winner);
  }
  tuning.save(path);
  print(fmt::format("Stored in {}\n", path.string()));
  return Exit::done;
}

}  // namespace mipfold::cli
