#include "viewer/session/measurements.hpp"

#include <algorithm>
#include <utility>

namespace mipfold::viewer {
namespace {

bool is_ranked(const Choice& choice) {
  return !choice.strategy().file && !choice.strategy().is_auto() && choice.settings().empty();
}

bool needs_ranking_samples(const Comparison::Entry& entry) {
  return entry.can_sample() && entry.device_us.size() < ranked_samples && !would_freeze(entry);
}

}  // namespace

Measurements::Measurements(SourceImage& image, TaskMaker tasks, const MeasureOptions& options,
                           ActiveDevices& devices, Status& status)
    : image_(image),
      devices_(devices),
      status_(status),
      budget_seconds_(options.budget_seconds),
      reference_shift_(image.shift()),
      comparison_(std::make_shared<Comparison>(image.source(), std::move(tasks), devices.flush(), options)) {}

Comparison::Entry& Measurements::prepare(const Choice& choice, double max_seconds) {
  const ProgressScope progress(status_, {"Compiling and verifying " + choice.name(), 0.9});
  Entry& entry = comparison_->add(choice, std::min(max_seconds, budget_seconds_));
  if (entry.job) devices_.note_use(entry.job->plan().api);
  return entry;
}

void Measurements::prepare_all(std::vector<Choice> choices) {
  for (const Strategy& strategy : strategies())
    if (!strategy.is_auto()) choices.emplace_back(strategy);
  for (const Choice& choice : choices)
    if (comparison_->find(choice) == nullptr) prepare(choice);
}

void Measurements::update_reference() {
  if (std::exchange(reference_shift_, image_.shift()) != image_.shift()) comparison_->renew_answer();
}

void Measurements::remove_unused(std::span<Entry* const> shown) {
  std::vector<const Entry*> unused;
  for (const Entry& entry : comparison_->entries())
    if (!is_ranked(entry.info.asked) && std::ranges::count(shown, &entry) == 0) unused.push_back(&entry);
  for (const Entry* entry : unused) comparison_->remove(*entry);
}

Comparison::Entry* Measurements::next_to_rank(std::span<Entry* const> shown, User user) {
  for (const Strategy& strategy : strategies()) {
    if (strategy.is_auto()) continue;
    const Choice choice(strategy);
    Entry* entry = comparison_->find(choice);
    if (entry == nullptr) return user == User::idle ? &prepare(choice, max_freeze_seconds) : nullptr;
    if (!entry->job || std::ranges::count(shown, entry) != 0) continue;
    if (needs_ranking_samples(*entry)) return entry;
    comparison_->retire(*entry);
  }
  return nullptr;
}

void Measurements::sample(std::span<Entry* const> shown, User user, Sampled sampled) {
  // The strategies on screen get their times before the others are compiled.
  const bool are_timed = std::ranges::all_of(shown, [&](const Entry* entry) {
    return !entry->can_sample() || would_freeze(*entry) || !entry->frame_us.empty() ||
           !comparison_->times_frames();
  });
  for (Entry* entry : shown) {
    // The frames are checked against the reference, which lags behind a source that moves.
    if (user != User::busy && entry->frame_us.size() >= ranked_samples && reference_shift_ == image_.shift())
      comparison_->measure_frame_rate(*entry);
  }
  Entry* ranked = are_timed && sampled == Sampled::all ? next_to_rank(shown, user) : nullptr;
  scheduler_.sample(*comparison_, shown, ranked != nullptr && ranked->can_sample() ? ranked : nullptr, user);
}

void Measurements::describe(Snapshot& snapshot) const {
  snapshot.run = {image_.name(), comparison_->task(), snapshot.setup.cache, comparison_->results()};
  snapshot.budget_seconds = budget_seconds_;
  snapshot.answer = [owner = comparison_](int level) -> const auto& { return owner->answer()[level]; };
  for (const Strategy& strategy : strategies()) {
    const Entry* entry = comparison_->find(Choice(strategy));
    if (!strategy.is_auto() && (entry == nullptr || needs_ranking_samples(*entry))) ++snapshot.unranked;
  }
}

}  // namespace mipfold::viewer
