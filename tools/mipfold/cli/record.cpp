#include <fmt/ranges.h>

#include <numeric>
#include <utility>

#include "cli/inputs.hpp"
#include "cli/progress.hpp"
#include "io/files.hpp"
#include "platform/paths.hpp"
#include "platform/signals.hpp"
#include "record/player.hpp"
#include "video/writer.hpp"
#include "viewer/script_file.hpp"

namespace mipfold::cli {
namespace {

namespace fs = std::filesystem;

struct Interrupted {};

video::VideoOptions video_options(const Options& options, const viewer::Script& script) {
  fs::path path = platform::path_in({}, options.output);
  const video::Container container = video::container_of(path);
  if (!path.has_filename()) path = path.parent_path();
  const bool is_gif = container == video::Container::gif;
  io::Inputs inputs = inputs_of(options, {});
  for (const viewer::Scene& scene : script.scenes)
    for (const std::string& file : viewer::files_of(scene.view)) inputs.add(file);
  if (container != video::Container::frames) check_output(path, inputs);
  for (const fs::path& frame : video::frames_in(path)) inputs.protect_from(frame);
  return {path, container,
          options.size.value_or(script.size.value_or(is_gif ? Size{960, 540} : Size{1920, 1080})),
          options.fps.value_or(script.fps.value_or(is_gif ? 20 : 30))};
}

void measure(recorder::ScriptTimings& timings, Devices& devices, MeasureOptions options) {
  Progress progress(Progress::Log::lines);
  double share = 0;
  options.share_seconds = 0.4;
  options.tick = [&] {
    if (platform::is_interrupted()) throw Interrupted{};
    progress.show("timing the strategies", share);
  };
  timings.measure(devices, options, [&](double done) { share = done; });
}

// Returns whether any strategy failed.
bool warn_of_missing_results(const recorder::ScriptTimings& timings) {
  bool has_failure = false;
  for (const recorder::SetupTimings& times : timings.all()) {
    for (const Choice& choice : times.view.slots) {
      const Result& result = times.result_of(choice);
      if (result.status == Result::Status::ok) continue;
      warn(fmt::format("warning: {}: the frames will say that {} is {}: {}", times.origin, choice.name(),
                       result.has_failed() ? "failing" : "unsupported", result.reason));
      has_failure = has_failure || result.has_failed();
    }
  }
  return has_failure;
}

struct RenderStats {
  int pictures = 0;
  double microseconds = 0;
};

// Stops early at Ctrl-C.
RenderStats render(recorder::Player& player, const viewer::Script& script,
                   const recorder::ScriptTimings& timings, int fps, video::VideoWriter& writer) {
  const std::vector<int> counts = recorder::frame_counts(script, fps);
  const int total = std::reduce(counts.begin(), counts.end());
  Progress progress(Progress::Log::lines);
  RenderStats stats;
  // An unchanged picture is passed once for several frames, so that it is compressed only once.
  std::shared_ptr<const Image> held;
  int repeats = 0;
  for (std::size_t index = 0; index < counts.size(); ++index) {
    for (int frame = 0; frame < counts[index] && !platform::is_interrupted(); ++frame) {
      std::shared_ptr<const Image> picture;
      stats.microseconds += host_microseconds(
          [&] { picture = player.picture(script.scenes[index], 1.0 * frame / fps, timings); });
      if (picture != held) ++stats.pictures;
      if (held && (picture != held || repeats == 10)) writer.add(held, std::exchange(repeats, 0));
      held = picture;
      ++repeats;
      progress.show(fmt::format("frame {} of {}", writer.frames() + repeats, total),
                    1.0 * writer.frames() / total);
    }
  }
  if (held) writer.add(held, repeats);
  return stats;
}

}  // namespace

Exit record(const Options& options) {
  viewer::View start = viewer::Scene{}.view;
  start.setup.transport = options.devices.transport;
  start.setup.cl_device = options.devices.cl_device;
  start.setup.late = options.measure.late;
  const viewer::Script script = viewer::load_script(options.script, start);
  const video::VideoOptions output = video_options(options, script);
  recorder::ScriptTimings timings(script, output.fps);
  if (!options.timings.empty()) timings.load(options.timings);

  platform::defer_interrupt(platform::Deferred::ctrl_c_and_terminate);
  video::VideoWriter writer(output);
  Devices devices(context_opener(options.devices), tuned(options.devices));
  static_cast<void>(devices.gl());
  start_devices(devices, {});
  try {
    if (options.timings.empty()) measure(timings, devices, options.measure);
  } catch (const Interrupted&) {
    fail(ErrorCode::bad_file, "stopped before the first frame, so nothing was written");
  }
  const bool has_failure = warn_of_missing_results(timings);

  recorder::Player player(devices, script, output.size, options.measure.budget_seconds);
  if (const auto missing = player.missing_letters(); !missing.empty())
    warn(fmt::format("warning: {}: the font has no U+{:04X}, so the captions show a mark in its place",
                     options.script, fmt::join(missing, ", U+")));
  const RenderStats stats = render(player, script, timings, output.fps, writer);
  if (writer.frames() == 0)
    fail(ErrorCode::bad_file, "stopped before the first frame, so nothing was written");
  const bool is_cut = platform::is_interrupted();
  const fs::path whole = platform::absolute_path(output.path);
  const fs::path named = whole.has_filename() ? whole : whole.parent_path();
  const fs::path path = is_cut ? io::unused_name(named.parent_path() / (named.stem().string() + "-partial" +
                                                                        named.extension().string()))
                               : output.path;
  if (output.container == video::Container::gif) tell("Choosing the palette...");
  writer.finish(path);
  tell(
      fmt::format("{} {}: {} frames of {}, {:.3g} s. Its {} different pictures were drawn at {:.0f} a second "
                  "before encoding, on {}.",
                  is_cut ? "Stopped, and saved the start as" : "Saved", path.string(), writer.frames(),
                  to_string(output.size), 1.0 * writer.frames() / output.fps, stats.pictures,
                  stats.pictures / stats.microseconds * 1e6, devices.gl().renderer()));
  return is_cut || has_failure ? Exit::failed : Exit::done;
}

}  // namespace mipfold::cli
