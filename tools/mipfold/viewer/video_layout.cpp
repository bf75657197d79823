#include "viewer/video_layout.hpp"

#include "viewer/caption.hpp"

namespace mipfold::viewer {

std::string devices_line(const DeviceList& devices) {
  const auto named = [](Api api, const DeviceInfo& info) {
    return short_device_name(info) +
           (info.processor == Processor::cpu && !info_of(api).is_host() ? ", in software" : "");
  };
  std::string line;
  for (auto device = devices.begin(); device != devices.end(); ++device) {
    const auto next = std::next(device);
    const std::string name = named(device->first, device->second);
    line.append(to_string(device->first));
    line += next != devices.end() && named(next->first, next->second) == name
                ? ", "
                : ": " + name + (next != devices.end() ? "   " : "");
  }
  return line;
}

std::optional<Chart> chart_for(Panel panel, RankedBy ranked_by, const Run& run,
                               std::span<const Result> framed, std::span<const lab::Experiment> experiments) {
  if (panel == Panel::hidden) return std::nullopt;
  const bool by_frames = ranked_by == RankedBy::frame_time;
  Chart chart = panel == Panel::ranking   ? (by_frames ? frame_ranking_chart(run) : ranking_chart(run))
                : panel == Panel::errors  ? (by_frames ? frame_trade_off_chart(run) : trade_off_chart(run))
                : panel == Panel::quality ? quality_chart(run.results)
                : panel == Panel::frames  ? frames_chart(framed)
                                          : lab::causes_chart(experiments);
  for (Chart::Point& point : chart.points) point.label = short_name(point.label);
  return chart;
}

}  // namespace mipfold::viewer
