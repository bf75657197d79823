#pragma once

#include <functional>
#include <vector>

#include "viewer/session/measurements.hpp"

namespace mipfold::viewer {

/// Traces the frames that the timeline mode shows: of one GL strategy, and of one OpenCL strategy over each
/// transport. They are the view's first of each API, or else the fused ones.
class Timelines {
 public:
  Timelines(SourceImage& image, Measurements& measurements, ActiveDevices& devices, Status& status,
            std::function<void()> tick)
      : image_(image),
        measurements_(measurements),
        devices_(devices),
        status_(status),
        tick_(std::move(tick)) {}

  /// Measures them if the view shows them and they are missing. Returns whether it did.
  bool update(const View& view);
  void forget() { traced_choices_.clear(); }
  void describe(Snapshot& snapshot) const { snapshot.timelines = traced_; }

 private:
  SourceImage& image_;
  Measurements& measurements_;
  ActiveDevices& devices_;
  Status& status_;
  std::function<void()> tick_;
  std::vector<Choice> traced_choices_;
  std::vector<TracedFrames> traced_;
};

}  // namespace mipfold::viewer
