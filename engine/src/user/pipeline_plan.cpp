#include "user/pipeline_plan.hpp"

#include <algorithm>

#include "core/names.hpp"
#include "plan/basic.hpp"

namespace mipfold {
namespace {

// A slip in a size must not take all of the memory.
constexpr std::size_t max_scratch_per_texel = 8;
constexpr std::size_t spare_scratch_texels = 1 << 24;
constexpr std::size_t max_runs = 1024;

// A run whose images have only their sizes so far.
struct SizedRun {
  const DeclaredPass* declared;
  int index;
  std::vector<Size> sizes;
  std::vector<SurfaceId> surfaces{};  // The source's stands for one that is not chosen yet.
};

bool fits_within(Size inner, Size outer) {
  return inner.width <= outer.width && inner.height <= outer.height;
}

void add_runs_down(std::vector<SizedRun>& runs, const DeclaredPass& pass, Size size, Size goal) {
  for (int index = 0; index == 0 || size != goal;) {
    const Size next{std::max(goal.width, size.width / 2), std::max(goal.height, size.height / 2)};
    // A work-group can go on from its own texels only where they pair up exactly.
    const bool is_half = Size{2 * next.width, 2 * next.height} == size;
    if (index > 0 && is_half && std::ssize(runs.back().sizes) < pass.levels)
      runs.back().sizes.push_back(next);
    else
      runs.push_back({&pass, index++, {next}});
    size = next;
  }
}

void add_runs_up(std::vector<SizedRun>& runs, const DeclaredPass& pass, Size size, Size goal) {
  std::vector<Size> earlier;
  for (const SizedRun& run : runs) earlier.insert(earlier.end(), run.sizes.begin(), run.sizes.end());
  std::ranges::stable_sort(earlier, {}, area);
  int index = 0;
  for (const Size next : earlier) {
    if (next == size || next == goal || !fits_within(size, next) || !fits_within(next, goal)) continue;
    runs.push_back({&pass, index++, {next}});
    size = next;
  }
  runs.push_back({&pass, index, {goal}});
}

std::vector<SizedRun> sized_runs(std::span<const DeclaredPass> passes, Size source, Size target) {
  std::vector<SizedRun> runs;
  for (const DeclaredPass& pass : passes) {
    const Size input = runs.empty() ? source : runs.back().sizes.back();
    const Size goal{pass.size[0].length(source.width, target.width),
                    pass.size[1].length(source.height, target.height)};
    switch (pass.repeat) {
      case DeclaredPass::Repeat::once: runs.push_back({&pass, 0, {goal}}); break;
      case DeclaredPass::Repeat::down: add_runs_down(runs, pass, input, goal); break;
      case DeclaredPass::Repeat::up: add_runs_up(runs, pass, input, goal); break;
    }
  }
  for (SizedRun& run : runs) run.surfaces.assign(run.sizes.size(), source_surface);
  return runs;
}

// Empty unless one run through the file passes every mip level.
std::vector<SizedRun> runs_through_all_levels(const Pipeline& pipeline, const Task& task) {
  const auto own =
      std::span(pipeline.passes).first(pipeline.passes.size() - (pipeline.ends_with_conversion ? 1 : 0));
  if (!task.is_mips() || own.back().repeat != DeclaredPass::Repeat::down) return {};
  std::vector<SizedRun> runs = sized_runs(own, task.size, {1, 1});
  for (int level = 0; level < std::ssize(task.levels); ++level) {
    const Size size = task.levels[level].target();
    const auto run = std::find_if(runs.rbegin(), runs.rend(), [&](const SizedRun& each) {
      return std::ranges::count(each.sizes, size) != 0;
    });
    if (run == runs.rend()) return {};
    if (pipeline.ends_with_conversion) continue;
    if (run->declared->format) return {};
    run->surfaces[std::ranges::find(run->sizes, size) - run->sizes.begin()] = result_surface(level);
  }
  return runs;
}

// The images of one run share a format.
void add_scratch(Plan& plan, SizedRun& run) {
  const bool has_result =
      std::ranges::any_of(run.surfaces, [](SurfaceId id) { return id != source_surface; });
  const auto format =
      run.declared->has_declared_format || has_result ? run.declared->format : default_pass_format;
  for (std::size_t i = 0; i < run.sizes.size(); ++i) {
    if (run.surfaces[i] == source_surface) run.surfaces[i] = plan.add_surface(run.sizes[i]);
    if (format) plan.own_formats[run.surfaces[i]] = *format;
  }
}

// Of a pass that repeats, it is the smallest image that `size` fits within, or else the largest.
SurfaceId image_named(const std::string& name, std::span<const SizedRun> earlier, const Plan& plan,
                      Size size) {
  std::vector<SurfaceId> images;
  for (const SizedRun& run : earlier)
    if (run.declared->name == name) images.insert(images.end(), run.surfaces.begin(), run.surfaces.end());
  std::ranges::sort(images, {}, [&](SurfaceId id) { return area(plan.surfaces[id]); });
  const auto found =
      std::ranges::find_if(images, [&](SurfaceId id) { return fits_within(size, plan.surfaces[id]); });
  return found == images.end() ? images.back() : *found;
}

// A side that goes the whole way keeps the request's footprints, which for --by are whole blocks.
Footprint footprint_between(Size from, Size to, const Footprint& whole) {
  const auto axis = [](int source, int target, const Axis& asked) {
    return source == asked.source && target == asked.target ? asked : Axis::even(source, target);
  };
  return {axis(from.width, to.width, whole.x), axis(from.height, to.height, whole.y)};
}

int level_within(Size source, Size size) {
  int level = 0;
  while (!fits_within(mip_size(source, level), size)) ++level;
  return level;
}

// One time through the passes of the file.
struct Round {
  // It has the source's format, so the last pass can borrow colour from it.
  SurfaceId origin = source_surface;
  SurfaceId start = source_surface;  // What the first pass reads.
  Footprint asked;                   // From the origin to the result.
};

// Returns the last run.
PassRun add_passes(Plan& plan, std::vector<SizedRun> runs, const Round& round, const PassMaker& make_pass) {
  if (plan.passes.size() + runs.size() > max_runs)
    fail(ErrorCode::unsupported, "it would run over {} passes", max_runs);
  PassRun run{.targets = {round.start}};
  for (std::size_t i = 0; i < runs.size(); ++i) {
    add_scratch(plan, runs[i]);
    const SurfaceId input = run.targets.back();
    const Size size = runs[i].sizes.front();
    run = {.declared = runs[i].declared,
           .index = runs[i].index,
           .level = level_within(plan.surfaces[source_surface], size),
           .origin = round.origin,
           .input = input,
           .targets = runs[i].surfaces,
           .footprint = footprint_between(plan.surfaces[input], size, round.asked),
           .on_origin = footprint_between(plan.surfaces[round.origin], size, round.asked)};
    for (const std::string& name : run.declared->reads)
      run.reads.push_back(name == "source" ? round.start
                                           : image_named(name, std::span(runs).first(i), plan, size));
    if (plan.rules.coverage && plan.is_result(run.targets.back()) != plan.is_result(run.targets.front()))
      fail(ErrorCode::unsupported, "a pass that makes several levels takes --coverage only with --mips");
    plan.passes.push_back(make_pass(plan, run));
  }
  return run;
}

PassRun add_round(Plan& plan, const Pipeline& pipeline, const Round& round, SurfaceId result,
                  const PassMaker& make_pass) {
  const Size target = plan.surfaces[result];
  std::vector<SizedRun> runs = sized_runs(pipeline.passes, plan.surfaces[round.start], target);
  if (const Size made = runs.back().sizes.back(); made != target)
    fail(ErrorCode::unsupported, "{}:{}: the last pass makes {}, but the result is {}; write size=target",
         pipeline.file_name, pipeline.passes.back().line, to_string(made), to_string(target));
  runs.back().surfaces.back() = result;
  return add_passes(plan, std::move(runs), round, make_pass);
}

// Stores each mip level from the last scratch image of its size.
void add_conversions(Plan& plan, const Pipeline& pipeline, const Task& task, const PassMaker& make_pass) {
  for (int level = 0; level < plan.results; ++level) {
    const Size size = task.levels[level].target();
    auto image = static_cast<SurfaceId>(plan.surfaces.size()) - 1;
    while (plan.surfaces[image] != size) --image;
    add_passes(plan, {{&pipeline.passes.back(), 0, {size}, {result_surface(level)}}},
               {source_surface, image, task.levels[level]}, make_pass);
  }
}

// With a wide filter, a mip level comes from the unrounded level before. So the last pass runs again to make
// that.
SurfaceId add_unrounded(Plan& plan, PassRun last, const PassMaker& make_pass) {
  for (SurfaceId& target : last.targets) {
    target = plan.add_surface(plan.surfaces[target]);
    plan.own_formats[target] = default_pass_format;
  }
  plan.passes.push_back(make_pass(plan, last));
  return last.targets.back();
}

void check_declared_rules(const Pipeline& pipeline, const Task& task) {
  const Rules declared = pipeline.rules.over({});
  // A copy has no rules.
  if (task.levels.front().target() == task.size) return;
  if (task.rules.op != declared.op)
    fail(ErrorCode::unsupported,
         "it computes the {0}, not the {1}; a shader that computes the {1} says so with // @op {1}",
         name_of(declared.op), name_of(task.rules.op));
  if (task.rules.filter->name != name_of(declared.filter))
    fail(ErrorCode::unsupported,
         "a shader of your own is its own filter; one that computes {0} says so with // @filter {0}",
         task.rules.filter->name);
}

void check_request(const Pipeline& pipeline, const Task& task) {
  check_declared_rules(pipeline, task);
  if (const auto& format = pipeline.passes.back().format; format && (task.is_mips() || task.rules.coverage))
    fail(ErrorCode::unsupported, "its result is {}, so it takes neither --mips nor --coverage",
         to_string(*format));
  if (pipeline.taps == Knobs::Taps::fetch) return;
  if (task.rules.non_finite == NonFinite::zero)
    fail(ErrorCode::unsupported, "bilinear taps cannot replace NaN with 0");
  if (pipeline.kind == ShaderKind::opencl && task.asked_edges != Edges{})
    fail(ErrorCode::unsupported, "OpenCL's bilinear taps take only --edge clamp");
}

void check_scratch(const Plan& plan, const Limits& limits) {
  std::size_t texels = 0;
  for (SurfaceId id = result_surface(0); id < std::ssize(plan.surfaces); ++id) {
    texels += area(plan.surfaces[id]);
    if (!fits_device(plan.surfaces[id], plan.format_of(id), limits))
      fail(ErrorCode::unsupported, "a pass's image of {} in {} is too large for this device",
           to_string(plan.surfaces[id]), to_string(plan.format_of(id)));
  }
  if (texels > max_scratch_per_texel * area(plan.surfaces[source_surface]) + spare_scratch_texels)
    fail(ErrorCode::unsupported, "its passes' images have {} texels, over {} times as many as the source",
         texels, max_scratch_per_texel);
}

}  // namespace

Plan plan_pipeline(const Pipeline& pipeline, const Task& task, const Limits& limits,
                   const PassMaker& make_pass) {
  Plan plan = Plan::start(api_of(pipeline.kind), task, limits);
  if (task.levels.empty()) return plan;
  check_request(pipeline, task);
  plan.rules.edges = task.asked_edges;
  if (pipeline.taps == Knobs::Taps::bilinear) use_filtered_images(plan, limits);
  if (pipeline.radix) {
    walk_chain(plan, task, *pipeline.radix, [&](const Derivation& step) {
      add_round(plan, pipeline, {step.from, step.from, step.footprint}, step.to, make_pass);
    });
  } else if (auto runs = runs_through_all_levels(pipeline, task); !runs.empty()) {
    add_passes(plan, std::move(runs), {source_surface, source_surface, task.levels.back()}, make_pass);
    if (pipeline.ends_with_conversion) add_conversions(plan, pipeline, task, make_pass);
  } else {
    SurfaceId start = source_surface;
    for (int level = 0; level < plan.results; ++level) {
      const PassRun last = add_round(plan, pipeline, {source_surface, start, task.levels[level]},
                                     result_surface(level), make_pass);
      if (!task.rules.filter->is_box() && level + 1 < plan.results)
        start = add_unrounded(plan, last, make_pass);
    }
  }
  check_scratch(plan, limits);
  if (task.rules.coverage) add_coverage_passes(plan, pipeline.kind);
  return plan;
}

Pass plain_pass(const Pipeline& pipeline, const Plan& plan, const PassRun& run) {
  const DeclaredPass& declared = *run.declared;
  const auto& [x, y] = run.footprint;
  const Size tile = declared.team ? declared.tile : Size{group_side, group_side};
  const SurfaceId target = run.targets.front();
  const auto sampling = [&](SurfaceId id) { return sampling_of(plan, pipeline.kind, id, pipeline.taps); };
  Launch launch{.kind = pipeline.kind,
                .body = std::string(user_body),
                .defines = {{"TEAM", declared.team.value_or(0)},
                            {"TILE_WIDTH", tile.width},
                            {"TILE_HEIGHT", tile.height},
                            {"SHARED_SUMS", std::max(declared.team.value_or(0), declared.shared)},
                            {"NEIGHBOURS", 1},
                            {"OTHER_FILTER", pipeline.is_other_filter},
                            {"OWN_FORMAT", plan.own_formats.contains(target)},
                            {"OUT_HAS_ALPHA", alpha_channel(plan.format_of(target)).has_value()}},
                .lanes = declared.team.value_or(group_side * group_side),
                .groups = {ceil_div(x.target, tile.width), ceil_div(y.target, tile.height)},
                .arguments = {{"source_size", run.footprint.source()},
                              {"target_size", run.footprint.target()},
                              {"mipfold_step", Size{x.step, y.step}},
                              {"mipfold_unit", Size{x.unit, y.unit}},
                              {"mipfold_index", run.index},
                              {"mipfold_level", run.level}},
                .sampling = sampling(run.origin)};
  std::vector<Read> reads;
  if (run.input != run.origin || !run.reads.empty()) {
    reads.push_back({run.input, sampling(run.input)});
    launch.arguments.insert(launch.arguments.end(),
                            {{"mipfold_first_size", run.on_origin.source()},
                             {"mipfold_first_step", Size{run.on_origin.x.step, run.on_origin.y.step}},
                             {"mipfold_first_unit", Size{run.on_origin.x.unit, run.on_origin.y.unit}}});
  }
  for (std::size_t i = 0; i < run.reads.size(); ++i) {
    launch.arguments.emplace_back(fmt::format("mipfold_size{}", reads.size()), plan.surfaces[run.reads[i]]);
    reads.push_back({run.reads[i], sampling(run.reads[i]), declared.reads[i]});
  }
  launch.defines["READS"] = static_cast<int>(reads.size());
  return {.work = std::move(launch),
          .input = run.origin,
          .targets = run.targets,
          .reads = std::move(reads),
          .name = declared.name};
}

}  // namespace mipfold
