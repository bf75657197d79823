#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "io/read_image.hpp"
#include "io/write_png.hpp"
#include "viewer/viewer.hpp"

namespace mipfold::cli {
namespace {

viewer::View first_view(const Options& options) {
  const auto& chosen = options.strategies;
  if (chosen.size() > viewer::side_count)
    fail(ErrorCode::bad_request, "view compares two strategies, not {}", chosen.size());
  const Choice chain = Choice::parse("frag.chain");
  const Choice a = chosen.empty() ? chain : chosen[0];
  const Choice b = chosen.size() > 1 ? chosen[1] : a == chain ? Choice::parse("frag.box") : chain;
  return {{a, b}, options.target.value_or(By{32})};
}

// The user did not name this file, so it must not replace one.
std::string unused_name() {
  std::string name = "mipfold.png";
  for (int number = 2; std::filesystem::exists(name); ++number) name = fmt::format("mipfold-{}.png", number);
  return name;
}

}  // namespace

Exit view(const Options& options) {
  viewer::View view = first_view(options);
  const auto images = io::expand_folders(
      options.images.empty() ? std::vector<std::string>{"pattern:card:2048x2048"} : options.images);
  if (!options.screenshot.empty() && io::extension_of(options.screenshot) != ".png")
    fail(ErrorCode::bad_request, "cannot write {}: a screenshot must be a .png file", options.screenshot);
  check_output(options.screenshot, images);

  Window* window = nullptr;
  Devices devices(
      [&] {
        auto context = open_context();
        window = dynamic_cast<Window*>(context.get());
        return context;
      },
      tuned(options.devices));
  static_cast<void>(devices.gl());
  start_opencl(devices, viewer::Session::listed(view));
  viewer::Session session(
      devices,
      {images, [&](const std::string& name) { return load(name, options); }, options.rules, options.measure},
      view);
  if (!session.message().empty()) warn(session.message());
  if (window != nullptr && options.screenshot.empty()) {
    viewer::show(*window, session, view);
    return Exit::done;
  }

  fmt::print(stderr, "{}Verifying and timing {}...\n",
             options.screenshot.empty()
                 ? "There is no display, so the comparison becomes a table and a picture.\n"
                 : "",
             images[view.image]);
  const Image picture = viewer::screenshot(window, session, view);
  const Run run = session.run();
  print(table_text(run, session.devices()) + "\n" + devices_text(session.devices()));
  const std::string path = options.screenshot.empty() ? unused_name() : options.screenshot;
  io::write_png(path, picture.view());
  fmt::print(stderr, "Saved {}\n", path);
  return std::ranges::count(run.results, Result::Status::failed, &Result::status) != 0 ? Exit::failed
                                                                                       : Exit::done;
}

}  // namespace mipfold::cli
