#include "viewer/sampler.hpp"

#include <algorithm>
#include <cmath>

namespace mipfold::viewer {
namespace {

// A quarter of a frame at 60 Hz. What takes less needs no rest, and nobody notices it.
constexpr double unnoticed_us = 4000;

double last_time(const Comparison::Entry& entry) {
  return entry.device_us.empty() ? 0 : entry.device_us.back();
}

}  // namespace

bool would_freeze(const Comparison::Entry& entry) {
  return !entry.device_us.empty() && std::ranges::min(entry.device_us) > patience_seconds * 1e6;
}

bool Sampler::take_turn(Pace& pace, User user, double device_us, double least_rest_us,
                        const std::function<void()>& work) {
  if (Clock::now() < pace.due || (user == User::busy && std::max(pace.cost_us, device_us) > unnoticed_us))
    return false;
  pace.cost_us = std::max(host_microseconds(work), device_us);
  const double rest_us = std::max(least_rest_us, pace.cost_us > unnoticed_us ? 2 * pace.cost_us : 0);
  pace.due = Clock::now() + std::chrono::microseconds(std::lround(rest_us));
  return true;
}

void Sampler::sample(Comparison& comparison, std::span<Comparison::Entry* const> shown,
                     Comparison::Entry* ranked, User user) {
  struct Chore {
    const Comparison::Entry* entry;
    std::function<void()> work;
  };
  std::vector<Chore> chores;
  bool is_settled = ranked == nullptr;

  comparison.collect(Wait::no);
  bool was_slow = false;
  for (std::size_t slot = 0; slot < shown.size(); ++slot) {
    Comparison::Entry* entry = shown[slot];
    if (!entry->can_sample() || would_freeze(*entry)) continue;
    // One slow run a frame is enough, and fewer while others wait to be ranked.
    Pace& pace = slots_[slot];
    if (!was_slow && take_turn(pace, user, last_time(*entry), ranked != nullptr ? 10 * pace.cost_us : 0,
                               [&] { comparison.sample_device(*entry, Wait::no); }))
      was_slow = pace.cost_us > unnoticed_us;
    chores.push_back({entry, [&comparison, entry] { comparison.sample_frame(*entry); }});
    chores.push_back(
        {entry, [&comparison, entry] { comparison.sample_floor(entry->job->plan().api, Wait::no); }});
    if (entry->facts.passes > 1)
      chores.push_back({entry, [&comparison, entry] { comparison.sample_passes(*entry, Wait::no); }});
    is_settled = is_settled && entry->frame_us.size() >= ranked_samples;
  }
  if (was_slow && ++frames_ % 2 == 0) return;
  if (ranked != nullptr && user == User::idle && ++ranked_turn_ % 4 != 0) {
    comparison.sample_device(*ranked, Wait::no);
    if (ranked->frame_us.size() < 3) comparison.sample_frame(*ranked);
    comparison.sample_floor(ranked->job->plan().api, Wait::no);
    return;
  }
  if (chores.empty()) return;
  const Chore& chore = chores[turn_ % chores.size()];
  if (take_turn(chores_, user, last_time(*chore.entry), is_settled ? 50'000 : 0, chore.work)) ++turn_;
}

}  // namespace mipfold::viewer
