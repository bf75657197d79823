// A level's alpha scale depends on the whole level. So each pass that writes results runs twice: once to make
// a histogram of the unrounded alphas, and again, after the scale is chosen, to store them. That rounds only
// once, and needs no image of unrounded values.
#include <utility>

#include "core/coverage.hpp"
#include "plan/plan.hpp"

namespace mipfold {
namespace {

// These match shaders/common/store.glsl and shaders/strategies/coverage.glsl.
enum class Role { histogram = 1, scale = 2 };
enum class Stage { clear, count, choose };
constexpr int counters_before_bins = 32;

constexpr int coverage_lanes = 64;
constexpr int counted_rows = 64;

}  // namespace

void add_coverage_passes(Plan& plan, ShaderKind kind) {
  const Size source = plan.surfaces[source_surface];
  const auto stage_pass = [&](Stage stage, int threads, int rows, std::vector<std::int32_t> table = {}) {
    return Pass{Launch{.kind = kind == ShaderKind::fragment ? ShaderKind::compute : kind,
                       .body = "shaders/strategies/coverage.glsl",
                       .defines = {{"STAGE", static_cast<int>(stage)},
                                   {"COUNTED_ROWS", counted_rows},
                                   {"SHARED_SUMS", 2 * coverage_lanes}},
                       .lanes = coverage_lanes,
                       .groups = {ceil_div(threads, coverage_lanes), rows},
                       .arguments = {{"source_size", source}, {"thread_count", threads}},
                       .table = std::move(table),
                       .can_trace = false}};
  };
  const int counters = counters_before_bins + plan.results * coverage_bins;
  plan.counter_count = counters;
  std::vector<Pass> passes{stage_pass(Stage::clear, counters, 1),
                           stage_pass(Stage::count, source.width, ceil_div(source.height, counted_rows))};
  for (Pass& pass : plan.passes) {
    if (!pass.targets.empty() && plan.is_result(pass.targets.front())) {
      auto& launch = std::get<Launch>(pass.work);
      launch.arguments.emplace_back("first_level", pass.targets.front() - result_surface(0));
      launch.defines["COVERAGE"] = static_cast<int>(Role::histogram);
      passes.push_back(pass);

      std::vector<std::int32_t> levels;
      for (const SurfaceId target : pass.targets)
        levels.insert(levels.end(),
                      {target - result_surface(0), static_cast<int>(area(plan.surfaces[target]))});
      passes.push_back(
          stage_pass(Stage::choose, static_cast<int>(pass.targets.size()) * coverage_lanes, 1, levels));
      launch.defines["COVERAGE"] = static_cast<int>(Role::scale);
    }
    passes.push_back(std::move(pass));
  }
  plan.passes = std::move(passes);
}

}  // namespace mipfold
