#pragma once

#include "user/pipeline.hpp"

namespace mipfold {

/// One run of a declared pass, with its images.
struct PassRun {
  const DeclaredPass* declared = nullptr;
  int index = 0;                      ///< Counts the runs of a pass that repeats.
  int level = 0;                      ///< The first mip level that fits within its target.
  SurfaceId origin = source_surface;  ///< The source or, with `@repeat`, the image that this round reduces.
  SurfaceId input = source_surface;
  std::vector<SurfaceId> targets{};
  std::vector<SurfaceId> reads{};  ///< For each of `declared->reads`.
  Footprint footprint{};           ///< From the input to the first target.
  Footprint on_origin{};           ///< From the origin to that target.
};

using PassMaker = std::function<Pass(const Plan&, const PassRun&)>;

/// Lays out the images of every run, and has `make_pass` turn each into a pass. Adds the passes of
/// `--coverage`. Throws ErrorCode::unsupported.
[[nodiscard]] Plan plan_pipeline(const Pipeline& pipeline, const Task& task, const Limits& limits,
                                 const PassMaker& make_pass);

/// A pass of shaders/common/user.glsl.
[[nodiscard]] Pass plain_pass(const Pipeline& pipeline, const Plan& plan, const PassRun& run);
inline constexpr std::string_view user_body = "shaders/common/user.glsl";

}  // namespace mipfold
