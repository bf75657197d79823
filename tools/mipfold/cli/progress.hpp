#pragma once

#include <string>

#include "core/stopwatch.hpp"

namespace mipfold::cli {

/// A bar with the time left, on standard error. The destructor erases it.
class Progress {
 public:
  /// What to print if standard error is not a terminal.
  enum class Log { nothing, lines };

  explicit Progress(Log log) : log_(log) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void show(const std::string& what, double share);
  /// Call this before printing a message.
  void erase();

 private:
  Log log_;
  Stopwatch watch_;
  double seconds_ = 0;
  double shown_at_ = 0;
  std::string logged_;
  bool is_visible_ = false;
};

}  // namespace mipfold::cli
