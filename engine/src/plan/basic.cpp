#include "plan/basic.hpp"

#include <bit>

#include "core/fail.hpp"
#include "plan/filter_plans.hpp"
#include "plan/orders.hpp"

namespace mipfold {
namespace {

// The most values that box.glsl adds one after another, before it starts a new partial sum.
constexpr int max_run = 128;
// Compilers take many seconds over a whole 32×32 block, and its code would not fit a GPU's cache.
constexpr int max_unrolled_taps = 32;
constexpr std::size_t max_order_table = 1 << 20;

bool is_plain_mean(const ResolvedRules& rules) {
  return rules.op == Op::mean && !rules.coverage && rules.non_finite == NonFinite::keep &&
         rules.negative == Negative::keep;
}

void check_box_filter(const Task& task) {
  if (!task.rules.filter->is_box()) fail(ErrorCode::unsupported, "it has only the box filter");
}

void check_driver_serves(Api api, const Task& task) {
  check_box_filter(task);
  if (!is_plain_mean(task.rules)) fail(ErrorCode::unsupported, "the driver computes only a plain mean");
  if (task.rules.transfer == Transfer::srgb && !has_srgb_form(task.format))
    fail(ErrorCode::unsupported, "{} has no sRGB form of {}", api == Api::gl ? "OpenGL" : "vk.blit",
         to_string(task.format));
}

Plan start_plan(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits) {
  Plan plan = Plan::start(api_of(kind), task, limits);
  if (knobs.taps == Knobs::Taps::fetch) return plan;
  if (!task.rules.filter->is_box()) fail(ErrorCode::unsupported, "bilinear taps have only the box filter");
  if (!is_plain_mean(task.rules)) fail(ErrorCode::unsupported, "bilinear taps compute only a plain mean");
  use_filtered_images(plan, limits);
  return plan;
}

// The taps in one iteration of the inner loop.
int batch_of(const Knobs& knobs, int line) {
  const int wanted = knobs.unroll == Knobs::Unroll::on ? max_unrolled_taps
                     : knobs.sum == Knobs::Sum::tree   ? 8
                     : knobs.sum == Knobs::Sum::four   ? 4
                                                       : 1;
  return std::min(wanted, static_cast<int>(std::bit_ceil(static_cast<unsigned>(line))));
}

void add_box_pass(Plan& plan, ShaderKind kind, const Derivation& step, const Knobs& knobs,
                  const Limits& limits) {
  const auto& [x, y] = step.footprint;
  const Sampling sampling = sampling_of(plan, kind, step.from, knobs.taps);
  const int tap_side = sampling == Sampling::fetch ? 1 : 2;
  const Size taps{ceil_div(x.max_taps(), tap_side), ceil_div(y.max_taps(), tap_side)};
  check_loops(taps, limits);
  const bool has_order_table = knobs.order != Knobs::Order::rows;
  if (has_order_table && area(taps) > max_order_table)
    fail(ErrorCode::unsupported, "only order=rows reads a footprint of {} taps", to_string(taps));
  const bool is_long = std::max(taps.width, taps.height) > max_run;
  // A whole block needs no weights.
  const bool is_block =
      step.footprint.is_whole() && !is_long && x.step % tap_side == 0 && y.step % tap_side == 0;
  const bool is_unrolled = is_block && knobs.unroll == Knobs::Unroll::on;
  const int batch = batch_of(knobs, taps.width);
  const Launch launch{
      .kind = kind,
      .body = "shaders/strategies/box.glsl",
      .defines = {{"WHOLE_BLOCK", is_block},
                  {"FIXED_COLUMNS", is_unrolled ? taps.width : 0},
                  {"FIXED_ROWS", is_unrolled && area(taps) <= max_unrolled_taps ? taps.height : 0},
                  {"BATCH", batch},
                  {"PARTIAL_BATCH", taps.width % batch != 0},
                  {"SUM_COUNT", knobs.sum == Knobs::Sum::four ? 4 : 1},
                  {"SUM_TREE", knobs.sum == Knobs::Sum::tree},
                  {"ORDER_TABLE", has_order_table},
                  {"MAX_RUN", is_long ? max_run : 0},
                  {"SINGLE_THREAD", 0}},
      .lanes = group_side * group_side,
      .groups = {ceil_div(x.target, group_side), ceil_div(y.target, group_side)},
      .arguments = {{"source_size", step.footprint.source()},
                    {"target_size", step.footprint.target()},
                    {"footprint_step", Size{x.step, y.step}},
                    {"unit", Size{x.unit, y.unit}},
                    {"taps", taps},
                    {"one", 1}},
      .table = has_order_table ? offset_table(reading_order(knobs.order, taps)) : std::vector<std::int32_t>{},
      .sampling = sampling};
  plan.passes.push_back({launch, step.from, {step.to}});
  if (sampling == Sampling::fetch) plan.derivations.push_back(step);
}

}  // namespace

void check_loops(Size taps, const Limits& limits, std::size_t footprints) {
  // Each loop's last test counts as well.
  const std::int64_t each = std::int64_t{taps.width + 2 * ceil_div(taps.width, max_run) + 3} * taps.height;
  const std::int64_t iterations = (each + 4) * static_cast<std::int64_t>(footprints);
  if (limits.loop_limit && iterations > *limits.loop_limit)
    fail(ErrorCode::unsupported, "one thread would loop {} times, and this driver cuts loops short after {}",
         iterations, *limits.loop_limit);
}

bool has_srgb_form(Format format) { return channel_count(format) > 2 && format.encoding == Encoding::unorm8; }

Sampling sampling_of(const Plan& plan, ShaderKind kind, SurfaceId input, Knobs::Taps taps) {
  if (taps == Knobs::Taps::fetch) return Sampling::fetch;
  // OpenCL 1.2 has no sRGB images.
  return kind != ShaderKind::opencl && plan.rules_of(input).transfer == Transfer::srgb &&
                 has_srgb_form(plan.format_of(input))
             ? Sampling::bilinear_srgb
             : Sampling::bilinear;
}

void use_filtered_images(Plan& plan, const Limits& limits) {
  const Size size = plan.surfaces[source_surface];
  if (std::max(size.width, size.height) > limits.max_filtered_side)
    fail(ErrorCode::unsupported, "this device cannot filter a {} image in {}", to_string(size),
         to_string(plan.format));
  plan.storage = Storage::images;
}

void walk_chain(Plan& plan, const Task& task, int radix,
                const std::function<void(const Derivation&)>& add_pass) {
  SurfaceId from = source_surface;
  const auto step_to = [&](SurfaceId to) {
    add_pass(Derivation{from, to, Footprint::even(plan.surfaces[from], plan.surfaces[to])});
    return to;
  };
  for (int level = 0; level < plan.results; ++level) {
    const Size target = task.levels[level].target();
    while (!task.is_mips()) {
      const Size size = plan.surfaces[from];
      const Size next{std::max(target.width, ceil_div(size.width, radix)),
                      std::max(target.height, ceil_div(size.height, radix))};
      if (next == target) break;
      from = step_to(plan.add_surface(next));
    }
    const SurfaceId result = step_to(result_surface(level));
    // A mip level is rounded to the source's format, so wide scratch needs an image of its own.
    from = plan.wide_scratch && level + 1 < plan.results ? step_to(plan.add_surface(target)) : result;
  }
}

Plan plan_chain(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits) {
  Plan plan = start_plan(kind, task, knobs, limits);
  if (knobs.scratch != Knobs::Scratch::same)
    plan.wide_scratch = knobs.scratch == Knobs::Scratch::f16 ? Encoding::half : Encoding::float32;
  walk_chain(plan, task, knobs.radix, [&](const Derivation& step) {
    if (!task.rules.filter->is_box()) return add_filter_pass(plan, kind, step, limits);
    Knobs own = knobs;
    own.unroll = step.footprint.is_whole() ? Knobs::Unroll::on : Knobs::Unroll::off;
    add_box_pass(plan, kind, step, own, limits);
  });
  return plan;
}

Plan plan_box(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits) {
  if (!task.rules.filter->is_box() || knobs.passes == Knobs::Passes::separable) {
    if (knobs.order != Knobs::Order::rows || knobs.sum != Knobs::Sum::serial ||
        knobs.unroll != Knobs::Unroll::off || knobs.taps != Knobs::Taps::fetch)
      fail(ErrorCode::unsupported, "order, sum, unroll and taps work only with the box filter in one pass");
    return plan_filter_direct(kind, task, knobs.passes, limits);
  }
  Plan plan = start_plan(kind, task, knobs, limits);
  for (int level = 0; level < plan.results; ++level)
    add_box_pass(plan, kind, {source_surface, result_surface(level), task.levels[level]}, knobs, limits);
  return plan;
}

Plan plan_single_thread(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits) {
  check_box_filter(task);
  for (const Footprint& level : task.levels)
    check_loops({level.x.max_taps(), level.y.max_taps()}, limits, area(level.target()));
  Plan plan = plan_box(kind, task, knobs, limits);
  for (Pass& pass : plan.passes) {
    auto& launch = std::get<Launch>(pass.work);
    launch.defines["SINGLE_THREAD"] = launch.lanes = 1;
    launch.groups = {1, 1};
  }
  return plan;
}

Plan plan_driver_blit(Api api, const Task& task, const Limits& limits) {
  check_driver_serves(api, task);
  Plan plan = Plan::start(api, task, limits);
  walk_chain(plan, task, 2, [&](const Derivation& step) {
    plan.passes.push_back({DriverBlit{}, step.from, {step.to}});
  });
  return plan;
}

Plan plan_driver_mipmap(const Task& task, const Knobs& /*knobs*/, const Limits& limits) {
  check_driver_serves(Api::gl, task);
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
  if (!task.rules.filter->is_box()) return plan_filter_loop(task, limits);
  Plan plan = Plan::start(Api::cpu, task, limits);
  for (int level = 0; level < plan.results; ++level) {
    plan.passes.push_back({HostLoop{Resampling::of(task.levels[level], *task.rules.filter)},
                           source_surface,
                           {result_surface(level)}});
    plan.derivations.push_back({source_surface, result_surface(level), task.levels[level]});
  }
  return plan;
}

}  // namespace mipfold
