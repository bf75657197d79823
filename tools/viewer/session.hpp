#pragma once

#include <deque>

#include "report/report.hpp"
#include "viewer/model.hpp"

namespace mipfold::viewer {

/// What the viewer was started with.
struct Inputs {
  std::vector<std::string> names;
  std::function<Image(const std::string&)> load;
  Rules rules{};
  MeasureOptions measure{};
};

/// One strategy as the panels see it.
struct Reading {
  Choice choice;
  std::optional<Result> result{};     ///< Empty until it has been prepared and verified.
  std::span<const double> history{};  ///< Device times, oldest first.
  const Job* job = nullptr;
};

/// The textures, jobs and measurements behind a view. It follows the view a little at a time, so that a frame
/// is drawn between any two slow steps.
class Session {
 public:
  /// Moves the view on to the first image that can be opened and suits the target. Throws if there is none.
  Session(Devices& devices, Inputs inputs, View& view);

  enum class User { idle, busy };
  /// Does the next piece of work. Where the view asks for something impossible, it is set back and message()
  /// says why. While the user is busy, only what they are waiting for may be slow.
  void advance(View& view, User user);
  /// Prepares and times everything at once, as the benchmark does.
  void settle(const View& view);

  [[nodiscard]] const Inputs& inputs() const { return inputs_; }
  [[nodiscard]] Source& source() const { return *source_; }
  [[nodiscard]] const Task& task() const { return comparison_->task(); }
  [[nodiscard]] const std::string& message() const { return message_; }
  /// Changes whenever a texture may have been replaced.
  [[nodiscard]] int generation() const { return generation_; }
  [[nodiscard]] const DeviceList& devices() const { return device_list_; }

  [[nodiscard]] Reading reading(const Choice& choice) const;
  /// A, B, and then every other strategy of the table, OpenCL first.
  [[nodiscard]] static std::vector<Choice> listed(const View& view);
  [[nodiscard]] Run run() const;

 private:
  void follow(const View& view);
  void add(const Choice& choice);
  void plan_samples(const View& view);

  Devices& devices_;
  Inputs inputs_;
  CacheFlush flush_;
  int image_ = -1;
  std::unique_ptr<Source> source_;
  std::unique_ptr<Comparison> comparison_;
  DeviceList device_list_;
  std::deque<std::function<void()>> samples_;  // What is left of this round.
  double last_sample_us_ = 0;
  std::string message_;
  int generation_ = 0;
};

}  // namespace mipfold::viewer
