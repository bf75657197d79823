#include "viewer/slide.hpp"

#include "viewer/caption.hpp"

namespace mipfold::viewer {

std::string devices_line(const DeviceList& devices) {
  std::string line;
  for (const auto& [api, info] : devices)
    line += fmt::format("{}{}: {}{}", line.empty() ? "" : "   ", to_string(api), info.name,
                        info.processor == Processor::cpu && api != Api::cpu ? ", in software" : "");
  return line;
}

std::optional<Chart> chart_for(Panel panel, const Run& run, std::span<const Result> framed,
                               std::span<const lab::Experiment> experiments) {
  if (panel == Panel::hidden) return std::nullopt;
  Chart chart = panel == Panel::ranking  ? ranking_chart(run)
                : panel == Panel::errors ? trade_off_chart(run)
                : panel == Panel::frames ? frames_chart(framed)
                                         : lab::causes_chart(experiments);
  for (Chart::Point& point : chart.points) point.label = short_name(point.label);
  return chart;
}

}  // namespace mipfold::viewer
