#include "cli/inputs.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "io/image_names.hpp"
#include "platform/paths.hpp"
#include "window/open_context.hpp"

namespace mipfold::cli {

io::ImageFile load(const std::string& name, const Options& options) {
  io::ImageFile file = io::open_image(name, options.format, options.rules,
                                      {.extent = io::ReadOptions::Extent::mip_chain, .part = options.part});
  const io::TextureShape shape = file.metadata.stored_shape;
  options.part.check(name, shape);
  if (shape.images_per_level() > 1 && !options.part.slice)
    file.warnings.push_back(fmt::format("is {}, and only {} is used; --slice chooses",
                                        io::describe_slices(shape), io::slice_name(shape, 0)));
  if (file.metadata.is_compressed && file.shape.levels > 1 && options.target == Target{Mips{}})
    file.warnings.emplace_back("is compressed, and the error of file.mips includes that of the compression");
  for (const std::string& warning : io::warnings_on(name, file.image().view(), file.warnings, options.rules))
    warn("warning: " + warning);
  return file;
}

Task task_for(const std::string& name, const io::ImageFile& file, const Options& options) {
  try {
    return io::task_for(file.image().size(), file.image().format(), file.metadata,
                        {options.target.value_or(By{32}), options.rules});
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", name, error.what());
  }
}

DeviceOptions tuned(DeviceOptions options) {
  try {
    options.tuning = Tuning::load(Tuning::default_path());
  } catch (const Error& error) {
    warn(fmt::format("warning: ignoring the tuning file, which `mipfold tune` can recreate: {}",
                     error.what()));
  }
  return options;
}

Devices::ContextOpener context_opener(const DeviceOptions& options) {
  return [device = options.gl_device] { return open_context({.device = device}); };
}

void start_devices(Devices& devices, std::span<const Choice> choices) {
  if (!devices.options().gl_device.empty()) static_cast<void>(devices.gl());
  const auto uses = [&](Api api) {
    return std::ranges::any_of(choices, [&](const Choice& choice) { return choice.strategy().api == api; });
  };
  if (devices.options().transport) devices.backend(uses(Api::vk) && !uses(Api::cl) ? Api::vk : Api::cl);
  if (!devices.options().cl_device.empty()) devices.backend(Api::cl);
  if (!devices.options().vk_device.empty()) devices.backend(Api::vk);
  for (const Choice& choice : choices) devices.try_open(choice.strategy().api);
  for (const DeviceInfo& device : devices.open_devices())
    for (const std::string& problem : device.skipped_devices)
      warn(fmt::format("warning: skipping {}", problem));
}

io::Inputs inputs_of(const Options& options, std::span<const std::string> files) {
  io::Inputs inputs(files);
  for (const Choice& choice : options.strategies)
    if (choice.strategy().file) inputs.add(choice.strategy().name);
  for (const std::string& name : options.images) inputs.add(name);
  for (const std::string& name : options.timings) inputs.add(name);
  inputs.add(options.script);
  inputs.add(Tuning::default_path());
  return inputs;
}

void check_output(const std::filesystem::path& output, const io::Inputs& inputs) {
  inputs.protect_from(output);
  io::check_writable(output);
}

void check_reports(const Options& options, std::span<const std::string> images) {
  const io::Inputs inputs = inputs_of(options, images);
  std::set<std::filesystem::path> taken;
  for (const std::string& report : {options.json, options.csv, options.html}) {
    if (report.empty()) continue;
    check_output(report, inputs);
    if (!taken.insert(platform::file_key(report)).second)
      fail(ErrorCode::bad_request, "two reports would both be written to {}", report);
  }
}

}  // namespace mipfold::cli
