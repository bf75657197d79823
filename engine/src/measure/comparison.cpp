#include "measure/comparison.hpp"

#include <algorithm>
#include <limits>
#include <set>

#include "core/fail.hpp"
#include "core/texels.hpp"
#include "measure/conservative.hpp"
#include "measure/estimate.hpp"
#include "measure/hand_overs.hpp"
#include "measure/rms_error.hpp"
#include "measure/verify.hpp"
#include "plan/slices.hpp"

namespace mipfold {

namespace {

TaskMaker only(Task task) {
  return [task = std::move(task)](const OwnRules& rules) {
    if (!rules.empty()) fail(ErrorCode::unsupported, "a strategy cannot have rules of its own here");
    return task;
  };
}

// Chains and blits divide each image evenly, and so do users' shaders that repeat.
bool misses_blocks(const Result& info, const Task& task) {
  const Strategy& strategy = info.used.strategy();
  const bool is_chain = strategy.accuracy == Strategy::Accuracy::approximate &&
                        (!strategy.file || (info.passes > 1 && !strategy.file->keeps_blocks));
  return is_chain && std::holds_alternative<By>(task.target) && !task.levels.front().is_whole() &&
         !info.is_exact();
}

}  // namespace

Comparison::Comparison(Source& source, Task task, CacheFlush& flush, MeasureOptions options)
    : Comparison(source, only(std::move(task)), flush, std::move(options)) {}

Comparison::Comparison(Source& source, TaskMaker make, CacheFlush& flush, MeasureOptions options)
    : source_(source),
      make_task_(std::move(make)),
      flush_(flush),
      options_(std::move(options)),
      shared_(std::make_shared<Expected>(Expected{make_task_({})})) {
  check_has_levels(task());
  compute_answer(*shared_);
  if (source.try_texture() && options_.extent >= MeasureOptions::Extent::frame_time)
    frame_clock_.emplace(source.devices().gl());
}

// The viewer may draw a frame meanwhile, so the old answer stays until the new one is complete.
void Comparison::compute_answer(Expected& expected) {
  std::vector<reference::Level> answer;
  source_.devices().offload([&] { answer = reference::answer(source_.image().view(), expected.task); });
  expected.answer = std::move(answer);
}

void Comparison::renew_answer() {
  std::set all{shared_};
  for (const Entry& entry : entries_)
    if (entry.expected) all.insert(entry.expected);
  for (const auto& expected : all) compute_answer(*expected);
}

std::shared_ptr<Expected> Comparison::expected_of(const Task& task) {
  const auto fits = [&](const std::shared_ptr<Expected>& known) {
    return known && to_string(known->task.rules) == to_string(task.rules) &&
           known->task.asked_edges == task.asked_edges;
  };
  if (fits(shared_)) return shared_;
  for (const Entry& entry : entries_)
    if (fits(entry.expected)) return entry.expected;
  auto expected = std::make_shared<Expected>(Expected{task});
  compute_answer(*expected);
  return expected;
}

Comparison::Entry* Comparison::find(const Choice& choice) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.info.asked == choice; });
  return found == entries_.end() ? nullptr : &*found;
}

void Comparison::describe_job(Result& info, const Plan& plan) const {
  Devices& devices = source_.devices();
  info.passes = plan.passes.size();
  info.is_bindless = plan.is_bindless();
  info.scratch_bytes = plan.scratch_bytes();
  info.transport = devices.info(plan.api).transport;
  info.transport_method = devices.info(plan.api).transport_method;
  info.dispatches = dispatch_count(plan);
  info.is_off_gl_device = devices.info(plan.api).is_off_gl_device;
  info.clock = devices.clock(plan.api);
}

void Comparison::verify_job(Entry& entry, std::unique_ptr<Job> job,
                            std::span<const reference::Level> answer) {
  const Task& task = entry.expected->task;
  const Offload& offload = source_.devices().offload;
  const Verification verification = verify(*job, source_.image().view(), answer, task, offload);
  std::vector<Image> results(job->plan().results);
  for (int level = 0; level < job->plan().results; ++level) results[level] = job->read(result_surface(level));
  Result& info = entry.info;
  const auto is_negative = [](const Image& image) { return has_negative(image.view()); };
  offload([&] {
    info.goes_negative = task.rules.op == Op::mean && job->plan().result_format() == task.format &&
                         std::ranges::any_of(results, is_negative) && !is_negative(source_.image());
  });
  if (info.used.strategy().accuracy != Strategy::Accuracy::other_filter) {
    offload([&] { info.rms_error = rms_error(results, answer); });
    offload([&] { info.unsafe_count = count_unsafe_texels(results, answer); });
    info.distance = verification.distance;
    info.has_other_footprints = misses_blocks(info, task);
  }
  for (std::size_t level = 0; is_file_mips(info.used) && level < results.size(); ++level)
    offload(
        [&] { info.level_errors.push_back(reference::compare(results[level].view(), answer[level]).error); });
  entry.job = std::move(job);
  if (!verification.bug.empty()) throw Error(ErrorCode::device, verification.bug);
}

void Comparison::add_floor(Api api) {
  if (options_.extent < MeasureOptions::Extent::floors || floors_.contains(api)) return;
  Floor floor;
  for (Probe& probe : floor_probes(source_, task(), api)) {
    static_cast<void>(wait_for(probe(flusher(api))));
    std::vector<double> first = wait_for(probe(flusher(api)));
    floor.candidates.push_back({std::move(probe), std::move(first)});
    options_.tick();
  }
  if (!floor.candidates.empty()) floors_.emplace(api, std::move(floor));
}

Comparison::Entry& Comparison::add_entry(const Choice& choice, const std::function<void(Entry&)>& set_up) {
  options_.tick();
  Entry entry{{.asked = choice, .used = choice, .rules = task().rules}};
  try {
    set_up(entry);
    if (entry.info.tiles.empty() && !is_file_mips(choice)) add_floor(entry.job->plan().api);
    entry.info.status = Result::Status::ok;
  } catch (const Error& error) {
    entry.info.status =
        error.code() == ErrorCode::device ? Result::Status::failed : Result::Status::unsupported;
    entry.info.reason = error.what();
  }
  return entries_.emplace_back(std::move(entry));
}

Comparison::Entry& Comparison::add(const Choice& choice, double budget_seconds) {
  return add_entry(choice, [&](Entry& entry) {
    const Task task = task_with(choice.own_rules());
    entry.info.rules = task.rules;
    Prepared prepared = prepare(source_, task, choice);
    auto& [used, job] = prepared;
    entry.info.used = used;
    entry.info.tiles = job->tiles();
    describe_job(entry.info, job->plan());
    const double seconds = estimate_seconds(source_, task, used, budget_seconds);
    if (seconds > budget_seconds) {
      entry.info.estimate_us = seconds * 1e6;
      fail(ErrorCode::unsupported, "skipped: one run would take about {:.2g} s, over the budget of {:g} s",
           seconds, budget_seconds);
    }
    if (const auto risk = slice_for_watchdog(prepared, source_, task, seconds))
      fail(ErrorCode::unsupported, "skipped: {}", *risk);
    entry.info.dispatches = dispatch_count(job->plan());
    entry.expected = expected_of(task);
    verify_job(entry, std::move(job), entry.expected->answer);
  });
}

Comparison::Entry& Comparison::add(const Choice& choice, const std::function<CustomPlan()>& make) {
  return add_entry(choice, [&](Entry& entry) {
    auto [plan, expected] = make();
    describe_job(entry.info, plan);
    entry.expected = shared_;
    verify_job(entry, make_job(source_, std::move(plan)),
               expected ? std::span(&*expected, 1) : std::span(shared_->answer));
    if (expected && entry.info.distance && entry.info.distance->steps > 1)
      fail(ErrorCode::device, "it is {:.3g} steps from what the CPU makes of the same texels",
           entry.info.distance->steps);
  });
}

std::function<void()> Comparison::flusher(Api api) {
  return [this, api] {
    if (options_.cache == MeasureOptions::Cache::cold) flush_(api);
  };
}

void Comparison::keep(std::vector<double>& samples, double value) const {
  if (samples.size() >= options_.samples) samples.erase(samples.begin());
  samples.push_back(value);
}

void Comparison::retire(Entry& entry) {
  collect(Wait::yes);
  entry.info = result(entry);
  entry.job.reset();
  entry.expected.reset();
}

void Comparison::remove(const Entry& entry) {
  collect(Wait::yes);
  entries_.remove_if([&](const Entry& other) { return &other == &entry; });
}

void Comparison::collect(Wait wait) {
  for (; !pending_.empty(); pending_.pop_front()) {
    const auto times = pending_.front().times(wait);
    if (!times) return;
    pending_.front().keep(*times);
  }
}

void Comparison::add_pending(Wait wait, PendingSample sample) {
  pending_.push_back(std::move(sample));
  collect(wait);
}

void Comparison::sample_device(Entry& entry, Wait wait) {
  add_pending(wait,
              {entry.job->start_timed(Timed::whole, flusher(entry.job->plan().api)),
               [this, &entry](std::span<const double> times) { keep(entry.device_us, times.front()); }});
}

void Comparison::sample_passes(Entry& entry, Wait wait) {
  if (entry.info.passes <= 1) return;  // The device time is the time of its one pass.
  add_pending(wait, {entry.job->start_timed(Timed::each_pass, flusher(entry.job->plan().api)),
                     [this, &entry](std::span<const double> times) {
                       entry.pass_us.resize(times.size());
                       for (std::size_t pass = 0; pass < times.size(); ++pass)
                         keep(entry.pass_us[pass], times[pass]);
                     }});
}

void Comparison::sample_frame(Entry& entry) {
  if (!frame_clock_ || !entry.info.tiles.empty()) return;
  flusher(Api::gl)();
  keep(entry.frame_us, frame_clock_->microseconds(*entry.job, source_.texture().name()));
}

void Comparison::sample_floor(Api api, Wait wait) {
  Floor& floor = floors_.at(api);
  auto& all = floor.candidates;
  // A candidate whose best run is well behind another's median will never be the floor.
  collect(wait);
  if (pending_.empty() && std::ranges::all_of(all, [](const FloorCandidate& candidate) {
        return candidate.samples.size() >= 3;
      })) {
    double best = std::numeric_limits<double>::infinity();
    for (const FloorCandidate& candidate : all) best = std::min(best, summarise(candidate.samples).median);
    all.remove_if(
        [&](const FloorCandidate& candidate) { return std::ranges::min(candidate.samples) > 1.1 * best; });
  }
  // The candidates take turns.
  all.splice(all.end(), all, all.begin());
  FloorCandidate& candidate = all.back();
  floor.spent_us += host_microseconds([&] {
    add_pending(wait, {candidate.probe(flusher(api)), [this, &candidate](std::span<const double> times) {
                         keep(candidate.samples, times.front());
                       }});
  });
}

std::size_t Comparison::floor_samples(Api api) const {
  const auto count_of = [](const FloorCandidate& candidate) { return candidate.samples.size(); };
  return count_of(*std::ranges::min_element(floors_.at(api).candidates, {}, count_of));
}

// Seven samples give a usable median and noise. What is very slow gets three.
bool Comparison::wants_more(std::size_t round, double spent_us) const {
  const double shares = spent_us / (options_.share_seconds * 1e6);
  return round < 3 || shares < (round < 7 ? 3 : 1);
}

void Comparison::measure() {
  for (const Entry& entry : entries_)
    if (entry.can_sample()) flush_.wake(entry.job->plan().api);
  for (std::size_t round = 0; round < options_.samples; ++round) {
    for (auto& [api, floor] : floors_) {
      for (std::size_t turn = 0; turn < floor.candidates.size() && wants_more(round, floor.spent_us); ++turn)
        sample_floor(api, Wait::yes);
    }
    for (Entry& entry : entries_) {
      if (!entry.can_sample() || !wants_more(round, entry.spent_us)) continue;
      entry.spent_us += host_microseconds([&] {
        sample_device(entry, Wait::yes);
        sample_frame(entry);
      });
      options_.tick();
    }
  }
}

void Comparison::measure_passes() {
  for (Entry& entry : entries_) {
    for (std::size_t round = 0; entry.job && round < std::min<std::size_t>(entry.device_us.size() / 2, 9);
         ++round) {
      sample_passes(entry, Wait::yes);
      options_.tick();
    }
  }
}

void Comparison::measure_frame_rate(Entry& entry) {
  constexpr double max_frame_us = 50'000;
  Result& info = entry.info;
  if (!entry.can_sample() || !info.transport || entry.frame_us.empty() || info.frame_rate ||
      !info.why_no_frame_rate.empty())
    return;
  try {
    if (std::ranges::min(entry.frame_us) > max_frame_us)
      fail(ErrorCode::unsupported, "one frame takes over {:g} ms", max_frame_us / 1000);
    flush_.wake(info.api());
    info.frame_rate = frame_rate_of(source_, entry, options_.late, options_.tick);
  } catch (const Error& error) {
    info.why_no_frame_rate = error.what();
    if (error.code() != ErrorCode::device) return;
    info.status = Result::Status::failed;
    info.reason = error.what();
  }
}

void Comparison::measure_frame_rates() {
  for (Entry& entry : entries_) measure_frame_rate(entry);
}

Result Comparison::result(const Entry& entry) const {
  Result result = entry.info;
  if (!entry.job) return result;
  if (!entry.frame_us.empty()) result.frame_us = summarise(entry.frame_us);
  if (entry.device_us.empty()) return result;
  result.device_us = summarise(entry.device_us);
  const Plan& plan = entry.job->plan();
  const auto passes = plan.passes.size() == 1 ? std::span(&entry.device_us, 1) : std::span(entry.pass_us);
  for (std::size_t pass = 0; pass < passes.size(); ++pass)
    result.pass_us.push_back({describe(plan, plan.passes[pass]), summarise(passes[pass])});
  if (!floors_.contains(plan.api)) return result;
  for (const FloorCandidate& candidate : floors_.at(plan.api).candidates) {
    const Timing timing = summarise(candidate.samples);
    if (!result.floor_us || timing.median < result.floor_us->median) result.floor_us = timing;
  }
  return result;
}

std::vector<Result> Comparison::results() const {
  std::vector<Result> all;
  for (const Entry& entry : entries_) all.push_back(result(entry));
  return all;
}

}  // namespace mipfold
