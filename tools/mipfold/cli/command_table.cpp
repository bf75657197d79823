#include "cli/command_table.hpp"

#include <fmt/ranges.h>

#include "cli/flags.hpp"
#include "io/file_types.hpp"
#include "viewer/script_file.hpp"

namespace mipfold::cli {
namespace {

void add_json_and_html(CLI::App& command, Options& options) {
  add_value(command, "--json", "FILE", options.json, "Also write the results as JSON");
  add_value(command, "--html", "FILE", options.html, "Also write an HTML report with charts");
}

void add_view(CLI::App& command, Options& options) {
  add_work(command, options, "Repeat for up to six strategies (default: frag.chain and frag.box)")
      ->description("A file, a folder, pattern:NAME:WxH, or a saved view (.toml)");
  add_measuring(command, options);
  add_named<viewer::Mode>(command, "--mode", options.mode, "How to show the comparison");
  add_value(command, "--level", "N", options.level, "The mip level to show");
  add_parsed(command, "--size", "WxH", "The size of the window or screenshot", [&](const std::string& text) {
    const Size size = parse_size(text);
    if (size.width < 800 || size.height < 450 || std::max(size.width, size.height) > 8192)
      fail(ErrorCode::bad_request, "--size must be from 800x450 to 8192x8192, not {}", text);
    options.size = size;
  });
  add_value(command, "--screenshot", "FILE.png", options.screenshot,
            "Wait for the timings, save a screenshot and exit");
}

void add_reduce(CLI::App& command, Options& options) {
  add_work(command, options, "The strategy to use; see `mipfold list` (default: auto)")->required();
  add_value(command, "-o,--output", "OUT", options.output,
            fmt::format("An existing folder, or a {} file. A file name may contain {{name}} and {{level}}",
                        io::writable_extensions()))
      ->required();
  add_value(command, "--quality", "N", options.file.quality,
            "From 1 to 100 (default: 90 for JPEG, and lossless for WebP)")
      ->check(CLI::Range(1, 100).description(""));
  add_parsed(command, "--compress", "bc1|bc3|bc4|bc5", "Compress the blocks of a .dds or .ktx2 file",
             [&](const std::string& text) { options.file.compression = io::parse_compression(text); });
  add_parsed(command, "--background", "COLOUR", "Put the image on this colour, such as black or #336699",
             [&](const std::string& text) { options.file.background = io::parse_background(text); });
  command.add_flag("--timings", options.shows_timings,
                   "Show the time of each stage, from decoding to encoding");
}

void add_bench(CLI::App& command, Options& options) {
  add_work(command, options, "Repeat for each strategy to time (default: all)");
  add_measuring(command, options);
  add_repeated(command, "--sweep", "WHAT",
               "Try several values: size=512,1920x1080, by=2,4,8, radix=2,8, or radix for all its values",
               [&](const std::string& text) { options.sweep.add(text); });
  command.add_flag_callback(
      "--passes", [&] { options.detail = Detail::passes; }, "Show the time of each pass");
  add_json_and_html(command, options);
  add_value(command, "--csv", "FILE", options.csv, "Also write the results as CSV");
}

void add_why(CLI::App& command, Options& options) {
  add_value(command, "IMAGE", "", options.images, "A file, or pattern:NAME:WxH")->expected(0, 1);
  add_target(command, options);
  command.add_flag_callback(
      "--quick", [&] { options.why.pace = lab::Pace::quick; },
      "Take fewer samples, and on a CPU use a smaller image");
  add_named<ShaderKind>(command, "--form", options.why.form,
                        "The kind of shader for the experiments (default: frag)");
  add_json_and_html(command, options);
  add_rules(command, options);
  add_devices(command, options);
}

void add_record(CLI::App& command, Options& options) {
  add_value(command, "SCRIPT", "", options.script,
            fmt::format("A .toml file, or one of {}", fmt::join(viewer::demos, ", ")))
      ->required();
  add_value(command, "-o,--output", "OUT", options.output,
            "A .mp4, .webm or .gif file, or a folder for PNG frames")
      ->required();
  add_parsed(command, "--size", "WxH", "The frame size (default: 1920x1080, or 960x540 for a GIF)",
             [&](const std::string& text) { options.size = viewer::parse_frame_size(text); });
  add_parsed(command, "--fps", "N", "Frames per second (default: 30, or 20 for a GIF)",
             [&](const std::string& text) {
               options.fps = whole_number("--fps", text);
               if (options.fps < 1 || options.fps > viewer::max_fps)
                 fail(ErrorCode::bad_request, "--fps must be from 1 to {}, not {}", viewer::max_fps, text);
             });
  add_value(command, "--timings", "FILE", options.timings,
            "Use the times from `bench --json` or `why --json`; can be repeated")
      ->allow_extra_args(false);
  add_late(command, options);
  add_budget(command, options);
  add_devices(command, options);
}

void add_diff(CLI::App& command, Options& options) {
  add_value(command, "OLD", "", options.old_results, "A file from `bench --json` or `why --json`")
      ->required();
  add_value(command, "NEW", "", options.new_results, "The file to compare with it")->required();
  command.add_flag("--check", options.fails_on_regression,
                   "Exit with 1 if a result is slower, broken or removed, or if no times can be compared");
  command
      .add_option_function<double>(
          "--tolerance", [&](double percent) { options.diff.tolerance = percent / 100; },
          "Ignore changes up to this size; those up to 2% are always ignored")
      ->check(CLI::Validator(
          [](const std::string& text) { return std::atof(text.c_str()) >= 0 ? "" : "it must be 0 or more"; },
          ""))
      ->type_name("PERCENT");
  add_named<DiffOptions::Time>(command, "--time", options.diff.time,
                               "Which time to compare (default: device)");
}

void add_report(CLI::App& command, Options& options) {
  add_value(command, "RUN", "", options.runs,
            fmt::format("A file from `bench --json`, or one of {}", fmt::join(shipped_runs, ", ")))
      ->required();
  add_value(command, "--html", "FILE", options.html, "The page to write")->required();
}

void add_export(CLI::App& command, Options& options) {
  add_work(command, options, "A strategy that has a shader or kernel (default: compute.fused)")
      ->description("Gives the size and format (default: 2048x2048, srgba8)");
  add_value(command, "-o,--output", "DIR", options.output, "The folder to write to")->required();
  add_named<Language>(command, "--lang", options.language,
                      "Export the fused strategy for any size, in this language (default: for one size)");
  command.add_flag("--this-device", options.for_this_device,
                   "Use this device's features, such as subgroups, instead of portable code");
}

void add_doctor(CLI::App& command, Options& options) {
  add_value(command, "--json", "FILE", options.json, "Also write the results as JSON");
  add_gl_device(command, options);
}

}  // namespace

std::vector<Command> all_commands() {
  return {
      {"view",
       view,
       add_view,
       "Compare strategies in a window, with timings and errors",
       {"photo.jpg -s frag.chain -s cl.fused --by 32", "-s mine.frag --mode difference",
        "brick.png --mips --edge wrap -s auto -s auto:filter=kaiser --scores"}},
      {"reduce",
       reduce,
       add_reduce,
       "Downsample images and save the results",
       {"photo.jpg --fit 1600 -o small.jpg", "leaves.png --mips --coverage 0.5 -o leaves.ktx2",
        "photos --fit 800 -o \"{name}-small.png\""}},
      {"bench",
       bench,
       add_bench,
       "Check that strategies are correct, and time them",
       {"pattern:noise:4096x4096 --mips -s compute.fused -s gl.mipmap",
        "-s frag.box --sweep order --html orders.html"}},
      {"why",
       why,
       add_why,
       "Run experiments that explain whether many small passes or one large pass is faster here",
       {"--html why.html"}},
      {"record",
       record,
       add_record,
       "Render a script of comparisons as a video",
       {"demo:chain-vs-box -o demo.mp4", "mine.toml -o mine.gif --size 1280x720"}},
      {"export",
       export_code,
       add_export,
       "Write a strategy's shaders or kernels as stand-alone files, with their host code",
       {"-s compute.fused --mips -o mips",
        "pattern:noise:1920x1080 --format rgba16f -s cl.fused --by 8 -o bloom"}},
      {"diff",
       diff,
       add_diff,
       "Compare the times and errors in two JSON result files",
       {"old.json new.json --check --tolerance 5"}},
      {"report",
       report_machines,
       add_report,
       "Put the results of several machines on one HTML page",
       {"mine.json run:h100 run:llvmpipe --html machines.html"}},
      {"doctor", doctor, add_doctor, "List and measure the devices, and explain any problems", {}},
      {"tune", tune, add_devices, "Find the fastest settings for `auto` on this machine, and save them", {}},
      {"list",
       list,
       [](CLI::App& /*command*/, Options& /*options*/) {},
       "List the strategies, patterns and formats",
       {}}};
}

void add_commands(CLI::App& program, Options& options) {
  std::string first_examples = "Examples:";
  for (const Command& command : all_commands()) {
    std::string examples;
    for (const char* example : command.examples) {
      examples += fmt::format("\n  mipfold {} {}", command.name, example);
      if (example == command.examples.front()) first_examples += examples;
    }
    CLI::App& own = *program.add_subcommand(command.name, command.help);
    own.footer(examples.empty() ? "" : "Examples:" + examples);
    command.add_flags(own, options);
  }
  program.footer(first_examples);
}

}  // namespace mipfold::cli
