#include "cli/templates.hpp"

#include <fmt/ranges.h>

#include <map>

#include "cli/command_table.hpp"
#include "core/names.hpp"
#include "core/patterns.hpp"
#include "report/stored.hpp"
#include "runtime/choices.hpp"
#include "runtime/file_mips.hpp"
#include "viewer/script_file.hpp"

namespace mipfold {

/// A file under packaging/, as embedded by the build.
std::string_view embedded_template(std::string_view name);

}  // namespace mipfold

namespace mipfold::cli {
namespace {

// Such as -s and --strategy. A positional argument has none.
std::vector<std::string> flags_of(const CLI::Option& option) {
  std::vector<std::string> flags;
  for (const std::string& name : option.get_snames()) flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) flags.push_back("--" + name);
  return flags;
}

std::string roff(std::string text) {
  // The backslash comes first, because the others add some. Unescaped hyphens and quotes may be printed as
  // typographic ones, which a shell does not accept.
  const std::vector<std::pair<const char*, const char*>> escapes{
      {"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\"", "\\(dq"}, {"`", "\\(ga"}, {"×", "\\(mu"}};
  for (const auto& [from, to] : escapes) text = replace_all(std::move(text), from, to);
  return text.starts_with('.') ? "\\&" + text : text;  // A line that starts with a dot is a request.
}

std::string man_entry(const CLI::Option& option) {
  const std::string names =
      option.nonpositional() ? fmt::format("{}", fmt::join(flags_of(option), ", ")) : option.get_name();
  // A long list of values may break after any bar.
  const std::string value = replace_all(roff(option.get_type_name()), "|", "|\\:");
  return fmt::format(".TP\n\\fB{}\\fR{}\n{}.{}\n", roff(names), value.empty() ? "" : " \\fI" + value + "\\fR",
                     roff(option.get_description()), option.get_required() ? " Required." : "");
}

std::string man_examples(const Command& command) {
  std::string lines;
  for (const char* example : command.examples)
    lines += roff(fmt::format("mipfold {} {}\n", command.name, example));
  return lines.empty() ? "" : ".PP\n.EX\n" + lines + ".EE\n";
}

// A flag that is the same in several commands is described once, after them all.
std::string man_page(std::string page, const CLI::App& program) {
  std::map<std::string, int> uses;
  for (const Command& command : all_commands())
    for (const CLI::Option* option : program.get_subcommand(command.name)->get_options())
      ++uses[man_entry(*option)];

  std::string sections;
  std::string shared_entries;
  for (const Command& command : all_commands()) {
    sections += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.help));
    std::vector<std::string> shared_flags;
    for (const CLI::Option* option : program.get_subcommand(command.name)->get_options()) {
      const std::string entry = man_entry(*option);
      if (uses.at(entry) == 1 || !option->nonpositional()) {
        sections += entry;
        continue;
      }
      shared_flags.push_back("\\fB" + roff(option->get_name()) + "\\fR");
      if (shared_entries.find(entry) == std::string::npos) shared_entries += entry;
    }
    sections += fmt::format(".PP\nShared options: {}.\n", fmt::join(shared_flags, ", "));
    sections += man_examples(command);
  }
  page = replace_all(std::move(page), "@COMMANDS@\n", sections);
  return replace_all(std::move(page), "@SHARED_OPTIONS@\n", shared_entries);
}

// Separated by spaces. It is empty if the values cannot be listed, as for a file or a size.
std::string values_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (type.find('|') != std::string::npos) return replace_all(type, "|", " ");
  std::vector<std::string> values;
  if (option.get_name() == "--strategy") {
    for (const Strategy& strategy : strategies()) values.emplace_back(strategy.name);
    values.emplace_back(file_mips().name);
  } else if (option.get_name() == "--format") {
    for (const NamedFormat& format : named_formats()) values.emplace_back(format.name);
  } else if (option.get_name() == "--late") {
    for (int frames = 0; frames <= max_late_frames; ++frames) values.push_back(std::to_string(frames));
  }
  return fmt::format("{}", fmt::join(values, " "));
}

// Knobs, and everything that is built in.
std::string names_with_colons() {
  std::vector<std::string> names = example_names();
  names.insert(names.end(), viewer::demos.begin(), viewer::demos.end());
  names.insert(names.end(), shipped_runs.begin(), shipped_runs.end());
  for (const Pattern& pattern : patterns())
    names.push_back(fmt::format("pattern:{}:2048x2048", pattern.name));
  for (const Strategy& strategy : strategies()) {
    const auto add_values = [&](const auto& knob) {
      for (const std::string_view value : knob.values)
        names.push_back(fmt::format("{}:{}={}", strategy.name, knob.name, value));
    };
    std::ranges::for_each(strategy.knobs, add_values);
    std::ranges::for_each(rule_knobs(), add_values);
  }
  return fmt::format("{}", fmt::join(names, " "));
}

std::string bash_completion(std::string script, const CLI::App& program) {
  std::vector<std::string> names;
  std::string cases;
  for (const Command& command : all_commands()) {
    names.push_back(command.name);
    std::vector<std::string> all_flags;
    for (const CLI::Option* option : program.get_subcommand(command.name)->get_options()) {
      for (const std::string& flag : flags_of(*option)) {
        all_flags.push_back(flag);
        if (option->get_type_name().empty()) continue;
        cases += fmt::format("    '{} {}') choices='{}' ;;\n", command.name, flag, values_of(*option));
      }
    }
    cases += fmt::format("    '{} '*) flags='{}' ;;\n", command.name, fmt::join(all_flags, " "));
  }
  script = replace_all(std::move(script), "@COMMANDS@", fmt::format("{}", fmt::join(names, " ")));
  script = replace_all(std::move(script), "@NAMES_WITH_COLONS@", names_with_colons());
  return replace_all(std::move(script), "@CASES@\n", cases);
}

}  // namespace

std::string fill_template(const std::string& name, const CLI::App& program) {
  if (name == "mipfold.1") return man_page(std::string(embedded_template("mipfold.1.in")), program);
  if (name == "mipfold.bash")
    return bash_completion(std::string(embedded_template("mipfold.bash.in")), program);
  fail(ErrorCode::bad_request, "there is no template for {}", name);
}

}  // namespace mipfold::cli
