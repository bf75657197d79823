#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "io/image_names.hpp"
#include "io/write_image.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "viewer/app/viewer.hpp"
#include "viewer/scene/examples.hpp"
#include "viewer/script_file.hpp"
#include "viewer/timeline_words.hpp"
#include "window/open_context.hpp"

namespace mipfold::cli {
namespace {

viewer::View first_view(const Options& options) {
  const auto saved = std::ranges::find(options.images, ".toml", io::extension_of);
  viewer::View view = saved != options.images.end() ? viewer::load_view(*saved) : viewer::View{};
  if (options.images.empty() && options.mode == viewer::Mode::scene)
    view = viewer::scene_example(viewer::Scenery::floor).view;
  std::vector<std::string> images = options.images;
  if (saved != options.images.end()) std::erase(images, *saved);
  if (!images.empty()) {
    view.images = io::expand_folders(images);
    view.image = 0;
  }

  if (options.mode) viewer::ShowMode{*options.mode}(view);
  const auto& chosen = options.strategies;
  if (chosen.size() > viewer::max_slots)
    fail(ErrorCode::bad_request, "view compares up to {} strategies, not {}", viewer::max_slots,
         chosen.size());
  if (chosen.size() == 1) view.slots = {chosen[0], view.slots[chosen[0] == view.slots[0] ? 1 : 0]};
  if (chosen.size() > 1) view.slots = chosen;
  view.mode = options.mode.value_or(chosen.size() > 2 ? viewer::Mode::grid : view.mode);
  view.level = options.level.value_or(view.level);

  if (options.wants_scores) view.panel = viewer::Panel::quality;

  // Flags override the saved view.
  viewer::Setup& setup = view.setup;
  const auto prefer = []<class Value>(Value& value, const Value& given) {
    if (given != Value{}) value = given;
  };
  setup.target = options.target.value_or(setup.target);
  if (view.mode == viewer::Mode::scene && options.target && !std::holds_alternative<Mips>(setup.target))
    fail(ErrorCode::bad_request, "the scene shows mip levels, so it cannot take --{}",
         to_string(setup.target));
  for (const RuleKnob& rule : rule_knobs())
    if (rule.text(options.rules) != rule.text({})) rule.copy(options.rules, setup.rules);
  prefer(setup.format, options.format);
  prefer(setup.part.layer, options.part.layer);
  prefer(setup.part.slice, options.part.slice);
  prefer(setup.transport, options.devices.transport);
  prefer(setup.cl_device, options.devices.cl_device);
  prefer(setup.cache, options.measure.cache);
  prefer(setup.late, options.measure.late);
  clamp_to_valid(view);
  const bool names_nothing = options.images.empty() && chosen.empty() && !options.mode && !options.target &&
                             !options.wants_scores && setup.rules == Rules{};
  if (names_nothing) view.mode = viewer::Mode::overview;
  return view;
}

}  // namespace

Exit view(const Options& options) {
  if (options.screenshot.empty()) platform::close_own_console();
  const viewer::View view = first_view(options);
  if (!options.screenshot.empty() && io::extension_of(options.screenshot) != ".png")
    fail(ErrorCode::bad_request, "cannot write {}: a screenshot must be a .png file", options.screenshot);
  if (!options.screenshot.empty())
    check_output(options.screenshot, inputs_of(options, viewer::files_of(view)));
  const bool wants_window = options.screenshot.empty() && platform::has_display();
  DeviceOptions device_options = options.devices;
  device_options.transport = view.setup.transport;
  device_options.cl_device = view.setup.cl_device;

  const Window::Shape shape{options.size.value_or(viewer::default_size), !options.size};
  Window* window = nullptr;
  Devices devices(
      [&] {
        auto context = open_context(
            {.device = device_options.gl_device, .shape = wants_window ? shape : Window::Shape{}});
        window = dynamic_cast<Window*>(context.get());
        return context;
      },
      tuned(device_options));
  static_cast<void>(devices.gl());
  start_devices(devices, std::array{Choice::parse("cl.fused")});
  const bool is_live = wants_window && window != nullptr;
  viewer::Viewer viewer(devices, is_live ? window : nullptr, options.size, view,
                        options.measure.budget_seconds);
  if (is_live) {
    viewer.run();
    return Exit::done;
  }

  const std::string path =
      options.screenshot.empty() ? io::unused_name("mipfold.png").string() : options.screenshot;
  if (options.screenshot.empty()) {
    tell(fmt::format("There is no {}, so mipfold prints a table and saves a screenshot.",
                     wants_window ? "window" : "display"));
    io::check_writable(path);
  }
  tell(fmt::format("Verifying and timing {}...", view.image_name()));
  const Image picture = viewer.measure_and_capture();
  if (const std::string& message = viewer.status().message.text; !message.empty()) warn(message);
  const viewer::Snapshot& snapshot = viewer.snapshot();
  const Run& run = snapshot.run;
  print(table_text(run, snapshot.devices) + "\n" + viewer::timelines_text(snapshot.timelines) +
        devices_text(snapshot.devices));
  io::write_image(path, picture.view());
  tell(fmt::format("Saved {}", path));
  const bool has_failure = std::ranges::any_of(run.results, &Result::has_failed);
  return has_failure || wants_window ? Exit::failed : Exit::done;
}

}  // namespace mipfold::cli
