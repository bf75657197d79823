#include "viewer/video_layout.hpp"

#include "viewer/caption.hpp"

namespace mipfold::viewer {

std::string devices_line(const DeviceList& devices) {
  struct Group {
    std::string device;
    std::string apis;
  };
  std::vector<Group> groups;
  for (const auto& [api, info] : devices) {
    const bool is_software = info.processor == Processor::cpu && !info_of(api).is_host();
    const std::string name = short_device_name(info) + (is_software ? ", in software" : "");
    if (const auto group = std::ranges::find(groups, name, &Group::device); group != groups.end())
      group->apis += fmt::format(", {}", to_string(api));
    else
      groups.push_back({name, std::string(to_string(api))});
  }
  std::string line;
  for (const auto& [device, apis] : groups)
    line += fmt::format("{}{}: {}", line.empty() ? "" : "   ", apis, device);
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
