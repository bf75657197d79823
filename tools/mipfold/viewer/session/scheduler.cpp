#include "viewer/session/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace mipfold::viewer {
namespace {

// A quarter of a frame at 60 Hz. A shorter run needs no pause after it.
constexpr double max_unnoticed_us = 4000;
// The read time does not change, and in OpenCL each sample of it needs a hand-over.
constexpr std::size_t floor_samples = 9;

double last_time(const Comparison::Entry& entry) {
  return entry.device_us.empty() ? 0 : entry.device_us.back();
}

// A run measures one kind of time. Most runs measure the device time.
void sample_once(Comparison& comparison, Comparison::Entry& entry, std::size_t turn) {
  const std::size_t place = turn % (entry.frame_us.size() < ranked_samples ? 4 : 10);
  if (place == 1 && comparison.times_frames())
    comparison.sample_frame(entry);
  else if (place == 3 && entry.info.passes > 1)
    comparison.sample_passes(entry, Wait::no);
  else
    comparison.sample_device(entry, Wait::no);
  if (const Api api = entry.job->plan().api;
      comparison.has_floor(api) && comparison.floor_samples(api) < floor_samples)
    comparison.sample_floor(api, Wait::no);
}

}  // namespace

bool would_freeze(const Comparison::Entry& entry) {
  // Copying tiles to the device and back is slow, even if their passes are fast.
  return !entry.device_us.empty() &&
         (!entry.info.tiles.empty() || std::ranges::min(entry.device_us) > max_freeze_seconds * 1e6);
}

void Scheduler::sample(Comparison& comparison, std::span<Comparison::Entry* const> shown,
                       Comparison::Entry* ranked, User user) {
  comparison.collect(Wait::no);
  // The one that has waited longest goes first, because one slow run a frame is enough.
  std::vector<std::size_t> order(shown.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t slot) { return slots_[slot].due; });
  for (const std::size_t slot : order) {
    Comparison::Entry& entry = *shown[slot];
    Pace& pace = slots_[slot];
    if (!entry.can_sample() || would_freeze(entry) || Clock::now() < pace.due) continue;
    if (user == User::busy && std::max(pace.cost_us, last_time(entry)) > max_unnoticed_us) continue;
    pace.cost_us =
        std::max(host_microseconds([&] { sample_once(comparison, entry, ++pace.turns); }), last_time(entry));
    const bool gives_way =
        user == User::recording ? entry.frame_us.size() >= ranked_samples : ranked != nullptr;
    const double pause_ratio = pace.cost_us <= max_unnoticed_us ? 0 : gives_way ? 12 : 2;
    pace.due = Clock::now() + std::chrono::microseconds(std::lround(pause_ratio * pace.cost_us));
    if (pause_ratio > 0) return;
  }
  if (ranked != nullptr && user == User::idle)
    sample_once(comparison, *ranked, ranked->frame_us.size() < 2 ? 1 : 0);
}

}  // namespace mipfold::viewer
