#pragma once

#include "lab/why.hpp"
#include "viewer/session/quality.hpp"
#include "viewer/session/shader_reloader.hpp"
#include "viewer/session/shown_results.hpp"
#include "viewer/session/timelines.hpp"

namespace mipfold::viewer {

/// Does the work that a view asks for, one step at a time, and publishes a snapshot after each step.
/// A slow step may draw frames through `tick` or the offload. They get only the snapshot and the status.
class Session {
 public:
  Session(Devices& devices, ViewHandle view, double budget_seconds, std::function<void()> tick);

  /// Does the next step, and returns whether there was one. If the view asks for something impossible, it is
  /// changed back and the status says why. Throws only if none of the first images opens.
  bool advance(User user);
  /// Reloads the image and the shaders that have been saved. Returns whether any was.
  bool reload_files();
  /// Prepares and times every strategy, as the benchmark does.
  void measure_all();
  /// Makes everything that a video frame of the view shows, however slow that is. Throws if it cannot.
  void prepare_video_frame();
  void run_once(const Choice& choice);
  /// They are then measured again when the view shows them.
  void forget_timelines();
  /// Runs the experiments of `why` behind a progress bar. `should_stop` takes the place of `tick`.
  void run_why(lab::Pace pace, const std::function<bool()>& should_stop);

  /// It is valid until the next step.
  [[nodiscard]] const Snapshot& snapshot() const { return *snapshot_; }
  [[nodiscard]] Status& status() { return status_; }
  [[nodiscard]] ViewHandle view() const { return view_; }
  [[nodiscard]] Devices& devices() const { return devices_; }

 private:
  enum class Reload { no, yes };
  enum class Pixels { same, changed };

  [[nodiscard]] bool is_open(const View& view) const;
  void open(const View& view, Reload reload = Reload::no);
  void open_or_revert(const View& view, Reload reload = Reload::no);
  void change_opencl(const Setup& setup);
  void publish(Pixels pixels = Pixels::changed);

  Devices& devices_;
  ViewHandle view_;
  double budget_seconds_;
  std::function<void()> tick_;
  Status status_;
  Setup setup_;
  FileWatcher image_watcher_;
  ShaderReloader shaders_;
  std::shared_ptr<const lab::Study> study_;
  int generation_ = 0;
  // Each of these uses the ones before it.
  ActiveDevices active_devices_;
  std::shared_ptr<SourceImage> image_;
  std::unique_ptr<Measurements> measurements_;
  std::unique_ptr<ShownResults> shown_;
  std::unique_ptr<Quality> quality_;
  std::unique_ptr<Timelines> timelines_;
  std::unique_ptr<const Snapshot> snapshot_ = std::make_unique<Snapshot>();
};

}  // namespace mipfold::viewer
