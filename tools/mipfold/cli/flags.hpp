#pragma once

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "cli/commands.hpp"

/// The flags that several commands share.
namespace mipfold::cli {

/// An option with one value, which is stored in `field` or passed to `parse`. --help shows `value_name`, and
/// if that is a list such as "keep|zero", the completion offers its words.
template <class Field>
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& value_name,
                       Field& field, const std::string& help) {
  // An unset shell variable must not turn an output off in silence.
  const auto not_empty = [](const std::string& value) -> std::string {
    return value.empty() ? "it is empty" : "";
  };
  return command.add_option(flag, field, help)->type_name(value_name)->check(not_empty);
}
CLI::Option* add_parsed(CLI::App& command, const std::string& flag, const std::string& value_name,
                        const std::string& help, const std::function<void(const std::string&)>& parse);
/// The same, for an option that can be repeated.
void add_repeated(CLI::App& command, const std::string& flag, const std::string& value_name,
                  const std::string& help, const std::function<void(const std::string&)>& parse);

/// An option that takes the name of an enumerator. The extra name `unset` leaves the field unchanged.
template <class Enum, class Field>
void add_named(CLI::App& command, const std::string& flag, Field& field, const std::string& help,
               const std::string& unset = "") {
  const auto set = [&field, flag, unset](const std::string& text) {
    if (unset.empty() || text != unset) field = value_named<Enum>(flag, text);
  };
  add_parsed(command, flag,
             fmt::format("{}{}{}", unset, unset.empty() ? "" : "|", fmt::join(names_in(Enum{}), "|")), help,
             set);
}

[[nodiscard]] int whole_number(const char* flag, const std::string& text);

void add_target(CLI::App& command, Options& options);
void add_rules(CLI::App& command, Options& options);
void add_gl_device(CLI::App& command, Options& options);
void add_devices(CLI::App& command, Options& options);
/// Images, a target, strategies, rules and devices. Returns the option for the images.
CLI::Option* add_work(CLI::App& command, Options& options, const std::string& strategy_help);
void add_budget(CLI::App& command, Options& options);
void add_late(CLI::App& command, Options& options);
/// The cache, the scores, the late results and the budget.
void add_measuring(CLI::App& command, Options& options);

}  // namespace mipfold::cli
