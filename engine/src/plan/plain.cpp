#include "plan/plain.hpp"

#include "core/fail.hpp"

namespace mipfold {
namespace {

constexpr int group_side = 8;
// The most values that shaders/box.glsl adds in a row before it starts a new partial sum.
constexpr int run_length = 128;

void check_loops(const Footprint& footprint, const Limits& limits) {
  const std::int64_t columns = footprint.x.most_taps();
  // Each loop's last test counts as well.
  const std::int64_t iterations =
      (columns + 2 * ceil_div<std::int64_t>(columns, run_length) + 3) * footprint.y.most_taps();
  if (limits.loop_budget && iterations > *limits.loop_budget)
    fail(ErrorCode::unsupported, "one thread would loop {} times, and this driver cuts loops short after {}",
         iterations, *limits.loop_budget);
}

void add_box_pass(Plan& plan, Form form, const Derivation& step, const Limits& limits) {
  const auto& [x, y] = step.footprint;
  check_loops(step.footprint, limits);
  // A whole block gets constant bounds and no weights, as anyone would write it.
  const bool is_block = step.footprint.is_whole() && std::max(x.step, y.step) <= run_length;
  const Launch launch{
      .form = form,
      .body = "shaders/box.glsl",
      .defines = {{"BLOCK_WIDTH", is_block ? x.step : 0},
                  {"BLOCK_HEIGHT", is_block ? y.step : 0},
                  {"RUN", std::max(x.most_taps(), y.most_taps()) > run_length ? run_length : 0}},
      .lanes = group_side * group_side,
      .groups = {ceil_div(x.target, group_side), ceil_div(y.target, group_side)},
      .arguments = {{{x.source, y.source, x.target, y.target}, {x.step, y.step, x.unit, y.unit}}}};
  plan.passes.push_back({launch, step.from, {step.to}});
  plan.derivations.push_back(step);
}

}  // namespace

Plan plan_chain(Form form, const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
  Plan plan = Plan::start(api_of(form), task, limits);
  SurfaceId from = source_surface;
  for (int level = 0; level < plan.results; ++level) {
    const Size target = task.levels[level].target();
    while (from != result_surface(level)) {
      const Size size = plan.surfaces[from];
      const Size next = task.is_chain() ? target
                                        : Size{std::max(target.width, ceil_div(size.width, 2)),
                                               std::max(target.height, ceil_div(size.height, 2))};
      const SurfaceId to = next == target ? result_surface(level) : plan.add_surface(next);
      add_box_pass(plan, form, {from, to, Footprint::even(size, next)}, limits);
      from = to;
    }
  }
  return plan;
}

Plan plan_box(Form form, const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
  Plan plan = Plan::start(api_of(form), task, limits);
  for (int level = 0; level < plan.results; ++level)
    add_box_pass(plan, form, {source_surface, result_surface(level), task.levels[level]}, limits);
  return plan;
}

Plan plan_driver_mipmap(const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
  const Filter& filter = task.filter;
  if (filter.op != Op::mean || filter.coverage || filter.non_finite != NonFinite::keep)
    fail(ErrorCode::unsupported, "the driver takes only a plain mean");
  if (filter.transfer == Transfer::srgb &&
      (channel_count(task.format) < 3 || task.format.encoding != Encoding::unorm8))
    fail(ErrorCode::unsupported, "OpenGL has no sRGB form of {}", to_string(task.format));

  Plan plan = Plan::start(Api::gl, task, limits);
  Pass pass{DriverMipmap{}};
  int reached = 0;
  for (const Footprint& level : footprints(task.size, Mips{})) {
    if (reached == plan.results) break;
    const bool wanted = level.target() == task.levels[reached].target();
    pass.targets.push_back(wanted ? result_surface(reached++) : plan.add_surface(level.target()));
  }
  if (reached < plan.results)
    fail(ErrorCode::unsupported, "no mip level below {} is {}", to_string(task.size),
         to_string(task.levels[reached].target()));
  plan.passes.push_back(std::move(pass));
  return plan;
}

Plan plan_host_loop(const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
  Plan plan = Plan::start(Api::cpu, task, limits);
  for (int level = 0; level < plan.results; ++level) {
    plan.passes.push_back({HostLoop{task.levels[level]}, source_surface, {result_surface(level)}});
    plan.derivations.push_back({source_surface, result_surface(level), task.levels[level]});
  }
  return plan;
}

}  // namespace mipfold
