#include "measure/comparison.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "measure/estimate.hpp"
#include "measure/verify.hpp"

namespace mipfold {
namespace {

constexpr std::size_t fewest_samples = 7;
constexpr double share_us = 1e6;

}  // namespace

Comparison::Comparison(Source& source, Task task, CacheFlush& flush, MeasureOptions options)
    : source_(source),
      task_(std::move(task)),
      flush_(flush),
      options_(options),
      answer_(reference::answer(source.image().view(), task_)) {
  if (task_.levels.empty()) fail(ErrorCode::bad_request, "a 1x1 image has no mip levels to make");
  if (source.fits_gl()) frame_clock_.emplace(source.devices().gl());
}

Comparison::Entry* Comparison::find(const Choice& choice) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.facts.asked == choice; });
  return found == entries_.end() ? nullptr : &*found;
}

void Comparison::admit(Entry& entry) {
  Result& facts = entry.facts;
  Devices& devices = source_.devices();
  auto [used, job] = prepare(source_, task_, facts.asked);
  const Api api = used.strategy().api;
  facts.used = used;
  facts.passes = job->plan().passes.size();
  facts.scratch_bytes = job->plan().scratch_bytes();
  if (api == Api::cl) facts.transport = devices.transport_kind();
  if (api == Api::cpu || (api == Api::gl && devices.gl().limits().processor == Processor::cpu))
    facts.clock = Result::Clock::host;

  if (const double seconds = estimate_seconds(source_, task_, used); seconds > options_.budget_seconds)
    fail(ErrorCode::unsupported, "skipped: one run would take about {:.2g} s, over the budget of {:g} s",
         seconds, options_.budget_seconds);
  const Verdict verdict = verify(*job, source_.image().view(), answer_, task_);
  facts.distance = verdict.distance;
  entry.job = std::move(job);
  if (!verdict.bug.empty()) throw Error(ErrorCode::device, verdict.bug);

  if (!floors_.contains(api)) {
    Floor floor;
    for (Probe& probe : floor_probes(source_, task_, api)) {
      probe(flusher(api));
      floor.candidates.push_back({std::move(probe)});
    }
    floors_.emplace(api, std::move(floor));
  }
  facts.status = Result::Status::ok;
}

Comparison::Entry& Comparison::add(const Choice& choice) {
  Entry& entry = entries_.emplace_back(Entry{{choice, choice}});
  try {
    admit(entry);
  } catch (const Error& error) {
    entry.facts.status =
        error.code() == ErrorCode::device ? Result::Status::failed : Result::Status::unsupported;
    entry.facts.reason = error.what();
  }
  return entry;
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

void Comparison::sample(Entry& entry) {
  entry.spent_us += host_microseconds([&] {
    keep(entry.device_us, entry.job->time_passes(flusher(entry.job->plan().api)));
    if (!frame_clock_) return;
    flusher(Api::gl)();
    keep(entry.frame_us, frame_clock_->microseconds(*entry.job, source_.texture().name()));
  });
}

void Comparison::sample_floor(Api api) {
  Floor& floor = floors_.at(api);
  floor.spent_us += host_microseconds([&] {
    for (FloorCandidate& candidate : floor.candidates) keep(candidate.samples, candidate.probe(flusher(api)));
  });
  // A candidate whose best run is well behind another's usual one will never be the floor.
  if (floor.candidates.front().samples.size() != 3) return;
  double best = std::numeric_limits<double>::infinity();
  for (const FloorCandidate& candidate : floor.candidates)
    best = std::min(best, summarise(candidate.samples).median);
  std::erase_if(floor.candidates, [&](const FloorCandidate& candidate) {
    return std::ranges::min(candidate.samples) > 1.1 * best;
  });
}

void Comparison::measure() {
  for (std::size_t round = 0; round < options_.samples; ++round) {
    const auto wants_more = [&](double spent_us) { return round < fewest_samples || spent_us < share_us; };
    for (auto& [api, floor] : floors_)
      if (wants_more(floor.spent_us)) sample_floor(api);
    for (Entry& entry : entries_)
      if (entry.is_ok() && wants_more(entry.spent_us)) sample(entry);
  }
}

Result Comparison::result(const Entry& entry) const {
  Result result = entry.facts;
  if (!entry.frame_us.empty()) result.frame_us = summarise(entry.frame_us);
  if (entry.device_us.empty()) return result;
  result.device_us = summarise(entry.device_us);
  for (const FloorCandidate& candidate : floors_.at(entry.job->plan().api).candidates) {
    if (candidate.samples.empty()) continue;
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
