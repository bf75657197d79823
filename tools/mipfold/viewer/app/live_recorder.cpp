#include "viewer/app/live_recorder.hpp"

#include <GLFW/glfw3.h>

#include <utility>

#include "io/files.hpp"
#include "platform/paths.hpp"

namespace mipfold::viewer {
namespace {

VideoLayout live_layout(const View& view, const Snapshot& snapshot) {
  std::vector<Result> shown;
  for (int slot = 0; slot < std::ssize(view.slots); ++slot)
    if (const auto result = snapshot.slot(view, slot).result) shown.push_back(*result);
  std::span<const lab::Experiment> experiments;
  if (snapshot.study) experiments = snapshot.study->experiments;
  return {.footer = "Timed while recording.   " + devices_line(snapshot.devices),
          .chart = chart_for(recorded_panel(view), RankedBy::frame_time, snapshot.run, shown, experiments)};
}

}  // namespace

double LiveRecorder::seconds() const { return glfwGetTime() - start_.value(); }

Message LiveRecorder::start(Record::Framing framing, Size pixels) {
  options_.path = io::unused_name(platform::absolute_path("mipfold.mp4"));
  options_.size = {pixels.width / 2 * 2, pixels.height / 2 * 2};
  options_.is_live = true;
  script_ = {};
  why_no_video_.clear();
  try {
    writer_ = std::make_unique<video::VideoWriter>(options_);
  } catch (const Error& error) {
    why_no_video_ = error.what();
  }
  if (framing == Record::Framing::without_controls)
    video_screen_.emplace(devices_.gl(), nullptr, options_.size, "");
  start_ = glfwGetTime();
  if (writer_) return {};
  return {"Only the script is being recorded: " + why_no_video_, Message::Kind::error};
}

// A window that has been resized is fitted into the size that the video began with.
Image LiveRecorder::window_picture(Size pixels) {
  const Size size = options_.size;
  if (!target_) target_.emplace(size);
  if (pixels.width / 2 * 2 == size.width && pixels.height / 2 * 2 == size.height) pixels = size;
  const double scale = std::min(1.0 * size.width / pixels.width, 1.0 * size.height / pixels.height);
  const auto left = static_cast<int>((size.width - scale * pixels.width) / 2);
  const auto bottom = static_cast<int>((size.height - scale * pixels.height) / 2);
  std::array<float, 4> black{0, 0, 0, 1};
  glClearNamedFramebufferfv(target_->framebuffer(), GL_COLOR, 0, black.data());
  glBlitNamedFramebuffer(0, target_->framebuffer(), 0, 0, pixels.width, pixels.height, left, bottom,
                         size.width - left, size.height - bottom, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  return target_->picture();
}

void LiveRecorder::add_frame(const View& view, const Snapshot& snapshot, Status& status, Size pixels) {
  if (!is_running() || !snapshot.source) return;
  script_.add(seconds(), view);
  if (!writer_ || area(pixels) == 0) return;
  const int due = static_cast<int>(seconds() * options_.fps) - writer_->frames();
  if (last_ && (due < 1 || writer_->is_behind())) return;
  try {
    if (last_) writer_->add(last_, due);
    last_ = std::make_shared<const Image>(
        video_screen_ ? video_screen_->capture(view, snapshot, status, live_layout(view, snapshot))
                      : window_picture(pixels));
  } catch (const Error& error) {
    writer_.reset();
    why_no_video_ = error.what();
    status.message = {"The video has stopped, and only the script is being recorded: " + why_no_video_,
                      Message::Kind::error};
  }
}

Message LiveRecorder::stop(const View& view) {
  const double length = seconds();
  script_.add(length, view);
  start_.reset();
  // Another program may have taken the name meanwhile.
  const std::filesystem::path path = io::unused_name(options_.path);
  // These are local, because frames are drawn while another thread finishes the video.
  const auto writer = std::move(writer_);
  const auto last = std::move(last_);
  video_screen_.reset();
  target_.reset();
  try {
    if (writer && !last) why_no_video_ = "it stopped before its first frame";
    if (writer && last) {
      devices_.offload([&] {
        writer->add(last, std::max(1, static_cast<int>(length * options_.fps) - writer->frames()));
        writer->finish(path);
      });
    }
  } catch (const Error& error) {
    why_no_video_ = error.what();
  }
  constexpr std::string_view next = "Ctrl+T saves what you did as a script.";
  if (why_no_video_.empty()) return {fmt::format("Saved {}, {:.1f} s long. {}", path.string(), length, next)};
  return {fmt::format("There is no video: {}. {}", why_no_video_, next), Message::Kind::error};
}

}  // namespace mipfold::viewer
