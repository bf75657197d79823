#include "measure/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <list>

#include "core/patterns.hpp"
#include "measure/comparison.hpp"
#include "plan/auto.hpp"

namespace mipfold {
namespace {

const MeasureOptions brief{.samples = 15, .extent = MeasureOptions::Extent::frame_time};

// One request for each fused kernel.
struct Workload {
  Workload(Devices& devices, Size size, Target target)
      : source(devices, make_pattern("noise", size)), task(make_task(size, srgba8, {target})) {}

  Source source;
  Task task;
};

std::list<Workload> workloads(Devices& devices, Processor processor) {
  const int side = processor == Processor::gpu ? 4096 : 512;
  std::list<Workload> all;
  all.emplace_back(devices, Size{side, side}, By{32});
  all.emplace_back(devices, Size{side, side}, Mips{});
  all.emplace_back(devices, Size{side - 1, side / 2 + 1}, Mips{});
  all.emplace_back(devices, Size{side, side / 2}, Fit{side / 9});
  return all;
}

bool have_same_launches(const Choice& a, const Choice& b, const Task& task, const Limits& limits) {
  const auto launch_of = [](const Pass& pass) -> const Launch& { return std::get<Launch>(pass.work); };
  try {
    return std::ranges::equal(make_plan(a, task, limits).passes, make_plan(b, task, limits).passes, {},
                              launch_of, launch_of);
  } catch (const Error&) {
    return false;  // The comparison will record why.
  }
}

// Each candidate's time divided by the base's, multiplied over the workloads. Differences within the noise
// are ignored. A candidate that is wrong or cannot run has an infinite cost.
std::vector<double> relative_costs(const Choice& base, std::span<const Choice> candidates,
                                   std::list<Workload>& all, CacheFlush& flush) {
  std::vector<double> costs(candidates.size(), 1);
  for (Workload& work : all) {
    const Limits limits = work.source.devices().limits(base.strategy().api, srgba8);
    Comparison comparison(work.source, work.task, flush, brief);
    const Comparison::Entry& baseline = comparison.add(base);
    for (const Choice& candidate : candidates)
      if (!have_same_launches(base, candidate, work.task, limits)) comparison.add(candidate);
    if (comparison.entries().size() == 1) continue;
    comparison.measure();
    const auto before = comparison.result(baseline).device_us;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const Comparison::Entry* entry = comparison.find(candidates[i]);
      if (entry == nullptr) continue;
      const Result result = comparison.result(*entry);
      if (!result.device_us || !result.is_exact())
        costs[i] = std::numeric_limits<double>::infinity();
      else if (before && is_decided(compare_times(*before, *result.device_us)))
        costs[i] *= result.device_us->median / before->median;
    }
  }
  return costs;
}

// The knobs shape different kernels, so each is searched on its own and the best values are then tried
// together.
Choice best_shape(const Strategy& strategy, Devices& devices, CacheFlush& flush,
                  const std::function<void(const std::string&)>& progress) {
  const Choice base(strategy);
  auto all = workloads(devices, devices.info(strategy.api).processor);
  Choice best = base;
  for (const Knob& knob : strategy.knobs) {
    if (knob.kind != Knob::Kind::shape) continue;
    std::vector<Choice> candidates(knob.values.size() - 1, base);
    for (std::size_t i = 0; i < candidates.size(); ++i) candidates[i].set(knob.name, knob.values[i + 1]);
    const auto costs = relative_costs(base, candidates, all, flush);
    const auto cheapest = std::ranges::min_element(costs);
    const std::string_view value = knob.values[*cheapest < 1 ? cheapest - costs.begin() + 1 : 0];
    best.set(knob.name, value);
    progress(fmt::format("{}: {}={}", strategy.name, knob.name, value));
  }
  return best == base || relative_costs(base, {&best, 1}, all, flush).front() < 1 ? best : base;
}

}  // namespace

std::vector<Tuning::Winner> find_winners(Devices& devices,
                                         const std::function<void(const std::string&)>& progress) {
  CacheFlush flush(devices);
  // Before any texture is made, so that textures are shared as they are in other commands.
  for (const ApiInfo& row : apis()) devices.try_open(row.api);
  std::vector<Choice> finalists{default_choice(Api::cpu)};
  for (const Strategy& strategy : strategies()) {
    if (std::ranges::count(strategy.knobs, Knob::Kind::shape, &Knob::kind) == 0) continue;
    if (devices.try_open(strategy.api))
      finalists.push_back(best_shape(strategy, devices, flush, progress));
    else
      progress(fmt::format("{}: skipped, because there is no {}", strategy.name, to_string(strategy.api)));
  }

  Workload final_work(devices, {2048, 2048}, By{32});
  Comparison comparison(final_work.source, final_work.task, flush, brief);
  for (const Choice& choice : finalists) comparison.add(choice);
  comparison.measure();
  std::vector<Tuning::Winner> winners;
  for (const Result& result : comparison.results()) {
    // Without GL there is no frame, and the passes are all that can be compared.
    const auto time = result.frame_us ? result.frame_us : result.device_us;
    if (!time) {
      progress(fmt::format("{}: {}: {}", result.label(), to_string(result.status), result.reason));
      continue;
    }
    const DeviceInfo& info = devices.info(result.api());
    winners.push_back(
        {result.used, info.name, info.driver, devices.has_gl() ? devices.gl().renderer() : "", time->median});
  }
  std::ranges::sort(winners, {}, &Tuning::Winner::frame_us);
  return winners;
}

}  // namespace mipfold
