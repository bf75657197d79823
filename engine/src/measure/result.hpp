#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "measure/statistics.hpp"
#include "plan/strategies.hpp"
#include "reference/compare.hpp"
#include "runtime/file_mips.hpp"

namespace mipfold {

/// How a strategy filters, as docs/quality.md defines it.
struct Scores {
  double sharpness = 0;
  double aliasing = 0;
  double ringing = 0;
};

struct PassTime {
  std::string what;
  Timing us;
};

/// Frames that follow each other without a wait at the end of each.
struct FrameRate {
  int late = 0;  ///< Each takes the result of the frame this many before.
  Timing interval_us{};
  Timing host_us{};  ///< The host's time in one frame's calls, with any waits in them.
};

/// What is known of one strategy on one task.
struct Result {
  enum class Status { ok, unsupported, failed };

  Choice asked;
  Choice used;  ///< Differs only for `auto`.
  Status status = Status::unsupported;
  std::string reason{};  ///< Why the status is not ok.
  std::optional<TransportKind> transport{};
  std::optional<reference::Distance> distance{};  ///< Empty for a shader that does not compute a mean.
  std::size_t passes = 0;
  std::size_t scratch_bytes = 0;
  Clock clock = Clock::device;  ///< What timed the passes.
  std::optional<Timing> device_us{};
  std::optional<Timing> frame_us{};
  std::optional<Timing> floor_us{};
  std::optional<double> estimate_us{};  ///< Set where it was skipped for being over the budget.
  std::vector<PassTime> pass_us{};
  std::string tiles{};            ///< As Job::tiles() gives it.
  std::size_t dispatches = 0;     ///< More than the passes, where they were sliced for the watchdog.
  bool is_off_gl_device = false;  ///< See DeviceInfo.
  /// What its error is measured against: the shared rules, with its own in their place.
  ResolvedRules rules{};
  std::optional<double> rms_error{};  ///< In the units of `distance`. See rms_error().
  /// It spreads its footprints evenly, where `--by` asks for whole blocks. That shows as an error.
  bool has_other_footprints = false;
  bool goes_negative = false;  ///< Its result has values below 0, and the source has none.
  std::optional<Scores> scores{};
  std::string why_no_scores{};  ///< Set if they were asked for and cannot be measured.
  /// For min and max, the number of texels that are not conservative. See unsafe_texels().
  std::optional<std::size_t> unsafe_count{};
  std::vector<double> level_errors{};  ///< For `file.mips`, the max error of each level from level 1 on.
  bool is_bindless = false;            ///< See Plan::is_bindless().
  std::optional<TransportMethod> transport_method{};
  std::optional<FrameRate> frame_rate{};  ///< Only for a strategy that has a transport.
  std::string why_no_frame_rate{};        ///< Set if it was asked for and cannot be measured.

  [[nodiscard]] Api api() const { return used.strategy().api; }
  [[nodiscard]] bool is_exact() const { return distance && distance->is_exact(); }
  [[nodiscard]] bool has_failed() const { return status == Status::failed; }
  /// The median device time; infinite if there is none.
  [[nodiscard]] double time() const { return device_us ? device_us->median : HUGE_VAL; }
  [[nodiscard]] std::optional<double> floor_ratio() const {
    return device_us && floor_us ? std::optional(device_us->median / floor_us->median) : std::nullopt;
  }
  [[nodiscard]] bool has_same_rules(const Result& other) const {
    return to_string(rules) == to_string(other.rules);
  }
  /// Such as "external-memory with semaphores". Empty if it has no transport.
  [[nodiscard]] std::string transport_text() const {
    return transport ? mipfold::transport_text(to_string(*transport), transport_method) : "";
  }
  /// Such as "auto (compute.fused)".
  [[nodiscard]] std::string label() const {
    return asked == used ? asked.name() : asked.name() + " (" + used.name() + ")";
  }
};

[[nodiscard]] constexpr std::string_view to_string(Result::Status status) {
  return std::array{"ok", "unsupported", "failed"}.at(static_cast<std::size_t>(status));
}

}  // namespace mipfold
