#include "viewer/session/session.hpp"

#include <fmt/ranges.h>

#include "core/normal_maps.hpp"
#include "io/image_names.hpp"

namespace mipfold::viewer {

Session::Session(Devices& devices, ViewHandle view, double budget_seconds, std::function<void()> tick)
    : devices_(devices),
      view_(view),
      budget_seconds_(budget_seconds),
      tick_(std::move(tick)),
      setup_{.transport = devices.options().transport, .cl_device = devices.options().cl_device},
      active_devices_(devices) {}

void Session::publish(Pixels pixels) {
  if (pixels == Pixels::changed) ++generation_;
  auto next = std::make_unique<Snapshot>();
  if (shown_) {
    *next = {.source = image_, .setup = setup_, .study = study_, .generation = generation_};
    active_devices_.describe(*next);
    measurements_->describe(*next);
    shown_->describe(*next);
    quality_->describe(*next);
    timelines_->describe(*next);
    shaders_.describe(*next);
  }
  snapshot_ = std::move(next);
}

bool Session::is_open(const View& view) const {
  return shown_ && view.image_name() == image_->name() && view.setup == setup_;
}

void Session::change_opencl(const Setup& setup) {
  // Textures may use memory that the transport owns, so they are freed first, the snapshot's included.
  timelines_.reset();
  quality_.reset();
  shown_.reset();
  measurements_.reset();
  publish();
  std::optional<std::pair<std::string, io::ImageFile>> kept;
  if (image_) {
    image_->move_to(0);
    kept = {image_->name(), std::move(*image_).take_file()};
  }
  image_.reset();
  const ProgressScope progress(status_, {"Starting OpenCL", 0.1});
  tick_();
  const std::optional<Error> failure = active_devices_.change_opencl(setup);
  setup_.transport = devices_.options().transport;
  setup_.cl_device = devices_.options().cl_device;
  devices_.try_open(Api::cl);
  if (kept) image_ = std::make_shared<SourceImage>(devices_, kept->first, std::move(kept->second));
  if (failure) throw Error(*failure);
}

void Session::open(const View& view, Reload reload) {
  const std::string& name = view.image_name();
  const Setup& setup = view.setup;
  if (setup.transport != setup_.transport || setup.cl_device != setup_.cl_device) change_opencl(setup);
  std::shared_ptr<SourceImage> image = image_;
  std::vector<std::string> file_warnings;
  const bool depends_on_rules = setup.format || (image && image->metadata().colour.has_usable_curve());
  if (!image || reload == Reload::yes || name != image->name() || setup.format != setup_.format ||
      setup.part != setup_.part || (depends_on_rules && setup.rules != setup_.rules)) {
    const ProgressScope progress(status_, {"Opening " + name, 0.15});
    image_watcher_.mark_read(name);
    io::ImageFile file;
    devices_.offload([&] { file = setup.open(name); });
    file_warnings = file.warnings;
    status_.progress = {"Making mip levels for the display", 0.45};
    image = std::make_shared<SourceImage>(devices_, name, std::move(file));
  }
  std::vector<std::string> warnings;
  if (image != image_ || setup.rules != setup_.rules)
    devices_.offload(
        [&] { warnings = io::warnings_on(name, image->image().view(), file_warnings, setup.rules); });
  if (image != image_ && view.rules_of(1).op != Op::normal) {
    if (const auto warning = normal_map_warning(name, image->image().view(), view.rules_of(0)))
      warnings.push_back(*warning + ", or choose it under Rules");
  }
  const ProgressScope progress(status_, {"Computing the reference", 0.7});
  try {
    const TaskMaker tasks = setup.tasks_for(image->image(), image->metadata());
    const MeasureOptions options{
        .cache = setup.cache, .budget_seconds = budget_seconds_, .late = setup.late, .tick = tick_};
    measurements_ = std::make_unique<Measurements>(*image, tasks, options, active_devices_, status_);
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", name, error.what());
  }
  shown_ = std::make_unique<ShownResults>(*image, *measurements_, tick_);
  quality_ = std::make_unique<Quality>(devices_, *measurements_);
  timelines_ = std::make_unique<Timelines>(*image, *measurements_, active_devices_, status_, tick_);
  image_ = std::move(image);
  setup_ = setup;
  if (!warnings.empty()) status_.message = {fmt::format("{}", fmt::join(warnings, ". "))};
  publish();
}

void Session::open_or_revert(const View& view, Reload reload) {
  const std::string& name = view.image_name();
  const bool was_open = shown_ != nullptr;
  try {
    open(view, reload);
    if (was_open && status_.message.kind == Message::Kind::error) status_.message = {};
  } catch (const Error& error) {
    if (!image_ && view.images.size() == 1) throw;
    status_.message = {error.what(), Message::Kind::error};
    // An image stays in the list if it is open, or if only the target does not suit it.
    const bool stays = image_ && (name == image_->name() ||
                                  (error.code() == ErrorCode::bad_request && !io::is_pattern(name)));
    view_.send([&](View& live) {
      if (!stays && std::ranges::count(live.images, name) < std::ssize(live.images))
        std::erase(live.images, name);
      live.image = 0;
      if (image_) update(live, AddImages{{image_->name()}});
      if (image_) update(live, SetSetup{setup_});
    });
  }
}

bool Session::advance(User user) {
  const View view = view_.copy();
  if (!is_open(view)) {
    open_or_revert(view);
    return true;
  }
  try {
    const bool has_new_slot = shown_->update_slots(view, Output::window);
    const bool has_changed = has_new_slot || shown_->update_details(view, Output::window);
    // Sampling may compile the next strategy, and the new pixels should not wait for that.
    if (has_changed) publish();
    if (has_new_slot) return true;
    if (!view.is_paused && timelines_->update(view)) {
      publish(Pixels::same);
      return true;
    }
    // Scores are not timings, so a pause does not stop them. They come before the ranking.
    const bool is_scoring = quality_->advance(view, user);
    if (view.is_paused && !is_scoring) return has_changed;
    // The overview has no ranking, and compiling for one would interrupt its animation.
    const Sampled sampled = view.mode == Mode::overview ? Sampled::shown : Sampled::all;
    if (!view.is_paused) measurements_->sample(shown_->entries(), is_scoring ? User::busy : user, sampled);
    publish(Pixels::same);
  } catch (const Error& error) {
    // Without a pause, the same error would come again in every frame.
    status_.message = {fmt::format("Paused: {}", error.what()), Message::Kind::error};
    view_.send(Set<&View::is_paused>{true});
    view_.send(Set<&View::mode>{Mode::side_by_side});
    publish();
  }
  return true;
}

bool Session::reload_files() {
  if (!shown_) return false;
  if (const View view = view_.copy();
      image_watcher_.has_changed(image_->name()) && view.image_name() == image_->name()) {
    open_or_revert(view, Reload::yes);
    return true;
  }
  const bool has_changed = shaders_.poll(view_, *measurements_, status_);
  publish(Pixels::same);
  return has_changed;
}

void Session::measure_all() {
  while (!is_open(view_.copy())) open_or_revert(view_.copy());
  const View view = view_.copy();
  measurements_->prepare_all(view.slots);
  while (shown_->update_slots(view, Output::window)) tick_();
  measurements_->comparison().measure();
  measurements_->comparison().measure_passes();
  measurements_->comparison().measure_frame_rates();
  timelines_->update(view);
  while (shown_->update_details(view, Output::window)) tick_();
  while (quality_->advance(view, User::idle)) tick_();
  publish();
}

void Session::prepare_video_frame() {
  const View view = view_.copy();
  if (!is_open(view)) open(view);
  while (shown_->update_slots(view, Output::video) || shown_->update_details(view, Output::video)) publish();
  if (timelines_->update(view)) publish(Pixels::same);
}

void Session::run_once(const Choice& choice) {
  if (shown_) shown_->run_once(choice, view_.copy());
  publish();
}

void Session::forget_timelines() {
  if (shown_) timelines_->forget();
}

void Session::run_why(lab::Pace pace, const std::function<bool()>& should_stop) {
  if (!shown_) return;
  struct Cancelled {};
  const ProgressScope scope(status_, {"", 0, true});
  const auto progress = [&](std::string_view stage, int done, int stages) {
    status_.progress = {
        done == 0 ? "Timing the strategies" : fmt::format("Experiment {} of {}: {}", done, stages - 1, stage),
        (done + 0.5) / stages, true};
    if (should_stop()) throw Cancelled{};
  };
  try {
    study_ = std::make_shared<lab::Study>(
        lab::why(image_->name(), image_->source(), measurements_->comparison().task(),
                 active_devices_.flush(), {.pace = pace, .progress = progress}));
  } catch (const Cancelled&) {
    // The user asked for this, so it needs no message.
  } catch (const Error& error) {
    status_.message = {error.what(), Message::Kind::error};
  }
  publish(Pixels::same);
}

}  // namespace mipfold::viewer
