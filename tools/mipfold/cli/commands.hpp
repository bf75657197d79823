#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "cli/sweep.hpp"
#include "export/languages.hpp"
#include "io/write_image.hpp"
#include "lab/why.hpp"
#include "report/diff.hpp"
#include "viewer/model.hpp"

namespace mipfold::cli {

/// The validated command line. Each command reads only the options that it declared.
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
  std::string csv;
  std::string html;
  std::string screenshot;
  std::optional<viewer::Mode> mode;
  std::optional<int> level;
  std::optional<Size> size;
  io::FilePart part;
  io::FileSettings file;
  bool shows_timings = false;
  bool wants_scores = false;
  bool for_this_device = false;
  std::optional<Language> language;
  std::string script;
  std::optional<int> fps;
  std::vector<std::string> timings;
  Sweep sweep;
  Detail detail = Detail::totals;
  lab::WhyOptions why;
  std::string old_results;
  std::string new_results;
  std::vector<std::string> runs;
  DiffOptions diff;
  bool fails_on_regression = false;
  std::string command;  ///< As it was typed, for reports.
};

Exit view(const Options& options);
Exit reduce(const Options& options);
Exit bench(const Options& options);
Exit why(const Options& options);
Exit record(const Options& options);
Exit export_code(const Options& options);
Exit diff(const Options& options);
Exit report_machines(const Options& options);
Exit doctor(const Options& options);
Exit list(const Options& options);
Exit tune(const Options& options);

}  // namespace mipfold::cli
