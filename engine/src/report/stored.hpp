#pragma once

#include <array>
#include <filesystem>

#include "report/report.hpp"

namespace mipfold {

/// What `bench --json` or `why --json` wrote.
struct StoredResults {
  struct Entry {
    /// The experiment, the image and the request. Two results match if `work` and `name` are equal.
    std::string work{};
    std::string image{};
    std::string request{};  ///< As request_text() gives it; empty for an experiment's trial.
    std::string name{};
    std::string used{};
    std::string status{};
    std::string reason{};
    std::string transport{};
    bool is_exact = false;
    double error = 0;
    std::size_t passes = 0;
    Clock clock{};
    std::optional<Timing> device_us{};
    std::optional<Timing> frame_us{};
    std::optional<Timing> floor_us{};
    std::vector<PassTime> pass_us{};
    bool is_off_gl_device = false;
    std::optional<double> rms_error{};
    std::optional<Scores> scores{};
    bool was_scored = false;  ///< It has scores, or says why it has none.
    std::optional<TransportMethod> transport_method{};
    std::optional<FrameRate> frame_rate{};

    [[nodiscard]] std::string transport_text() const {
      return mipfold::transport_text(transport, transport_method);
    }
  };
  struct Experiment {
    std::string name;
    std::string verdict;
    std::optional<double> ratio;
  };

  DeviceList devices;
  std::vector<Entry> entries;
  std::vector<Experiment> experiments{};

  /// Throws ErrorCode::bad_file, naming the file and the cause.
  [[nodiscard]] static StoredResults load(const std::filesystem::path& path);
  /// The same for a file's text. `name` is for the messages.
  [[nodiscard]] static StoredResults parse(std::string_view text, std::string_view name);
  /// A file, or one of `shipped_runs`.
  [[nodiscard]] static StoredResults open(const std::string& name);
};

struct StoredFile {
  std::string name;
  StoredResults content;
};

/// The files of assets/runs, by the names that users give. Each times the viewer's first image and request.
inline constexpr std::array<std::string_view, 3> shipped_runs{"run:h100", "run:h200", "run:llvmpipe"};
/// The text of a file of assets/runs, such as "h100.json".
[[nodiscard]] std::string_view embedded_run(std::string_view name);

/// Describes the settings that affect a time, apart from the pixels and the strategy.
[[nodiscard]] std::string request_text(const Task& task, MeasureOptions::Cache cache);

}  // namespace mipfold
