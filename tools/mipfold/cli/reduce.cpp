#include <map>

#include "batch/batch.hpp"
#include "cli/inputs.hpp"
#include "cli/progress.hpp"
#include "core/fail.hpp"
#include "io/file_types.hpp"
#include "io/image_names.hpp"
#include "platform/paths.hpp"
#include "platform/signals.hpp"

namespace mipfold::cli {
namespace {

batch::Settings settings_for(const Options& options) {
  if (!options.target)
    fail(ErrorCode::bad_request, "reduce needs a target: --to WxH, --fit N, --by N or --mips");
  if (options.strategies.size() > 1)
    fail(ErrorCode::bad_request, "reduce takes one strategy, not {}", options.strategies.size());
  std::vector<std::string> skipped;
  const Choice choice = options.strategies.empty() ? Choice::parse("auto") : options.strategies.front();
  batch::Settings settings{io::expand_folders(options.images, &skipped),
                           {options.output, std::holds_alternative<Mips>(*options.target)},
                           {*options.target, choice.own_rules().over(options.rules)},
                           options.format,
                           choice,
                           options.part,
                           options.file};
  for (const std::string& words : notes_on_file(choice, options.rules)) warn(words);
  settings.names.check(settings.inputs, inputs_of(options, settings.inputs));
  for (const std::string& input : settings.inputs)
    if (const auto path = settings.names.path(input, 0);
        options.file.compression && !io::writer_for(path)->holds_textures)
      fail(ErrorCode::bad_request, "{} cannot hold compressed blocks; write {}", path.string(),
           io::writable_extensions(true));
  std::erase_if(skipped, [&](const std::string& name) {
    return platform::resolved_path(name) ==
           platform::resolved_path(settings.names.path(settings.inputs.front(), 0)).parent_path();
  });
  if (!skipped.empty())
    warn(fmt::format("warning: skipping files that are not readable images: {}{}", std::ranges::min(skipped),
                     skipped.size() > 1 ? fmt::format(" and {} more", skipped.size() - 1) : ""));
  return settings;
}

std::string stages_text(const batch::StageTimes& times, double whole_us, int workers) {
  std::string text;
  for (std::size_t stage = 0; stage < times.microseconds.size(); ++stage)
    text +=
        fmt::format("{:10} {:>9}\n", names_in(batch::Stage{}).at(stage),
                    times.microseconds.at(stage) > 0 ? format_time(times.microseconds.at(stage)) : "none");
  return text + fmt::format("{:10} {:>9}{}\n", "total", format_time(whole_us),
                            workers > 1 ? fmt::format(", with up to {} files at once", workers) : "");
}

}  // namespace

Exit reduce(const Options& options) {
  Stopwatch watch;
  batch::Settings settings = settings_for(options);
  const std::size_t count = settings.inputs.size();
  std::optional<Devices> devices;
  const auto open_devices = [&, choice = settings.choice]() -> Devices& {
    if (!devices)
      start_devices(devices.emplace(context_opener(options.devices), tuned(options.devices)), {&choice, 1});
    return *devices;
  };
  batch::StageTimes times;
  // Open a requested device now, so that a missing one gives one error and not one for each file.
  if (options.devices.transport || !options.devices.cl_device.empty() || !options.devices.gl_device.empty() ||
      !options.devices.vk_device.empty())
    times[batch::Stage::start_up] = host_microseconds(open_devices);

  if (count > 1) platform::defer_interrupt(platform::Deferred::ctrl_c);
  Progress progress(Progress::Log::nothing);
  batch::Batch work(std::move(settings), open_devices, [&](const std::string& warning) {
    progress.erase();
    warn("warning: " + warning);
  });
  std::map<std::size_t, Error> errors;
  std::size_t done = 0;
  work.run([&](std::size_t input, const batch::Outcome& outcome) {
    progress.erase();
    for (const std::string& warning : outcome.warnings) warn("warning: " + warning);
    if (outcome.error)
      errors.emplace(input, *outcome.error);
    else
      tell(outcome.output + ": " + outcome.work);
    if (count == 1 && !outcome.error) print(outcome.numbers);
    for (std::size_t stage = 0; stage < times.microseconds.size(); ++stage)
      times.microseconds.at(stage) += outcome.times.microseconds.at(stage);
    ++done;
    progress.show(fmt::format("{} of {} files", done, count),
                  static_cast<double>(done) / static_cast<double>(count));
  });
  progress.erase();
  if (options.shows_timings) print(stages_text(times, watch.lap(), work.workers()));

  if (count == 1) return errors.empty() ? Exit::done : report(errors.begin()->second);
  if (done < count) warn(fmt::format("stopped after {} of {} files", done, count));
  if (!errors.empty()) warn(fmt::format("{} of {} files failed:", errors.size(), count));
  for (const auto& [input, error] : errors) warn(error.what());
  return errors.empty() && done == count ? Exit::done : Exit::failed;
}

}  // namespace mipfold::cli
