#include "viewer/timeline_words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/wording.hpp"
#include "viewer/caption.hpp"

namespace mipfold::viewer {

std::string title_of(const TracedFrames& traced) {
  const std::string name = short_name(traced.strategy);
  return traced.transport ? name + " over " + transport_text(to_string(*traced.transport), traced.method)
                          : name + " in OpenGL alone";
}

std::string short_rate_text(const FrameRate& rate) {
  return fmt::format("every {}, host busy {}", format_time(rate.interval_us.median),
                     format_time(rate.host_us.median));
}

std::string problem_text(const TracedFrames& traced) {
  return fmt::format("{} is not traced: {}.", title_of(traced), traced.problem);
}

std::string timelines_verdict(std::span<const TracedFrames> all) {
  const auto interval_of = [](const TracedFrames& traced) {
    return traced.problem.empty() ? traced.rate.interval_us.median : HUGE_VAL;
  };
  const TracedFrames& best = *std::ranges::min_element(all.subspan(1), {}, interval_of);
  if (!best.problem.empty()) return "No frame through OpenCL could be traced.";
  const TracedFrames& alone = all.front();
  const std::string lead = fmt::format("{} gives a frame every {} over {}", short_name(best.strategy),
                                       format_time(interval_of(best)), to_string(best.transport.value()));
  if (!alone.problem.empty()) return lead + ".";
  return fmt::format("{}, and {} every {} in OpenGL alone.", lead, short_name(alone.strategy),
                     format_time(interval_of(alone)));
}

std::string timelines_text(std::span<const TracedFrames> all) {
  std::string text;
  for (const TracedFrames& traced : all)
    text += traced.problem.empty() ? fmt::format("{}: {}.\n", title_of(traced), frame_rate_text(traced.rate))
                                   : problem_text(traced) + "\n";
  return text.empty() ? text : text + "\n";
}

}  // namespace mipfold::viewer
