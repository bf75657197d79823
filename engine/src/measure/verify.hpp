#pragma once

#include <string>

#include "reference/compare.hpp"
#include "runtime/job.hpp"

namespace mipfold {

struct Verification {
  reference::Distance distance;  ///< From the right answer. A large one is a finding, not a fault.
  std::string bug;               ///< Empty unless the job did something other than its plan says.
};

/// Poisons the job's surfaces, runs it, and checks each against the plan and the results against `answer`.
[[nodiscard]] Verification verify(Job& job, ImageView source, std::span<const reference::Level> answer,
                                  const Task& task, const Offload& offload = run_here);

/// The part of that which needs no answer. Throws ErrorCode::device.
void check_writes_everything(Job& job);

}  // namespace mipfold
