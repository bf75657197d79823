#pragma once

#include "lab/experiment.hpp"
#include "report/report.hpp"
#include "viewer/script.hpp"

namespace mipfold::viewer {

/// What a video frame shows besides the view.
struct VideoLayout {
  std::string title{};  ///< Makes it a title card.
  bool has_pictures = true;
  std::optional<std::string> caption{};  ///< Empty for the viewer's verdict.
  std::string footer{};
  std::optional<Chart> chart{};       ///< Alone, or beside the pictures.
  std::vector<std::string> labels{};  ///< By slot. A missing or empty one leaves the strategy's name.
  /// Whether the pictures fill the frame, under their timings. By default a grid and a narrow frame do.
  std::optional<bool> fills{};
  double passes_shown = 1;
  std::vector<Result> results{};  ///< By slot. If there are any, they replace the snapshot's.
};

/// Such as "OpenGL: llvmpipe, in software".
[[nodiscard]] std::string devices_line(const DeviceList& devices);
/// A script ranks by device time, and the window by frame time.
enum class RankedBy { device_time, frame_time };
/// `framed` are the results that the chart of frame times compares.
[[nodiscard]] std::optional<Chart> chart_for(Panel panel, RankedBy ranked_by, const Run& run,
                                             std::span<const Result> framed,
                                             std::span<const lab::Experiment> experiments);

}  // namespace mipfold::viewer
