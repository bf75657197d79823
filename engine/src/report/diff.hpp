#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "measure/statistics.hpp"

namespace mipfold {

/// What `bench --json` or `why --json` wrote, as far as a comparison needs it.
struct StoredResults {
  struct Entry {
    std::string work;  ///< The image, the request and the cache. Results match if this and the name do.
    std::string name;
    std::string status;
    std::string transport;
    bool is_exact = false;
    double error = 0;
    std::optional<Timing> device_us;
    std::optional<Timing> frame_us;
  };

  std::map<std::string, std::string> devices;
  std::vector<Entry> entries;

  /// Throws ErrorCode::bad_file, naming the file and the cause.
  [[nodiscard]] static StoredResults load(const std::filesystem::path& path);
};

struct DiffOptions {
  enum class Time { device, frame };

  Time time = Time::device;
  double tolerance = 0;  ///< A change of this share or less is the same, however small the noise.
};

struct Change {
  enum class Kind { same, faster, slower, broken, fixed, added, removed, untimed };

  Kind kind;
  std::string work;
  std::string name;
  std::string detail;

  [[nodiscard]] bool is_regression() const {
    return kind == Kind::slower || kind == Kind::broken || kind == Kind::removed;
  }
};

[[nodiscard]] std::vector<Change> changes_between(const StoredResults& before, const StoredResults& after,
                                                  const DiffOptions& options);
[[nodiscard]] std::string diff_text(std::span<const Change> changes, const DiffOptions& options);

}  // namespace mipfold
