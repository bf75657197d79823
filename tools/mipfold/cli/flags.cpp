#include "cli/flags.hpp"

#include "core/numbers.hpp"
#include "runtime/choices.hpp"

namespace mipfold::cli {
namespace {

std::string above_zero(const std::string& text) {
  return std::atof(text.c_str()) > 0 ? "" : "it must be more than 0";
}

}  // namespace

CLI::Option* add_parsed(CLI::App& command, const std::string& flag, const std::string& value_name,
                        const std::string& help, const std::function<void(const std::string&)>& parse) {
  return command.add_option_function<std::string>(flag, parse, help)->type_name(value_name);
}

void add_repeated(CLI::App& command, const std::string& flag, const std::string& value_name,
                  const std::string& help, const std::function<void(const std::string&)>& parse) {
  const auto parse_all = [parse](const std::vector<std::string>& texts) {
    std::ranges::for_each(texts, parse);
  };
  command.add_option_function<std::vector<std::string>>(flag, parse_all, help)
      ->allow_extra_args(false)
      ->type_name(value_name);
}

int whole_number(const char* flag, const std::string& text) {
  const auto value = parse_number<int>(text);
  if (!value) fail(ErrorCode::bad_request, "{} takes a whole number, not '{}'", flag, text);
  return *value;
}

void add_target(CLI::App& command, Options& options) {
  const auto set = [&options](Target target) {
    if (options.target) fail(ErrorCode::bad_request, "give only one of --to, --fit, --by and --mips");
    static_cast<void>(footprints({max_side, max_side}, target));  // Throws if no image could satisfy it.
    options.target = target;
  };
  add_parsed(command, "--to", "WxH", "Reduce to this size",
             [set](const std::string& text) { set(To{parse_size(text)}); });
  add_parsed(command, "--fit", "N", "Reduce so that the longer side is at most N",
             [set](const std::string& text) { set(Fit{whole_number("--fit", text)}); });
  add_parsed(command, "--by", "N", "Reduce each N×N block to one texel",
             [set](const std::string& text) { set(By{whole_number("--by", text)}); });
  command.add_flag_callback(
      "--mips", [set] { set(Mips{}); }, "Make every mip level");
}

void add_rules(CLI::App& command, Options& options) {
  Rules& rules = options.rules;
  add_named<Filter>(command, "--filter", rules.filter, "How to weight the source texels");
  add_parsed(command, "--edge", "clamp|wrap|mirror",
             "What a wide filter finds outside the image; wrap,clamp gives x, then y",
             [&rules](const std::string& text) { rules.edges = parse_edges("--edge", text); });
  add_named<Color>(command, "--color", rules.color,
                   "srgb decodes before averaging; linear averages the stored values");
  add_named<Alpha>(command, "--alpha", rules.alpha, "straight weights colour by alpha; the others do not");
  add_named<Op>(command, "--op", rules.op, "How to combine the source texels");
  add_named<NonFinite>(command, "--non-finite", rules.non_finite,
                       "Keep NaN and infinity, or replace them with 0");
  add_named<Negative>(command, "--negative", rules.negative,
                      "Keep float results below 0, or replace them with 0");
  add_value(command, "--coverage", "T", rules.coverage,
            "Preserve alpha-test coverage at threshold T, from 0 to 1");
  add_parsed(command, "--format", "FORMAT", "Convert to this texture format first; see `mipfold list`",
             [&options](const std::string& name) { options.format = parse_format(name); });
}

void add_gl_device(CLI::App& command, Options& options) {
  add_value(command, "--gl-device", "DEVICE", options.devices.gl_device,
            "The OpenGL device: its number in `mipfold doctor`, or part of its name");
}

void add_devices(CLI::App& command, Options& options) {
  add_gl_device(command, options);
  add_named<TransportKind>(command, "--transport", options.devices.transport,
                           "How textures are passed from OpenGL to OpenCL or Vulkan", "auto");
  command.add_flag_callback(
      "--finish", [&] { options.devices.finishes = Finishes::always; },
      "Make the host wait for each API in a hand-over, even if the drivers have a faster method");
  add_value(command, "--cl-device", "DEVICE", options.devices.cl_device,
            "The OpenCL device, given as for --gl-device (default: the GPU of OpenGL)");
  add_value(command, "--vk-device", "DEVICE", options.devices.vk_device,
            "The Vulkan device, given as for --gl-device (default: the GPU of OpenGL)");
  add_value(command, "--watchdog", "SECONDS", options.devices.watchdog_seconds,
            "The system's GPU timeout (default: 2, or 0.64 on Intel)")
      ->check(CLI::Validator(above_zero, ""));
}

CLI::Option* add_work(CLI::App& command, Options& options, const std::string& strategy_help) {
  CLI::Option* images =
      add_value(command, "IMAGE", "", options.images, "A file, a folder, or pattern:NAME:WxH");
  add_target(command, options);
  add_repeated(command, "-s,--strategy", "STRATEGY", strategy_help,
               [&options](const std::string& name) { options.strategies.push_back(open_choice(name)); });
  add_value(command, "--layer", "NAME", options.part.layer, "The layer or channel to read from an EXR");
  add_parsed(command, "--slice", "N",
             "Take only this face or layer of a cube map or an array, counting from 0",
             [&options](const std::string& text) {
               options.part.slice = whole_number("--slice", text);
               if (options.part.slice < 0)
                 fail(ErrorCode::bad_request, "--slice counts from 0, so it cannot be {}", text);
             });
  add_rules(command, options);
  add_devices(command, options);
  return images;
}

void add_budget(CLI::App& command, Options& options) {
  add_value(command, "--budget", "SECONDS", options.measure.budget_seconds,
            "Skip a strategy if one run would take longer (default: 1)")
      ->check(CLI::Validator(above_zero, ""));
}

void add_late(CLI::App& command, Options& options) {
  add_parsed(
      command, "--late", "N",
      fmt::format("When timing frame after frame, take OpenCL's results N frames late, up to {} (default: 0)",
                  max_late_frames),
      [&options](const std::string& text) {
        options.measure.late = whole_number("--late", text);
        if (options.measure.late < 0 || options.measure.late > max_late_frames)
          fail(ErrorCode::bad_request, "--late must be from 0 to {}, not {}", max_late_frames, text);
      });
}

void add_measuring(CLI::App& command, Options& options) {
  command.add_flag_callback(
      "--hot", [&] { options.measure.cache = MeasureOptions::Cache::hot; },
      "Do not flush the cache between samples");
  command.add_flag("--scores", options.wants_scores, "Also measure sharpness, aliasing and ringing");
  add_late(command, options);
  add_budget(command, options);
}

}  // namespace mipfold::cli
