#include "export/export.hpp"

#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "export/any_size.hpp"
#include "io/files.hpp"

namespace mipfold::cli {
namespace {

Api api_for(Language language) {
  return language == Language::opencl ? Api::cl : language == Language::vulkan ? Api::vk : Api::gl;
}

Limits limits_here(Api api, const Options& options) {
  Devices devices(context_opener(options.devices), options.devices);
  start_devices(devices, {});
  Limits limits = devices.limits(api, rgba8);
  limits.storage = Storage::images;
  return limits;
}

}  // namespace

Exit export_code(const Options& options) {
  if (options.strategies.size() > 1)
    fail(ErrorCode::bad_request, "export takes one strategy, not {}", options.strategies.size());
  if (options.images.size() > 1)
    fail(ErrorCode::bad_request, "export takes one image, for its size and format");
  const bool is_auto = options.strategies.empty() || options.strategies.front().strategy().is_auto();
  const Choice choice = is_auto ? Choice::parse("compute.fused") : options.strategies.front();
  const std::string name = options.images.empty() ? default_noise : options.images.front();
  Options own = options;
  if (!options.strategies.empty()) own.rules = options.strategies.front().own_rules().over(options.rules);
  const Task task = task_for(name, load(name, own), own);
  const auto& language = options.language;
  const Api api = language ? api_for(*language) : choice.strategy().api;
  const Limits limits = options.for_this_device ? limits_here(api, options) : portable_limits(api);
  const auto files =
      language ? any_size_files(*language, choice, task, limits) : export_files(choice, task, limits);

  const std::filesystem::path folder = options.output;
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error)
    io::cannot_write(folder, error.message());
  // Never overwrite an earlier export, because the user may have edited it.
  for (const auto& [file, text] : files) {
    const std::filesystem::path path = folder / file;
    if (!std::filesystem::exists(path))
      io::check_writable(path);
    else if (!std::filesystem::is_regular_file(path) || io::read_file(path) != text)
      io::cannot_write(path,
                       "it is there already with different content; remove it, or choose another folder");
  }
  for (const auto& [file, text] : files) {
    if (!std::filesystem::exists(folder / file)) io::write_file(folder / file, text);
    print((folder / file).string() + "\n");
  }
  const std::string sizes = !language        ? describe(task)
                            : task.is_mips() ? "mip levels of any size"
                                             : "any size";
  tell(fmt::format("{}: {}, {}, {}. {} says how to run it.", choice.name(), sizes, to_string(task.format),
                   to_string(task.rules), language == Language::hlsl ? "plan.hpp" : "reduce.hpp"));
  return Exit::done;
}

}  // namespace mipfold::cli
