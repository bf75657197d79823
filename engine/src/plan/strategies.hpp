#pragma once

#include <span>
#include <string>
#include <string_view>

#include "plan/knobs.hpp"
#include "plan/plan.hpp"

namespace mipfold {

/// One row of the table that the command line, the viewer, the benchmark and the tests all walk.
struct Strategy {
  enum class Accuracy { exact, approximate };

  std::string_view name;
  std::string_view summary;
  Api api;
  Accuracy accuracy;  ///< With its default knobs.
  /// Makes no GPU call. Throws ErrorCode::unsupported, with the reason, for a task that it cannot serve.
  /// Null for `auto`, which the runtime turns into another row.
  Plan (*plan)(const Task& task, const Knobs& knobs, const Limits& limits);
  std::vector<Knob> knobs{};

  [[nodiscard]] bool is_auto() const { return plan == nullptr; }
};

[[nodiscard]] std::span<const Strategy> strategies();

/// A strategy with a value for each of its knobs.
class Choice {
 public:
  explicit Choice(const Strategy& strategy) : strategy_(&strategy), values_(strategy.knobs.size()) {}
  /// Reads "name" or "name:knob=value,knob=value". Throws ErrorCode::bad_request.
  [[nodiscard]] static Choice parse(std::string_view text);

  void set(std::string_view knob, std::string_view value);

  [[nodiscard]] const Strategy& strategy() const { return *strategy_; }
  [[nodiscard]] Knobs knobs() const;
  /// Whether it promises the right answer.
  [[nodiscard]] bool is_exact() const;
  /// What parse() reads, without the knobs that are at their defaults.
  [[nodiscard]] std::string name() const;

  friend bool operator==(const Choice&, const Choice&) = default;

 private:
  const Strategy* strategy_;
  std::vector<std::size_t> values_;
};

/// Checks the task against the device, and plans it. `choice` must not be `auto`.
[[nodiscard]] Plan make_plan(const Choice& choice, const Task& task, const Limits& limits);

}  // namespace mipfold
