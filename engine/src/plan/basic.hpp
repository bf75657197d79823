#pragma once

#include "plan/knobs.hpp"
#include "plan/plan.hpp"

/// The straightforward strategies: chains, boxes, the driver's own, and a plain loop.
namespace mipfold {

/// Throws ErrorCode::unsupported if the driver would cut short a thread that reads so many footprints.
void check_loops(Size taps, const Limits& limits, std::size_t footprints = 1);
/// Whether GL has a format like this one that it decodes and encodes.
[[nodiscard]] bool has_srgb_form(Format format);
[[nodiscard]] Sampling sampling_of(const Plan& plan, ShaderKind kind, SurfaceId input, Knobs::Taps taps);
/// Readies a plan for bilinear taps. Throws ErrorCode::unsupported.
void use_filtered_images(Plan& plan, const Limits& limits);
/// Adds the scratch images of a chain, and calls `add_pass` for each of its steps.
void walk_chain(Plan& plan, const Task& task, int radix,
                const std::function<void(const Derivation&)>& add_pass);

[[nodiscard]] Plan plan_chain(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_box(ShaderKind kind, const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_single_thread(ShaderKind kind, const Task& task, const Knobs& knobs,
                                      const Limits& limits);
[[nodiscard]] Plan plan_driver_blit(Api api, const Task& task, const Limits& limits);
[[nodiscard]] Plan plan_driver_mipmap(const Task& task, const Knobs& knobs, const Limits& limits);
[[nodiscard]] Plan plan_host_loop(const Task& task, const Knobs& knobs, const Limits& limits);

}  // namespace mipfold
