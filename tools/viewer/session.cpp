#include "viewer/session.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"

namespace mipfold::viewer {
namespace {

// Half of a frame at 60 Hz.
constexpr double sampling_us = 8000;
// Strategies that are only listed stop being sampled after this many, to leave the time to A and B.
constexpr std::size_t listed_samples = 15;

}  // namespace

Session::Session(Devices& devices, Inputs inputs, View& view)
    : devices_(devices), inputs_(std::move(inputs)), flush_(devices) {
  std::optional<Error> first_error;
  for (; !comparison_ && view.image < std::ssize(inputs_.names); view.image += comparison_ ? 0 : 1) {
    try {
      follow(view);
    } catch (const Error& error) {
      if (!first_error) first_error = error;
    }
  }
  if (first_error && !comparison_) throw Error(*first_error);
  if (first_error) message_ = first_error->what();
}

void Session::follow(const View& view) {
  const std::string& name = inputs_.names.at(view.image);
  auto opened = view.image != image_ ? std::make_unique<Source>(devices_, inputs_.load(name)) : nullptr;
  Source& source = opened ? *opened : *source_;
  try {
    const Image& image = source.image();
    if (!source.fits_gl())
      fail(ErrorCode::unsupported,
           "{} is too large for a texture on {}; `mipfold reduce` can still shrink it",
           to_string(image.size()), devices_.gl().renderer());
    comparison_ = std::make_unique<Comparison>(
        source, make_task(image.size(), image.format(), {view.target, inputs_.rules}), flush_,
        inputs_.measure);
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", name, error.what());
  }
  if (opened) source_ = std::move(opened);
  image_ = view.image;
  device_list_[Api::gl] = devices_.info(Api::gl);
  samples_.clear();
  message_.clear();
  ++generation_;
}

std::vector<Choice> Session::listed(const View& view) {
  std::vector<Choice> choices;
  const auto list = [&](const Choice& choice) {
    if (std::ranges::count(choices, choice) == 0) choices.push_back(choice);
  };
  std::ranges::for_each(view.sides, list);
  for (const Api api : {Api::cl, Api::gl, Api::cpu})
    for (const Strategy& strategy : strategies())
      if (strategy.api == api && !strategy.is_auto()) list(Choice(strategy));
  return choices;
}

void Session::add(const Choice& choice) {
  const Comparison::Entry& entry = comparison_->add(choice);
  if (entry.job) device_list_[entry.job->plan().api] = devices_.info(entry.job->plan().api);
}

void Session::plan_samples(const View& view) {
  std::set<Api> apis;
  for (const Choice& choice : listed(view)) {
    Comparison::Entry* entry = comparison_->find(choice);
    if (entry == nullptr || !entry->is_ok()) continue;
    if (std::ranges::count(view.sides, choice) == 0 && entry->device_us.size() >= listed_samples) continue;
    samples_.emplace_back([this, entry] { comparison_->sample(*entry); });
    const Api api = entry->job->plan().api;
    if (apis.insert(api).second) samples_.emplace_back([this, api] { comparison_->sample_floor(api); });
  }
}

void Session::advance(View& view, User user) {
  if (view.image != image_ || view.target != task().target) {
    try {
      follow(view);
    } catch (const Error& error) {
      message_ = error.what();
      view.image = image_;
      view.target = task().target;
    }
    return;
  }
  const auto is_missing = [&](const Choice& choice) { return comparison_->find(choice) == nullptr; };
  if (const auto* side = std::ranges::find_if(view.sides, is_missing); side != view.sides.end())
    return add(*side);
  if (view.paused || (user == User::busy && last_sample_us_ > sampling_us)) return;

  if (samples_.empty()) plan_samples(view);
  for (double spent = 0; !samples_.empty() && spent < sampling_us; samples_.pop_front()) {
    last_sample_us_ = host_microseconds(samples_.front());
    spent += last_sample_us_;
  }
  // One more strategy joins after each round, so that A and B have times long before the list is complete.
  if (!samples_.empty() || user == User::busy) return;
  const auto choices = listed(view);
  if (const auto missing = std::ranges::find_if(choices, is_missing); missing != choices.end()) add(*missing);
}

void Session::settle(const View& view) {
  for (const Choice& choice : listed(view))
    if (comparison_->find(choice) == nullptr) add(choice);
  comparison_->measure();
}

Reading Session::reading(const Choice& choice) const {
  const Comparison::Entry* entry = comparison_->find(choice);
  if (entry == nullptr) return {choice};
  return {choice, comparison_->result(*entry), entry->device_us, entry->job.get()};
}

Run Session::run() const {
  return {inputs_.names[image_], task(), inputs_.measure.cache, comparison_->results()};
}

}  // namespace mipfold::viewer
