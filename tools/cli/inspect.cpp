// The commands that only say what there is.
#include <fmt/format.h>

#include "cli/inputs.hpp"
#include "core/patterns.hpp"
#include "io/files.hpp"
#include "lab/diagnosis.hpp"
#include "platform/egl_context.hpp"
#include "runtime/choices.hpp"
#include "window/window.hpp"

namespace mipfold::cli {

Exit doctor(const Options& options) {
  check_reports(options, {});
  std::vector<Devices::ContextOpener> openers = platform::egl_openers(Context::Checking::none);
  openers.insert(openers.begin(), [] { return open_context(); });
  const lab::Diagnosis diagnosis =
      lab::diagnose(openers, [](std::string_view what) { fmt::print(stderr, "Measuring {}...\n", what); });
  print(to_text(diagnosis));
  if (!options.json.empty()) io::write_file(options.json, to_json(diagnosis));
  return Exit::done;
}

Exit list(const Options& /*options*/) {
  fmt::print(
      "Strategies, as -s NAME or -s NAME:knob=value,knob=value. A knob's first value is its default.\n");
  for (const Strategy& strategy : strategies()) {
    fmt::print("  {:14} {}{}\n", strategy.name, strategy.summary,
               strategy.accuracy == Strategy::Accuracy::exact ? "" : " (not exact)");
    for (const Knob& knob : strategy.knobs)
      fmt::print("      {:34} {}\n", fmt::format("{}={}", knob.name, fmt::join(knob.values, "|")),
                 knob.summary);
  }
  fmt::print("\nA path that ends in .frag, .comp or .cl is a strategy too. These examples are built in:\n");
  for (const std::string& name : example_names()) fmt::print("  {}\n", name);
  fmt::print("\nPatterns, as pattern:NAME:WxH.\n");
  for (const Pattern& pattern : patterns()) fmt::print("  {:14} {}\n", pattern.name, pattern.summary);
  fmt::print("\nFormats, for --format. A leading s is sRGB, and la is grey with alpha.");
  std::optional<Encoding> line;
  for (const auto& [name, format] : named_formats())
    fmt::print("{} {}", std::exchange(line, format.encoding) == format.encoding ? "" : "\n ", name);
  fmt::print("\n");
  return Exit::done;
}

}  // namespace mipfold::cli
