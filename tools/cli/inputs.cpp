#include "cli/inputs.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/texels.hpp"
#include "io/image_names.hpp"

namespace mipfold::cli {

void print(std::string_view text) {
  fmt::print("{}", text);
  std::fflush(stdout);
}

void warn(std::string_view message) { fmt::print(stderr, "mipfold: {}\n", message); }

Exit report(const Error& error) {
  warn(error.what());
  return error.code() == ErrorCode::bad_request ? Exit::wrong_usage : Exit::failed;
}

io::ImageFile load(const std::string& name, const Options& options) {
  io::ImageFile file = io::open_image(name, options.format, options.rules);
  for (const std::string& warning : io::warnings_on(name, file.image.view(), file.omissions, options.rules))
    warn("warning: " + warning);
  return file;
}

Task task_for(const std::string& name, const io::ImageFile& file, const Options& options) {
  try {
    return make_task(file.image.size(), file.image.format(),
                     {options.target.value_or(By{32}), file.tags.applied_to(options.rules)});
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", name, error.what());
  }
}

DeviceOptions tuned(DeviceOptions options) {
  try {
    options.tuning = Tuning::load(Tuning::default_path());
  } catch (const Error& error) {
    warn(
        fmt::format("warning: ignoring the tuning file, which `mipfold tune` writes anew: {}", error.what()));
  }
  return options;
}

void start_opencl(Devices& devices, std::span<const Choice> choices) {
  if (devices.options().transport || !devices.options().cl_device.empty())
    devices.opencl();
  else if (std::ranges::any_of(choices,
                               [](const Choice& choice) { return choice.strategy().api == Api::cl; }))
    devices.try_opencl();
  for (const std::string& problem : devices.passed_over())
    warn(fmt::format("warning: passing over {}", problem));
}

void check_output(const std::filesystem::path& output, std::span<const std::string> inputs) {
  io::check_place(output);
  std::error_code missing;
  if (!std::filesystem::exists(output, missing)) return;
  for (const std::string& input : inputs) {
    if (std::filesystem::equivalent(output, input, missing))
      fail(ErrorCode::bad_request, "{} is an input, and mipfold never overwrites one", output.string());
  }
}

void check_reports(const Options& options, std::span<const std::string> inputs) {
  std::set<std::filesystem::path> taken;
  for (const std::string& report : {options.json, options.csv, options.html}) {
    if (report.empty()) continue;
    check_output(report, inputs);
    if (!taken.insert(std::filesystem::absolute(report).lexically_normal()).second)
      fail(ErrorCode::bad_request, "two reports would both be written to {}", report);
  }
}

}  // namespace mipfold::cli
