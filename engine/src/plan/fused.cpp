#include "plan/fused.hpp"

#include <bit>
#include <numeric>

#include "plan/filter_plans.hpp"
#include "plan/fused_launches.hpp"

namespace mipfold {
namespace {

// A buffer of unrounded sums that later passes start from, and the part of the source that each sum covers.
struct SumGrid {
  SumBufferId id = 0;
  Grid grid;
};

std::vector<SurfaceId> results(int first, int count) {
  std::vector<SurfaceId> ids(count);
  std::iota(ids.begin(), ids.end(), result_surface(first));
  return ids;
}

Size size_of(const Grid& grid) {
  return {static_cast<int>(grid.x.size()) - 1, static_cast<int>(grid.y.size()) - 1};
}

int halvings(Size size) { return std::countr_zero(static_cast<unsigned>(size.width | size.height)); }

class Planner {
 public:
  // With no launches, the plan is for the host.
  Planner(const Task& task, const Knobs& knobs, const Limits& limits, std::optional<FusedLaunches> launches)
      : task_(task),
        launches_(launches),
        cascades_(task.is_mips() && knobs.odd == Knobs::Odd::cascade),
        shares_tiles_(launches && !launches->is_serial()),
        texels_(Grid::texels(task.size)),
        plan_(Plan::start(launches ? api_of(launches->kind) : Api::cpu, task, limits)) {
    for (const Footprint& level : task.levels) grids_.push_back(Grid::of(level));
  }

  Plan plan() && {
    for (int level = 0; level < plan_.results; ++level) plan_.derivations.push_back(derivation(level));
    if (!task_.is_mips())
      plan_single();
    else if (plan_.results > 0)
      plan_mips();
    return std::move(plan_);
  }

 private:
  [[nodiscard]] Derivation derivation(int level) const {
    if (!cascades_ || level == 0) return {source_surface, result_surface(level), task_.levels[level]};
    return {result_surface(level - 1), result_surface(level),
            Footprint::even(task_.levels[level - 1].target(), task_.levels[level].target()),
            Derivation::Input::unrounded};
  }

  // The weights of `count` results on `grid`. In a cascade, `grid` is that of the level before `first`.
  [[nodiscard]] std::vector<Resampling> weights_on(const Grid& grid, int first, int count) const {
    std::vector<Resampling> all;
    for (int level = first; level < first + count; ++level) {
      all.push_back(cascades_ && level > first
                        ? all.back().then(Resampling::between(grids_[level - 1], grids_[level]))
                        : Resampling::between(grid, grids_[level]));
    }
    return all;
  }

  // The coarsest grid from which every result from `first` on can be summed exactly.
  [[nodiscard]] Grid common_cells(int first) const {
    Grid cells;
    for (const Grid& grid : std::span(grids_).subspan(first))
      cells = {refine(cells.x, grid.x), refine(cells.y, grid.y)};
    return cells;
  }

  SumGrid add_sum_buffer(Pass& pass, Grid grid) {
    pass.sums_out = plan_.add_sum_buffer(area(size_of(grid)));
    return {*pass.sums_out, std::move(grid)};
  }

  Pass& add_strip(const Resampling& resampling, std::vector<SurfaceId> targets) {
    plan_.passes.push_back({launches_ ? Pass{launches_->strip(resampling)}.work : HostSimd{resampling},
                            source_surface, std::move(targets)});
    return plan_.passes.back();
  }

  // Cuts large cells into pieces that keep the device busy and float32 sums short. Thin ones may be longer,
  // so that a piece always stands for enough texels to keep the sum buffer small.
  [[nodiscard]] Grid strip_cells(const Grid& cells) const {
    const Size taps = Resampling::between(texels_, cells).taps();
    const int widest = std::min(512, launches_ ? launches_->max_strip_width() : 512);
    return {split(cells.x, texels_.x, std::min(taps.height < 8 ? 512 : 64, widest)),
            split(cells.y, texels_.y, taps.width < 8 ? 512 : 64)};
  }

  void plan_single() {
    const auto& [x, y] = task_.levels.front();
    constexpr int largest = FusedLaunches::max_block_side;
    const Size block{std::min(x.step, largest), std::min(y.step, largest)};
    const bool is_one_block = block == Size{x.step, y.step};
    if (shares_tiles_ && task_.levels.front().is_whole() && std::has_single_bit(area({x.step, y.step})) &&
        (is_one_block || area(block) >= 256)) {
      Pass& pass = plan_.passes.emplace_back(Pass{launches_->block(task_.size, block)});
      if (is_one_block)
        pass.targets = results(0, 1);
      else
        finish(add_sum_buffer(pass, Grid::of({Axis::blocks(x.source, block.width),
                                              Axis::blocks(y.source, block.height)})),
               0);
      return;
    }
    const Grid cells = strip_cells(grids_.front());
    const bool is_direct = size_of(cells) == task_.levels.front().target();
    Pass& pass = add_strip(Resampling::between(texels_, cells), results(0, is_direct ? 1 : 0));
    if (!is_direct) finish(add_sum_buffer(pass, cells), 0);
  }

  // Whether the results from `first` on can be made from the unrounded result before them.
  [[nodiscard]] bool follows_from_sums(int first) const {
    return first == plan_.results || cascades_ || grids_[first - 1].tiles(common_cells(first));
  }

  void finish_from_last_pass(int done) {
    if (done < plan_.results) finish(add_sum_buffer(plan_.passes.back(), grids_[done - 1]), done);
  }

  void plan_mips() {
    if (!shares_tiles_) return plan_mips_in_strips();
    const int all = plan_.results;
    const int even = std::min({halvings(task_.size), launches_->tile_levels(), all});
    if (all > even && launches_->can_climb(task_.size, all)) {
      Launch launch = launches_->pyramid(task_.size, all);
      const SumBufferId sums = plan_.add_sum_buffer(launch.table.size());
      plan_.passes.push_back({std::move(launch), source_surface, results(0, all), std::nullopt, sums});
    } else if (even >= std::min(walk_levels, all) && follows_from_sums(even)) {
      plan_.passes.push_back({launches_->pyramid(task_.size, even), source_surface, results(0, even)});
      finish_from_last_pass(even);
    } else {
      plan_walk();
    }
  }

  void plan_walk() {
    const Strips strips = launches_->strips(task_.size);
    const int done = std::min(walk_levels, plan_.results);
    const int last_level = cascades_ ? done : plan_.results;
    plan_.passes.push_back({launches_->walk(strips, weights_on(texels_, 0, done), last_level), source_surface,
                            results(0, done)});
    if (last_level == done) return finish_from_last_pass(done);
    const SumBufferId pieces = plan_.add_sum_buffer(strips.first_slot(last_level + 1));
    plan_.passes.back().sums_out = pieces;
    const int per_pass = launches_->limits.max_targets;
    for (int first = done; first < last_level; first += per_pass) {
      const int count = std::min(per_pass, last_level - first);
      plan_.passes.push_back(
          {launches_->pieces(strips, first + 1, count), source_surface, results(first, count), pieces});
    }
  }

  // For a CPU. Each large level reads the source, and so do the cells that the later levels are summed from.
  void plan_mips_in_strips() {
    const int done = std::min(walk_levels, plan_.results);
    const auto weights = weights_on(texels_, 0, done);
    for (int level = 0; level < done; ++level) add_strip(weights[level], results(level, 1));
    if (follows_from_sums(done)) return finish_from_last_pass(done);
    const Grid cells = strip_cells(common_cells(done));
    finish(add_sum_buffer(add_strip(Resampling::between(texels_, cells), {}), cells), done);
  }

  // Makes the results from `first` on. Each round makes those with small footprints, and a smaller grid of
  // sums.
  void finish(SumGrid sums, int first) {
    while (first < plan_.results && !finish_in_one_group(sums, first)) {
      auto jobs = weights_on(sums.grid, first, plan_.results - first);
      const Size widest = jobs.back().taps();
      if (area(widest) <= (cascades_ ? 16384 : 65536) && std::max(widest.width, widest.height) <= 256) {
        add_gathers(sums.id, jobs, results(first, plan_.results - first), std::nullopt);
        return;
      }
      std::erase_if(jobs, [](const Resampling& job) { return area(job.taps()) > 256; });
      const int next = first + static_cast<int>(jobs.size());
      Grid grid = cascades_ ? grids_[next - 1] : common_cells(next);
      if (!cascades_) {
        grid = {split(grid.x, sums.grid.x, 16), split(grid.y, sums.grid.y, 16)};
        jobs.push_back(Resampling::between(sums.grid, grid));
      }
      const SumBufferId id = plan_.add_sum_buffer(area(size_of(grid)));
      add_gathers(sums.id, jobs, results(first, next - first), id);
      sums = {id, std::move(grid)};
      first = next;
    }
  }

  bool finish_in_one_group(const SumGrid& sums, int first) {
    if (!shares_tiles_ || !task_.is_mips() || sums.grid != grids_[first - 1]) return false;
    // Going from level to level is exact only while each is made of whole texels of the one before.
    for (int level = first; level < plan_.results; ++level)
      if (!cascades_ && !grids_[level - 1].tiles(grids_[level])) return false;
    const auto launch = launches_->tail(size_of(sums.grid));
    if (launch)
      plan_.passes.push_back({*launch, source_surface, results(first, plan_.results - first), sums.id});
    return launch.has_value();
  }

  // Job n makes target n, if there is one, and the last job makes `sums_out`, if there is one.
  void add_gathers(SumBufferId sums_in, std::span<const Resampling> jobs, std::span<const SurfaceId> targets,
                   std::optional<SumBufferId> sums_out) {
    const std::size_t per_pass = launches_ ? launches_->limits.max_targets : 1;
    while (!jobs.empty()) {
      const auto some = jobs.first(std::min(per_pass, jobs.size()));
      const auto their_targets = targets.first(std::min(some.size(), targets.size()));
      jobs = jobs.subspan(some.size());
      targets = targets.subspan(their_targets.size());
      plan_.passes.push_back({launches_ ? Pass{launches_->gather(some)}.work : HostSimd{some.front()},
                              source_surface,
                              {their_targets.begin(), their_targets.end()},
                              sums_in,
                              jobs.empty() ? sums_out : std::nullopt});
    }
  }

  const Task& task_;
  std::optional<FusedLaunches> launches_;
  bool cascades_;
  bool shares_tiles_;  // Whether the lanes of a work-group really run together.
  Grid texels_;
  std::vector<Grid> grids_;  // One for each result.
  Plan plan_;
};

}  // namespace

Plan plan_fused(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits) {
  if (!task.rules.filter->is_box()) return plan_filter_fused(task, {kind, knobs, limits});
  return Planner(task, knobs, limits, FusedLaunches{kind, knobs, limits}).plan();
}

Plan plan_host_simd(const Task& task, const Knobs& knobs, const Limits& limits) {
  if (!task.rules.filter->is_box()) return plan_filter_simd(task, limits);
  return Planner(task, knobs, limits, std::nullopt).plan();
}

}  // namespace mipfold
