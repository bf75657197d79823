#pragma once

#include "lab/experiment.hpp"
#include "measure/hand_overs.hpp"
#include "measure/pass_trace.hpp"
#include "measure/scores.hpp"
#include "viewer/model.hpp"
#include "viewer/scene/mip_chain.hpp"
#include "viewer/session/rule_offer.hpp"
#include "viewer/session/scheduler.hpp"
#include "viewer/session/source_image.hpp"

namespace mipfold::viewer {

using SharedTexture = std::shared_ptr<const gl::Texture>;

/// A copy of a job's result, and what explains it. The shared parts are replaced, never modified.
struct ResultDetails {
  std::shared_ptr<const Plan> plan{};          ///< Null if the strategy has no job.
  std::shared_ptr<const Expected> expected{};  ///< By the strategy's own rules. Set along with `plan`.
  int level = -1;                              ///< Of `pixels`, the textures and `weights`.
  std::shared_ptr<const Image> pixels{};
  /// Of `pixels`, where a min or a max is not conservative.
  std::shared_ptr<const std::vector<Offset>> unsafe{};
  SharedTexture texture{};    ///< Null if the result is too large for one.
  SharedTexture reference{};  ///< Null unless the view needs it.
  std::shared_ptr<const SourceWeights> weights{};
  std::string why_no_weights{};
  std::shared_ptr<const std::vector<PassTrace>> traces{};
  std::vector<SharedTexture> thumbnails{};  ///< Of each pass's last target.
  bool is_stale = false;                    ///< The source has moved, and the job is too slow to run again.
  std::optional<RuleOffer> offer{};
  std::shared_ptr<const MipChain> chain{};  ///< Null unless the scene needs it.
  std::string why_no_chain{};
  Scenery scenery{};  ///< That of `chain` or `why_no_chain`.

  [[nodiscard]] bool has_level(int wanted) const { return pixels && level == wanted; }
};

struct SlotState {
  Choice choice;
  std::optional<Result> result{};  ///< Empty until the strategy has been prepared.
  ResultDetails details{};
  std::vector<double> device_us{};  ///< The latest samples.
  std::vector<double> frame_us{};
  std::vector<std::vector<double>> pass_us{};
  bool is_timed = false;  ///< It has enough samples for a verdict, or will get no more without a click.
  std::shared_ptr<const Response> response{};  ///< Null until it has been scored.
};

/// All that the panels can see of a session, as it was between two steps. It keeps what it shows alive.
struct Snapshot {
  std::shared_ptr<const SourceImage> source{};  ///< If it is null, the other fields are empty too.
  Setup setup{};
  Run run{};         ///< Every strategy that has been tried.
  int unranked = 0;  ///< How many built-in strategies still need samples.
  double budget_seconds = 0;
  std::vector<SlotState> shown{};
  std::vector<Choice> prepared_slots{};
  std::map<std::string, std::string> shader_errors{};  ///< By file, for those whose last good version runs.
  /// The reference for the shared rules, by level. The function keeps it alive, because it is too large to
  /// copy.
  std::function<const reference::Level&(int)> answer{};
  std::vector<Result> filters{};  ///< `auto` with each filter that has been timed and scored so far.
  std::shared_ptr<const lab::Study> study{};
  DeviceList devices{};
  std::vector<std::string> opencl_names{};
  bool has_two_devices = false;           ///< Some API runs on another device than GL does.
  int generation = 0;                     ///< Changes whenever a texture's content may have changed.
  std::vector<TracedFrames> timelines{};  ///< GL alone, then each transport. Empty until all are measured.

  /// The view may be newer than the snapshot. While a knob's new value is prepared, this has the old result.
  [[nodiscard]] SlotState slot(const View& view, int slot) const {
    const Choice& choice = view.slots.at(slot);
    auto found = std::ranges::find(shown, choice, &SlotState::choice);
    if (found == shown.end() && slot < std::ssize(prepared_slots) &&
        prepared_slots[slot].strategy().name == choice.strategy().name)
      found = std::ranges::find(shown, prepared_slots[slot], &SlotState::choice);
    SlotState state = found == shown.end() ? SlotState{choice} : *found;
    state.choice = choice;
    return state;
  }
  [[nodiscard]] bool waits_for_click(const Result& result) const {
    if (result.estimate_us) return *result.estimate_us <= budget_seconds * 1e6;
    return result.device_us && (!result.tiles.empty() || result.device_us->min > max_freeze_seconds * 1e6);
  }
};

}  // namespace mipfold::viewer
