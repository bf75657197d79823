#pragma once

#include "plan/knobs.hpp"
#include "plan/plan.hpp"

/// The strategies that people write first.
namespace mipfold {

[[nodiscard]] Plan plan_chain(Form form, const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_box(Form form, const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_lone_thread(Form form, const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_driver_blit(const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_driver_mipmap(const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_host_loop(const Task& task, const Knobs& knobs, const Limits& limits);

}  // namespace mipfold
