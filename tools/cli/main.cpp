// Turns the command line into Options, and errors into an exit status.
#include <CLI/CLI.hpp>

#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "core/numbers.hpp"
#include "platform/posix_process.hpp"
#include "runtime/choices.hpp"
#include "viewer/script.hpp"

namespace mipfold::cli {
namespace {

template <class Value>
void add_named(CLI::App& command, const std::string& flag, Value& value,
               std::vector<std::pair<std::string, Value>> names, const std::string& help) {
  std::string all;
  for (const auto& name : names) all += (all.empty() ? "" : "|") + name.first;
  const auto set = [&value, names, flag, all](const std::string& text) {
    const auto found = std::ranges::find(names, text, &std::pair<std::string, Value>::first);
    if (found == names.end()) fail(ErrorCode::bad_request, "{} cannot be '{}'; it takes {}", flag, text, all);
    value = found->second;
  };
  command.add_option_function<std::string>(flag, set, help)->type_name(all);
}

template <class Enum>
void add_named(CLI::App& command, const std::string& flag, Enum& value, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag, [&value, flag](const std::string& text) { value = value_named<Enum>(flag, text); }, help)
      ->type_name(fmt::format("{}", fmt::join(names_in(Enum{}), "|")));
}

int whole_number(const char* flag, const std::string& text) {
  const auto value = parse_number<int>(text);
  if (!value) fail(ErrorCode::bad_request, "{} takes a whole number, not '{}'", flag, text);
  return *value;
}

void add_target(CLI::App& command, Options& options) {
  const auto set = [&options](Target target) {
    if (options.target) fail(ErrorCode::bad_request, "give only one of --to, --fit, --by and --mips");
    static_cast<void>(
        footprints({largest_side, largest_side}, target));  // Refuses what no image could satisfy.
    options.target = target;
  };
  command
      .add_option_function<std::string>(
          "--to", [set](const std::string& text) { set(To{parse_size(text)}); }, "Reduce to this size")
      ->type_name("WxH");
  command
      .add_option_function<std::string>(
          "--fit", [set](const std::string& text) { set(Fit{whole_number("--fit", text)}); },
          "Make the longer side N")
      ->type_name("N");
  command
      .add_option_function<std::string>(
          "--by", [set](const std::string& text) { set(By{whole_number("--by", text)}); },
          "Average blocks of N×N")
      ->type_name("N");
  command.add_flag_callback(
      "--mips", [set] { set(Mips{}); }, "Make every mip level");
}

void add_rules(CLI::App& command, Options& options) {
  Rules& rules = options.rules;
  add_named(command, "--color", rules.color, "Whether to decode sRGB, or average the numbers as stored");
  add_named(command, "--alpha", rules.alpha, "Straight alpha weights the colour");
  add_named(command, "--op", rules.op, "What to take of each footprint");
  add_named(command, "--non-finite", rules.non_finite, "What to do with NaN and infinity");
  command
      .add_option("--coverage", rules.coverage,
                  "Keep the share of texels whose alpha is at least T, from 0 to 1")
      ->type_name("T");
  command
      .add_option_function<std::string>(
          "--format", [&options](const std::string& name) { options.format = parse_format(name); },
          "Convert to this texture format first; see `mipfold list`")
      ->type_name("FORMAT");
}

void add_devices(CLI::App& command, Options& options) {
  std::vector<std::pair<std::string, std::optional<TransportKind>>> transports{{"auto", std::nullopt}};
  for (const TransportKind kind : transport_kinds) transports.emplace_back(to_string(kind), kind);
  add_named(command, "--transport", options.devices.transport, transports, "How textures reach OpenCL");
  command
      .add_option("--cl-device", options.devices.cl_device,
                  "A number from `mipfold doctor`, or part of a name")
      ->type_name("DEVICE");
}

// What view, reduce and bench all take. Returns the option for the images.
CLI::Option* add_work(CLI::App& command, Options& options, const std::string& strategy_help) {
  CLI::Option* images =
      command.add_option("IMAGE", options.images, "A file, a folder, or pattern:NAME:WxH")->type_name("");
  add_target(command, options);
  const auto add_strategies = [&options](const std::vector<std::string>& names) {
    for (const std::string& name : names) options.strategies.push_back(open_choice(name));
  };
  command.add_option_function<std::vector<std::string>>("-s,--strategy", add_strategies, strategy_help)
      ->allow_extra_args(false)
      ->type_name("STRATEGY");
  add_rules(command, options);
  add_devices(command, options);
  return images;
}

std::string above_zero(const std::string& text) {
  return std::atof(text.c_str()) > 0 ? "" : "it must be more than 0";
}

void add_budget(CLI::App& command, Options& options) {
  command
      .add_option("--budget", options.measure.budget_seconds,
                  "Skip a strategy whose one run would take longer (default 1)")
      ->check(CLI::Validator(above_zero, ""))
      ->type_name("SECONDS");
}

void add_measuring(CLI::App& command, Options& options) {
  command.add_flag_callback(
      "--hot", [&] { options.measure.cache = MeasureOptions::Cache::hot; },
      "Do not flush the cache between samples");
  add_budget(command, options);
}

void add_report(CLI::App& command, const char* flag, std::string& path, const char* help) {
  command.add_option(flag, path, help)->type_name("FILE");
}

void add_view(CLI::App& command, Options& options) {
  add_work(command, options, "A, B, and up to four more (default frag.chain and frag.box)")
      ->description("A file, a folder, pattern:NAME:WxH, or a saved view's .toml");
  add_measuring(command, options);
  command
      .add_option_function<std::string>(
          "--mode",
          [&](const std::string& name) { options.mode = value_named<viewer::Mode>("--mode", name); },
          "How to compare them")
      ->type_name(fmt::format("{}", fmt::join(names_in(viewer::Mode{}), "|")));
  command.add_option("--level", options.level, "The mip level to show")->type_name("N");
  const auto set_size = [&options](const std::string& text) {
    const Size size = parse_size(text);
    if (size.width < 800 || size.height < 450 || std::max(size.width, size.height) > 8192)
      fail(ErrorCode::bad_request, "--size must be from 800x450 to 8192x8192, not {}", text);
    options.size = size;
  };
  command.add_option_function<std::string>("--size", set_size, "Of the window or the screenshot")
      ->type_name("WxH");
  command.add_option("--screenshot", options.screenshot, "Wait for timings, save the view and exit")
      ->type_name("FILE.png");
}

void add_reduce(CLI::App& command, Options& options) {
  add_work(command, options, "See `mipfold list` (default auto)")->required();
  command
      .add_option("-o,--output", options.output,
                  "A .png, .jpg, .hdr, .exr, .dds or .ktx2 file, which may have {name} or {level} in it, or "
                  "an existing folder")
      ->required()
      ->type_name("OUT");
  command.add_option("--quality", options.quality, "Of a JPEG, from 1 to 100 (default 90)")
      ->check(CLI::Range(1, 100).description(""))
      ->type_name("N");
  command.add_flag("--timings", options.shows_stages,
                   "Show the time of decoding, upload, reducing, reading back and encoding");
}

void add_bench(CLI::App& command, Options& options) {
  add_work(command, options, "Any number of times (default every strategy)");
  add_measuring(command, options);
  const auto add_sweeps = [&options](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) options.sweep.add(text);
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--sweep", add_sweeps, "Vary size=512,1920x1080 or by=2,4,8, or a knob: radix=2,8 or just radix")
      ->allow_extra_args(false)
      ->type_name("WHAT");

  command.add_flag_callback(
      "--passes", [&] { options.detail = Detail::passes; }, "Show the time of each pass");
  add_report(command, "--json", options.json, "Also write the results as JSON");
  add_report(command, "--csv", options.csv, "Also write them as CSV");
  add_report(command, "--html", options.html, "Also write a page with charts");
}

void add_why(CLI::App& command, Options& options) {
  command.add_option("IMAGE", options.images, "A file, or pattern:NAME:WxH")->expected(0, 1)->type_name("");
  add_target(command, options);
  command.add_flag_callback(
      "--quick", [&] { options.why.pace = lab::Pace::quick; },
      "Take fewer samples, and on a CPU use a smaller image");
  add_named<std::optional<Form>>(command, "--form", options.why.form,
                                 {{"frag", Form::fragment}, {"compute", Form::compute}, {"cl", Form::opencl}},
                                 "Run the experiments as these shaders (default frag)");
  add_report(command, "--json", options.json, "Also write the results as JSON");
  add_report(command, "--html", options.html, "Also write a page with charts");
  add_rules(command, options);
  add_devices(command, options);
}

void add_record(CLI::App& command, Options& options) {
  command
      .add_option("SCRIPT", options.script,
                  "A .toml file, demo:chain-vs-box, demo:gl-vs-opencl or demo:pitfalls")
      ->required()
      ->type_name("");
  command.add_option("-o,--output", options.output, "A .mp4, .webm or .gif file, or a folder for PNG frames")
      ->required()
      ->type_name("OUT");
  command
      .add_option_function<std::string>(
          "--size", [&](const std::string& text) { options.size = viewer::parse_frame_size(text); },
          "Default 1920x1080, and 960x540 for a GIF")
      ->type_name("WxH");
  const auto set_fps = [&options](const std::string& text) {
    options.fps = whole_number("--fps", text);
    if (options.fps < 1 || options.fps > viewer::most_fps)
      fail(ErrorCode::bad_request, "--fps must be from 1 to {}, not {}", viewer::most_fps, text);
  };
  command
      .add_option_function<std::string>("--fps", set_fps, "Frames a second (default 30, and 20 for a GIF)")
      ->type_name("N");
  command
      .add_option("--timings", options.timings,
                  "Take the times from `bench --json` or `why --json`; any number of times")
      ->allow_extra_args(false)
      ->type_name("FILE");
  add_budget(command, options);
  add_devices(command, options);
}

void add_diff(CLI::App& command, Options& options) {
  command.add_option("OLD NEW", options.results, "Two files from `bench --json` or `why --json`")
      ->expected(2)
      ->required()
      ->type_name("");
  command.add_flag("--check", options.fails_on_regression,
                   "Exit with 1 if a result is slower, broken or removed");
  command
      .add_option_function<double>(
          "--tolerance", [&](double percent) { options.diff.tolerance = percent / 100; },
          "Take changes up to this as the same, beside those within the noise (default 0)")
      ->check(CLI::Validator(
          [](const std::string& text) { return std::atof(text.c_str()) >= 0 ? "" : "it must be 0 or more"; },
          ""))
      ->type_name("PERCENT");
  add_named(command, "--time", options.diff.time,
            {{"device", DiffOptions::Time::device}, {"frame", DiffOptions::Time::frame}},
            "Which time to compare");
}

Exit run(int argc, char** argv) {
  CLI::App app(
      "Shrinks textures exactly, and compares the ways of doing it. With no command it opens the viewer.",
      "mipfold");
  app.set_version_flag("--version", "mipfold " MIPFOLD_VERSION);
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  mipfold view photo.jpg -s frag.chain -s cl.fused --by 32\n"
      "  mipfold reduce photo.jpg --fit 1600 -o small.png\n"
      "  mipfold bench pattern:noise:4096x4096 --mips -s compute.fused -s gl.mipmap\n"
      "  mipfold why --html why.html");

  Options options;
  std::vector<std::string> words(argv, argv + argc);
  words.front() = "mipfold";
  options.command = command_line(words);
  Exit (*chosen)(const Options&) = view;
  const auto add_command = [&](const char* name, Exit (*action)(const Options&),
                               const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->footer("")->callback([&chosen, action] { chosen = action; });
  };

  add_view(add_command("view", view, "Compare strategies in a window, with timings and errors"), options);

  add_reduce(add_command("reduce", reduce, "Reduce images or folders, and write them"), options);
  add_bench(add_command("bench", bench, "Verify and time strategies"), options);
  add_why(add_command("why", why, "Find out by experiment why a chain or a box is faster on this device"),
          options);
  add_record(add_command("record", record, "Render a script of comparisons as a video"), options);
  add_diff(add_command("diff", diff, "Compare two result files: faster, slower, or the same within noise"),
           options);
  add_report(add_command("doctor", doctor,
                         "List and measure the devices and transports, and say why any does not work"),
             "--json", options.json, "Also write the findings as JSON");
  add_devices(
      add_command("tune", tune, "Find the fused strategies' best shapes on this device, for `auto` to use"),
      options);
  add_command("list", list, "List the strategies, patterns and formats");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && app.get_subcommands().empty())
      fail(ErrorCode::bad_request,
           "'{}' is not a command; start with view, reduce, bench, why, record, diff, doctor, list or tune",
           argv[1]);
    fail(ErrorCode::bad_request, "{}; see --help", error.what());
  }
  return chosen(options);
}

}  // namespace
}  // namespace mipfold::cli

int main(int argc, char** argv) {
  using namespace mipfold::cli;
  mipfold::platform::survive_file_size_limit();
  try {
    return static_cast<int>(run(argc, argv));
  } catch (const mipfold::Error& error) {
    return static_cast<int>(report(error));
  } catch (const std::bad_alloc&) {
    warn("out of memory");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return static_cast<int>(Exit::failed);
}
