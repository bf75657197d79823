#pragma once

#include <fmt/ranges.h>

#include "core/names.hpp"
#include "mipfold/prepared.hpp"
#include "plan/auto.hpp"

namespace mipfold::api {

/// Each part of the library runs one kind of shader. In GL that is compute, which disturbs the least of a
/// caller's state.
[[nodiscard]] inline Choice choice_of(const Method& method, ShaderKind kind) {
  const std::string_view family = name_of(kind);
  std::vector<std::string_view> own{"auto"};
  for (const Strategy& strategy : strategies())
    if (strategy.shader_kind == kind) own.push_back(strategy.name);
  const std::string name = method.strategy.substr(0, method.strategy.find(':'));
  if (std::ranges::count(strategies(), name, &Strategy::name) == 0)
    fail(ErrorCode::bad_request, "unknown strategy '{}'; the nearest is '{}'. This call takes {}", name,
         nearest_name(name, own), fmt::join(own, ", "));
  Choice choice = name == "auto" ? default_choice(api_of(kind)) : Choice::parse(method.strategy);
  if (choice.strategy().shader_kind != kind)
    fail(ErrorCode::unsupported, "this call runs the {}.* strategies that are shaders or kernels, and not {}",
         family, choice.name());
  return choice;
}

/// The method's rules, with any that its strategy has as knobs in their place.
[[nodiscard]] inline Rules rules_of(const Method& method) {
  const bool has_knobs = method.strategy.find(':') != std::string::npos;
  return has_knobs ? Choice::parse(method.strategy).own_rules().over(method.rules) : method.rules;
}

/// The program ignores --coverage for an image without alpha, since a folder may mix both. In a call it is a
/// mistake.
[[nodiscard]] inline Task checked_task(Size size, Format format, const Request& request) {
  if (request.rules.coverage && !alpha_channel(format))
    fail(ErrorCode::bad_request, "coverage needs alpha, and the format is {}", to_string(format));
  return make_task(size, format, request);
}

/// With only the first `results` of a chain.
[[nodiscard]] inline Task task_of(Size size, Format format, const Target& target, const Method& method,
                                  int results) {
  Task task = checked_task(size, format, {target, rules_of(method)});
  if (results > std::ssize(task.levels))
    fail(ErrorCode::bad_request, "{} has {} mip levels after it, not {}", to_string(size), task.levels.size(),
         results);
  task.levels.resize(results);
  return task;
}

}  // namespace mipfold::api
