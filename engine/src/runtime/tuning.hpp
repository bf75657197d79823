#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "plan/strategies.hpp"

namespace mipfold {

/// What `mipfold tune` found. docs/strategies.md describes the file.
struct Tuning {
  struct Winner {
    Choice choice;
    std::string device;
    std::string driver;
    std::string renderer;  ///< The GL device whose frame was timed; empty without GL.
    double frame_us;
  };

  std::vector<Winner> winners;

  [[nodiscard]] static std::filesystem::path default_path();
  /// A missing file is an empty tuning. Throws ErrorCode::bad_file for a damaged one.
  [[nodiscard]] static Tuning load(const std::filesystem::path& path);
  void save(const std::filesystem::path& path) const;

  /// Replaces what was known of the same strategy on the same devices.
  void record(const Winner& winner);
};

}  // namespace mipfold
