#include "viewer/session/shown_results.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "measure/conservative.hpp"
#include "mipfold/reduce.hpp"
#include "viewer/session/cube_chain.hpp"

namespace mipfold::viewer {
namespace {

constexpr int thumbnail_side = 256;
// Tracing makes each fetch several times slower, and one work-group may be the whole pass.
constexpr double max_traced_us = 1e5;
// The scene needs a strategy to run only once, so it accepts a longer wait.
constexpr double max_scene_wait_seconds = 1;
constexpr Format unrounded_format{Channels::rgba, Encoding::float32, Transfer::linear};

// Only the first group of a pass is traced, so such a plan is quick to trace even if it is slow to run.
bool has_many_groups(const Plan& plan) {
  return std::ranges::all_of(plan.passes, [](const Pass& pass) {
    const auto* launch = std::get_if<Launch>(&pass.work);
    return launch != nullptr && area(launch->groups) >= 64;
  });
}

SharedTexture upload(const Image& image) {
  return std::make_shared<gl::Texture>(gl::texture_of(image.view()));
}

Image unrounded(const reference::Level& level) {
  Image image(level.size, unrounded_format);
  parallel_for(level.size.height, [&](int y) {
    std::vector<Texel> row(level.size.width);
    for (std::size_t x = 0; x < row.size(); ++x) row[x] = level.value(row.size() * y + x);
    pack(image.format(), row, image.row(y));
  });
  return image;
}

std::vector<SharedTexture> thumbnails_of(Job& job) {
  std::vector<SharedTexture> all;
  for (const Pass& pass : job.plan().passes) {
    all.emplace_back();
    if (pass.targets.empty()) continue;
    all.back() = upload(reduce(job.read(pass.targets.back()).view(), {Fit{thumbnail_side}}).front());
  }
  return all;
}

}  // namespace

void ShownResults::read_result(Item& item, int level) {
  ResultDetails& details = item.details;
  if (std::exchange(details.level, level) != level) {
    details.reference.reset();
    details.weights.reset();
    details.why_no_weights.clear();
  }
  details.pixels = nullptr;  // In case reading throws.
  details.texture = nullptr;
  details.unsafe = nullptr;
  details.pixels = std::make_shared<Image>(item.entry->job->read(result_surface(level)));
  if (item.entry->info.unsafe_count && !item.entry->info.is_exact()) {
    measurements_.update_reference();
    details.unsafe = std::make_shared<std::vector<Offset>>(
        unsafe_texels(details.pixels->view(), details.expected->answer[level]));
  }
  if (image_.source().devices().fits_gl(details.pixels->size(), details.pixels->format()))
    details.texture = upload(*details.pixels);
}

void ShownResults::add(Comparison::Entry& entry, const View& view) {
  Item& item = items_.emplace_back(Item{&entry});
  if (entry.info.status == Result::Status::unsupported)
    item.details.offer =
        offer_without_rules(item.choice(), view.setup.rules, comparison_, image_.source().devices());
  if (!entry.job) return;
  item.details.expected = entry.expected;
  item.details.plan = std::make_shared<Plan>(entry.job->plan());
  read_result(item, shown_result(view, comparison_.task()));
}

bool ShownResults::update_slots(const View& view, Output output) {
  for (const Choice& choice : view.slots) {
    if (std::ranges::count(items_, choice, &Item::choice) != 0) continue;
    Comparison::Entry* entry = comparison_.find(choice);
    // The ranking frees a job once it has been timed.
    if (entry != nullptr && entry->info.status == Result::Status::ok && !entry->job)
      comparison_.remove(*std::exchange(entry, nullptr));
    if (entry == nullptr) {
      if (is_file_mips(choice) && image_.shift() != 0) move_source(view, output);
      measurements_.update_reference();
      const double max_seconds = view.mode == Mode::scene ? max_scene_wait_seconds : max_freeze_seconds;
      entry = &measurements_.prepare(choice, output == Output::video ? HUGE_VAL : max_seconds);
    }
    if (entry->can_sample()) {
      entry->job->follow_source();
      comparison_.sample_device(*entry, output == Output::video ? Wait::yes : Wait::no);
      entry->job->run();
    }
    add(*entry, view);
    return true;
  }
  const auto is_unused = [&](const Item& item) { return std::ranges::count(view.slots, item.choice()) == 0; };
  if (std::erase_if(items_, is_unused) == 0 && prepared_slots_ == view.slots) return false;
  prepared_slots_ = view.slots;
  measurements_.remove_unused(entries());
  return true;
}

void ShownResults::move_source(const View& view, Output output) {
  image_.move_to(static_cast<int>(view.shift));
  if (output == Output::window) measurements_.update_reference();
  for (Item& item : items_) {
    item.details.reference.reset();
    item.details.chain.reset();
    item.details.is_stale = output == Output::window && would_freeze(*item.entry);
    if (!item.entry->job || item.details.is_stale) continue;
    item.entry->job->follow_source();
    item.entry->job->run();
    read_result(item, shown_result(view, comparison_.task()));
    if (item.details.traces && (view.mode == Mode::passes || view.mode == Mode::overview))
      item.details.thumbnails = thumbnails_of(*item.entry->job);
    else if (view.mode != Mode::order)
      item.details.traces.reset();
  }
}

// Traces the passes or finds the weights, if the mode shows them and they are missing.
bool ShownResults::explain(Item& item, const View& view, Output output) {
  auto& [entry, details] = item;
  if (is_file_mips(item.choice()) && (!details.traces || details.why_no_weights.empty())) {
    details.traces = std::make_shared<std::vector<PassTrace>>();
    details.why_no_weights = "A file does not record its filter.";
    return true;
  }
  if (!entry->can_sample() || entry->device_us.empty()) return false;
  const Plan& plan = *details.plan;
  if (view.mode == Mode::passes || view.mode == Mode::order || view.mode == Mode::overview) {
    if (details.traces) return false;
    // A video can wait, and a software renderer has no watchdog.
    const bool can_wait = output == Output::video &&
                          image_.source().devices().info(Api::gl).processor == Processor::cpu &&
                          entry->info.api() == Api::gl;
    const bool can_trace = (can_wait || has_many_groups(plan) || entry->device_us.back() < max_traced_us) &&
                           entry->job->tiles().empty();
    auto traces =
        can_trace ? trace_passes(image_.source(), plan) : std::vector<PassTrace>(plan.passes.size());
    details.thumbnails = thumbnails_of(*entry->job);
    details.traces = std::make_shared<std::vector<PassTrace>>(std::move(traces));
    return true;
  }
  if (output == Output::video || view.mode == Mode::grid || view.mode == Mode::scene || details.weights ||
      !details.why_no_weights.empty())
    return false;
  try {
    details.weights = std::make_shared<SourceWeights>(source_weights(
        image_.source().devices(), entry->info.used, details.expected->task, plan, details.level, tick_));
  } catch (const Error& error) {
    details.why_no_weights = error.what();
  }
  return true;
}

// Strategies with the same rules share a texture.
bool ShownResults::update_references(const View& view) {
  const bool is_needed = (view.shows_reference && view.mode != Mode::scene) ||
                         (view.mode == Mode::difference && view.against == Against::reference);
  std::map<const Expected*, SharedTexture> made;
  for (const Item& item : items_)
    if (item.details.reference) made[item.details.expected.get()] = item.details.reference;
  bool has_changed = false;
  for (auto& [entry, details] : items_) {
    if (!is_needed) details.reference.reset();
    if (!is_needed || details.reference || !details.pixels ||
        !image_.source().devices().fits_gl(details.pixels->size(), unrounded_format))
      continue;
    measurements_.update_reference();
    SharedTexture& texture = made[details.expected.get()];
    if (!texture) texture = upload(unrounded(details.expected->answer[details.level]));
    details.reference = texture;
    has_changed = true;
  }
  return has_changed;
}

bool ShownResults::update_chains(const View& view) {
  if (view.mode != Mode::scene) {
    for (Item& item : items_) item.details.chain.reset();
    return false;
  }
  const ImageView source = image_.image().view();
  const Scenery scenery = scenery_for(view, source, image_.metadata().stored_shape.faces);
  bool has_changed = false;
  for (Item& item : items_) {
    ResultDetails& details = item.details;
    const bool is_shown = item.choice() == view.slots[0] || item.choice() == view.slots[1];
    if (!is_shown || !item.entry->job ||
        (details.scenery == scenery && (details.chain || !details.why_no_chain.empty())))
      continue;
    has_changed = true;
    details.scenery = scenery;
    details.chain.reset();
    details.why_no_chain.clear();
    if (image_.texture(0) == nullptr) {
      details.why_no_chain = "The image is too large for a texture, so the scene cannot show it.";
      continue;
    }
    if (scenery == Scenery::mirror) {
      try {
        details.chain = make_cube_chain(image_, view.setup, comparison_.result(*item.entry));
      } catch (const Error& error) {
        details.why_no_chain = error.what();
      }
      continue;
    }
    const Rules rules = image_.metadata().applied_to(item.choice().own_rules().over(view.setup.rules));
    auto chain = std::make_shared<MipChain>(source, scenery, rules.alpha, image_.to_srgb());
    for (int level = 1; level < mip_level_count(source.size); ++level)
      chain->add_level(item.entry->job->read(result_surface(level - 1)).view());
    details.chain = std::move(chain);
  }
  return has_changed;
}

bool ShownResults::update_details(const View& view, Output output) {
  const int level = shown_result(view, comparison_.task());
  const bool has_moved = static_cast<int>(view.shift) != image_.shift();
  if (has_moved) move_source(view, output);
  bool has_changed = false;
  for (Item& item : items_) {
    if (!item.entry->job || item.details.level == level) continue;
    read_result(item, level);
    has_changed = true;
  }
  has_changed |= update_references(view);
  has_changed |= update_chains(view);
  // New pictures are published before the slow explaining, unless the source keeps moving.
  if (has_changed && !has_moved) return true;
  return std::ranges::any_of(items_, [&](Item& item) { return explain(item, view, output); }) || has_moved;
}

void ShownResults::run_once(const Choice& choice, const View& view) {
  std::erase_if(items_, [&](const Item& item) { return item.choice() == choice; });
  Comparison::Entry* entry = comparison_.find(choice);
  if (entry != nullptr && !entry->job) comparison_.remove(*std::exchange(entry, nullptr));
  if (entry == nullptr) entry = &measurements_.prepare(choice);
  if (!entry->can_sample()) return;
  entry->job->follow_source();
  comparison_.sample_device(*entry, Wait::yes);
  comparison_.sample_frame(*entry);
  add(*entry, view);
}

std::vector<Comparison::Entry*> ShownResults::entries() const {
  std::vector<Comparison::Entry*> all(items_.size());
  std::ranges::transform(items_, all.begin(), &Item::entry);
  return all;
}

void ShownResults::describe(Snapshot& snapshot) const {
  for (const auto& [entry, details] : items_)
    snapshot.shown.push_back({entry->info.asked, comparison_.result(*entry), details, entry->device_us,
                              entry->frame_us, entry->pass_us,
                              entry->device_us.size() >= 3 || would_freeze(*entry)});
  snapshot.prepared_slots = prepared_slots_;
}

}  // namespace mipfold::viewer
