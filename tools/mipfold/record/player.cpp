#include "record/player.hpp"

#include <cmath>
#include <utility>

namespace mipfold::recorder {
namespace {

using viewer::VideoLayout;

std::string letters_of(const Script& script) {
  std::string letters;
  for (const Scene& scene : script.scenes) {
    letters += scene.title + scene.caption.value_or("");
    for (const std::string& label : scene.labels) letters += label;
  }
  return letters;
}

// The error must describe the picture that is drawn, even if the times come from a file.
void use_local_error(Result& timed, const Result& drawn) {
  if (timed.status != Result::Status::ok) return;
  if (drawn.status != Result::Status::ok) timed = drawn;
  timed.distance = drawn.distance;
  timed.rms_error = drawn.rms_error;
  timed.has_other_footprints = drawn.has_other_footprints;
  if (timed.passes != drawn.passes) timed.pass_us.clear();
}

// Only the devices whose times are in the frame.
DeviceList timed_devices(const SetupTimings& times, std::span<const Result> results) {
  DeviceList devices;
  for (const Result& result : results)
    if (const auto device = times.devices.find(result.api());
        result.device_us && device != times.devices.end())
      devices.insert(*device);
  return devices;
}

}  // namespace

Player::Player(Devices& devices, const Script& script, Size size, double budget_seconds)
    : session_(devices, viewer::ViewHandle(view_), budget_seconds, [] {}),
      screen_(devices.gl(), nullptr, size, letters_of(script)) {}

void Player::add_timings(VideoLayout& video, const Scene& scene, const View& view,
                         const ScriptTimings& timings) {
  const SetupTimings& times = timings.of(view);
  const Run& run = times.run.value();
  for (const Choice& choice : view.slots) video.results.push_back(times.result_of(choice));
  if (video.has_pictures) {
    // The transport does not change the pictures, and that of stored times may not work here.
    view_ = view;
    view_.setup.transport = session_.devices().options().transport;
    session_.prepare_video_frame();
    for (int slot = 0; slot < std::ssize(view.slots); ++slot)
      use_local_error(video.results[slot], session_.snapshot().slot(view, slot).result.value());
  }
  const std::vector<Result> framed = timings.over_any_transport(view);
  video.chart = chart_for(scene.shown_chart(), viewer::RankedBy::device_time, run, framed, times.experiments);

  DeviceList devices = timed_devices(times, needs_of(scene).ranking ? run.results : video.results);
  for (const SetupTimings& other : timings.all())
    if (scene.shown_chart() == Panel::frames) devices.merge(timed_devices(other, framed));
  video.footer =
      viewer::devices_line(devices) + (times.source.empty() ? "" : "   Times from " + times.source);
  const viewer::CaptionValues values{
      video.results, run, run.task.levels[shown_result(view, run.task)].target(),
      devices.empty() ? "no device" : short_device_name(devices.begin()->second), times.experiments};
  video.title = fill_caption(scene.title, values);
  if (scene.caption) video.caption = fill_caption(*scene.caption, values);
  for (const std::string& label : scene.labels)
    if (video.has_pictures) video.labels.push_back(fill_caption(label, values));
}

std::shared_ptr<const Image> Player::picture(const Scene& scene, double seconds,
                                             const ScriptTimings& timings) {
  Moment now{&scene, scene.at(seconds), scene.passes_shown(seconds)};
  for (double* clock : {&now.view.shift, &now.view.flips, &now.view.step}) *clock = std::floor(*clock);
  if (std::exchange(last_, now) == now) return picture_;

  VideoLayout video{.has_pictures = scene.title.empty() && scene.chart == Panel::hidden,
                    .fills = scene.fills,
                    .passes_shown = now.passes_shown};
  if (needs_of(scene).timings) {
    add_timings(video, scene, now.view, timings);
  } else {
    const Run nothing{};
    const viewer::CaptionValues none{{}, nothing, {}, "", {}};
    video.title = fill_caption(scene.title, none);
    video.caption = fill_caption(scene.caption.value_or(""), none);
  }
  picture_ =
      std::make_shared<const Image>(screen_.capture(now.view, session_.snapshot(), session_.status(), video));
  return picture_;
}

}  // namespace mipfold::recorder
