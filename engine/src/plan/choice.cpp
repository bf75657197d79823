#include <fmt/format.h>

#include <algorithm>

#include "core/fail.hpp"
#include "plan/strategies.hpp"

namespace mipfold {
namespace {

template <class Rows>
std::string names_of(const Rows& rows) {
  std::string names;
  for (const auto& row : rows) names.append(names.empty() ? "" : ", ").append(row.name);
  return names;
}

// Removes and returns the text before `separator`.
std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), head.size() + 1));
  return head;
}

}  // namespace

Choice Choice::parse(std::string_view text) {
  const std::string_view name = take_until(text, ':');
  const auto table = strategies();
  const auto row = std::ranges::find(table, name, &Strategy::name);
  if (row == table.end())
    fail(ErrorCode::bad_request, "unknown strategy '{}'; the strategies are {}", name, names_of(table));
  Choice choice(*row);
  while (!text.empty()) {
    std::string_view value = take_until(text, ',');
    const std::string_view knob = take_until(value, '=');
    choice.set(knob, value);
  }
  return choice;
}

void Choice::set(std::string_view knob, std::string_view value) {
  const auto& all = strategy_->knobs;
  const auto found = std::ranges::find(all, knob, &Knob::name);
  if (found == all.end())
    fail(ErrorCode::bad_request, "{} has no knob '{}'; it has {}", strategy_->name, knob,
         all.empty() ? "none" : names_of(all));
  const auto place = std::ranges::find(found->values, value);
  if (place == found->values.end())
    fail(ErrorCode::bad_request, "{}'s knob '{}' cannot be '{}'; it takes {}", strategy_->name, knob, value,
         fmt::join(found->values, ", "));
  values_[found - all.begin()] = place - found->values.begin();
}

Knobs Choice::knobs() const {
  Knobs knobs;
  for (std::size_t i = 0; i < values_.size(); ++i)
    strategy_->knobs[i].set(knobs, strategy_->knobs[i], values_[i]);
  return knobs;
}

bool Choice::is_exact() const {
  for (std::size_t i = 0; i < values_.size(); ++i)
    if (values_[i] != 0 && strategy_->knobs[i].kind == Knob::Kind::inexact) return false;
  return strategy_->accuracy == Strategy::Accuracy::exact;
}

std::string Choice::name() const {
  std::string text(strategy_->name);
  char separator = ':';
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (values_[i] == 0) continue;
    text +=
        fmt::format("{}{}={}", separator, strategy_->knobs[i].name, strategy_->knobs[i].values[values_[i]]);
    separator = ',';
  }
  return text;
}

}  // namespace mipfold
