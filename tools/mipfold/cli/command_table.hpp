#pragma once

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

/// The one definition of the commands, for the parser, --help, the man page and the completion.
namespace mipfold::cli {

struct Command {
  std::string name;
  Exit (*run)(const Options&);
  void (*add_flags)(CLI::App&, Options&);
  const char* help;
  std::vector<const char*> examples;  ///< The words after the command's name.
};

[[nodiscard]] std::vector<Command> all_commands();
/// Makes each command a subcommand of `program`. Parsing then fills `options`.
void add_commands(CLI::App& program, Options& options);

}  // namespace mipfold::cli
