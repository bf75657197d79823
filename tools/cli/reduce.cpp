#include <algorithm>
#include <map>

#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "core/texels.hpp"
#include "io/read_image.hpp"
#include "io/write_png.hpp"
#include "measure/verify.hpp"
#include "window/window.hpp"

namespace mipfold::cli {
namespace {

namespace fs = std::filesystem;

std::string stem_of(std::string input) {
  if (!io::is_pattern(input)) return fs::path(input).stem().string();
  std::ranges::replace(input, ':', '-');
  return input;
}

// OUT, as the name of each file that is written.
class OutputNames {
 public:
  OutputNames(std::string out, bool is_chain) : pattern_(std::move(out)) {
    if (std::error_code missing; fs::is_directory(pattern_, missing))
      folder_ = std::exchange(pattern_, is_chain ? "{name}_{level}.png" : "{name}.png");
    else if (!fs::path(pattern_).has_extension())
      fail(ErrorCode::bad_file, "cannot write {}: it is neither an existing folder nor a .png file",
           pattern_);
    if (io::extension_of(pattern_) != ".png")
      fail(ErrorCode::bad_request, "cannot write {}: mipfold writes only .png files", pattern_);
    if (is_chain && pattern_.find("{level}") == std::string::npos)
      fail(ErrorCode::bad_request, "--mips writes a PNG for each level, so {} needs {{level}} in its name",
           pattern_);
  }

  [[nodiscard]] fs::path path(const std::string& input, int level) const {
    const std::map<std::string_view, std::string> fields{{"{name}", stem_of(input)},
                                                         {"{level}", std::to_string(level)}};
    // One pass, so that braces in an input's own name stay as they are.
    std::string name;
    for (std::string_view rest = pattern_; !rest.empty();) {
      const auto field =
          std::ranges::find_if(fields, [&](const auto& entry) { return rest.starts_with(entry.first); });
      name += field != fields.end() ? std::string_view(field->second) : rest.substr(0, 1);
      rest.remove_prefix(field != fields.end() ? field->first.size() : 1);
    }
    return folder_ / name;
  }

 private:
  fs::path folder_;
  std::string pattern_;
};

void check_outputs(const OutputNames& names, std::span<const std::string> inputs, bool is_chain) {
  std::map<fs::path, std::string> owners;
  for (const std::string& input : inputs) {
    for (int level = 0; level <= (is_chain ? std::countr_zero(unsigned{largest_side}) : 0); ++level) {
      const fs::path path = names.path(input, level);
      if (level == 0 || fs::exists(path)) check_output(path, inputs);
      if (const auto [owner, is_new] = owners.emplace(path, input); !is_new)
        fail(ErrorCode::bad_request, "{} and {} would both be written to {}", owner->second, input,
             path.string());
    }
  }
}

void reduce_one(const std::string& input, const OutputNames& names, const Choice& choice, Devices& devices,
                const Options& options) {
  Source source(devices, load(input, options));
  const Task task = task_for(input, source.image(), options);
  if (is_float(task.format))
    warn(fmt::format("warning: PNG has no floats, so {} is written in 16 bits, cut off at 0 and 1", input));

  std::string how = "a copy";
  if (!task.levels.empty()) {
    try {
      const auto [used, job] = prepare(source, task, choice);
      if (job->plan().file) check_writes_everything(*job);
      job->run();
      for (int level = 0; level < job->plan().results; ++level)
        io::write_as_png(names.path(input, task.is_chain() ? level + 1 : 0), job->read(result_surface(level)),
                         options.rules);
      const Api api = used.strategy().api;
      how = fmt::format("{} on {}", used.name(), devices.info(api).name);
      if (api == Api::cl) how += fmt::format(" over {}", to_string(devices.transport_kind()));
    } catch (const Error& error) {
      if (error.code() == ErrorCode::bad_file) throw;
      fail(error.code(), "{}: {} is {}: {}", input, choice.name(),
           error.code() == ErrorCode::device ? "failing" : "unsupported", error.what());
    }
  }
  if (task.is_chain()) io::write_as_png(names.path(input, 0), source.image(), options.rules);
  fmt::print(stderr, "{}{}: {}, {}\n", names.path(input, 0).string(), task.is_chain() ? " and on" : "",
             describe(task), how);
}

}  // namespace

Exit reduce(const Options& options) {
  if (!options.target)
    fail(ErrorCode::bad_request, "reduce needs a target: --to WxH, --fit N, --by N or --mips");
  if (options.strategies.size() > 1)
    fail(ErrorCode::bad_request, "reduce takes one strategy, not {}", options.strategies.size());
  const Choice choice = options.strategies.empty() ? Choice::parse("auto") : options.strategies.front();
  const bool is_chain = std::holds_alternative<Mips>(*options.target);
  const auto inputs = io::expand_folders(options.images);
  const OutputNames names(options.output, is_chain);
  check_outputs(names, inputs, is_chain);

  const bool needs_gl =
      choice.strategy().is_auto() || choice.strategy().api != Api::cpu || options.devices.transport;
  Devices devices(
      [&] {
        if (!needs_gl) fail(ErrorCode::unavailable, "{} does not use it", choice.name());
        return open_context();
      },
      tuned(options.devices));
  start_opencl(devices, {&choice, 1});

  Exit status = Exit::done;
  for (const std::string& input : inputs) {
    try {
      reduce_one(input, names, choice, devices, options);
    } catch (const Error& error) {
      status = std::max(status, report(error));
    }
  }
  // Among many images, one that does not suit the target is failed work, not a wrong command line.
  return inputs.size() > 1 ? std::min(status, Exit::failed) : status;
}

}  // namespace mipfold::cli
