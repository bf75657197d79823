#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure/comparison.hpp"

namespace mipfold::cli {

enum class Exit { done, failed, wrong_usage };

/// The command line, checked. Each command reads the part that it declared.
struct Options {
  std::vector<std::string> images;
  std::optional<Target> target;
  Rules rules;
  std::optional<Format> format;
  std::vector<Choice> strategies;
  DeviceOptions devices;
  MeasureOptions measure;
  std::string output;
  std::string json;
  std::string screenshot;
};

Exit view(const Options& options);
Exit reduce(const Options& options);
Exit bench(const Options& options);
Exit doctor(const Options& options);
Exit list(const Options& options);
Exit tune(const Options& options);

}  // namespace mipfold::cli
