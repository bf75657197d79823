// Runs the command that the command line names, and turns errors into an exit status.
#include <sstream>

#include "cli/command_table.hpp"
#include "cli/templates.hpp"
#include "core/fail.hpp"
#include "io/temporary_output.hpp"
#include "platform/signals.hpp"
#include "platform/system.hpp"
#include "platform/terminal.hpp"
#include "runtime/file_mips.hpp"
#include "user/reflection.hpp"
#include "window/open_context.hpp"

namespace mipfold::cli {
namespace {

Exit run(int argc, char** argv) {
  CLI::App app(
      "Downsamples textures exactly, and compares downsampling strategies. Without a command, it opens the "
      "viewer.",
      "mipfold");
  app.set_version_flag("--version", "mipfold " MIPFOLD_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // A word that starts with / is a path.

  Options options;
  add_commands(app, options);
  // An empty group hides the option. Only the install step uses it, so it may change.
  std::string template_name;
  app.add_option("--fill-template", template_name)->group("");

  std::vector<std::string> words(argv, argv + argc);
  words.front() = "mipfold";
  for (const std::string& word : words)
    if (const std::string problem = platform::argument_problem(word); !problem.empty())
      fail(ErrorCode::bad_request, "{}: {}", word, problem);
  const std::vector<Command> commands = all_commands();
  // A desktop starts the program this way when files are dropped on it.
  if (std::error_code missing; argc > 1 && std::ranges::count(commands, words[1], &Command::name) == 0 &&
                               std::filesystem::exists(words[1], missing))
    words.insert(words.begin() + 1, "view");
  options.command = command_line(words);

  try {
    app.parse(std::vector(words.rbegin(), words.rend() - 1));  // CLI11 takes them backwards.
  } catch (const CLI::Success& help) {
    std::ostringstream text;
    app.exit(help, text);
    print(text.str());
    return Exit::done;
  } catch (const CLI::ParseError& error) {
    if (argc > 1 && app.get_subcommands().empty() && words[1].find_first_of("-./:") != std::string::npos)
      fail(ErrorCode::bad_request,
           "a command must come first, as in `mipfold view {}`; --help lists the commands", words[1]);
    if (argc > 1 && app.get_subcommands().empty())
      fail(ErrorCode::bad_request, "'{}' is not a command; the nearest is {}, and --help lists them", argv[1],
           nearest_name(argv[1], commands, &Command::name));
    fail(ErrorCode::bad_request, "{}; see --help", error.what());
  }
  if (!template_name.empty()) {
    print(fill_template(template_name, app));
    return Exit::done;
  }
  if (!options.target && options.sweep.factors.empty() &&
      std::ranges::any_of(options.strategies, is_file_mips))
    options.target = Mips{};
  for (const Command& command : commands)
    if (app.got_subcommand(command.name)) return command.run(options);
  return view(options);
}

Exit run_and_report(int argc, char** argv) {
  try {
    const Exit status = run(argc, argv);
    return std::max(status, check_standard_output());
  } catch (const Error& error) {
    return report(error);
  } catch (const std::bad_alloc&) {
    warn("out of memory");
  } catch (const std::exception& error) {
    warn(error.what());
  }
  return Exit::failed;
}

}  // namespace
}  // namespace mipfold::cli

int main(int argc, char** argv) {
  using namespace mipfold;
  platform::set_up_process();
  platform::clean_up_on_signals(io::TemporaryOutput::remove_all);
  set_reflection_context([] { return open_context(); });
  const cli::Exit status = cli::run_and_report(argc, argv);
  if (status != cli::Exit::done) platform::show_unseen_errors();
  return static_cast<int>(status);
}
