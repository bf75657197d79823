#pragma once

#include "runtime/job.hpp"

namespace mipfold {

/// Predicts one run's device time from small crops of the source, because a running dispatch cannot be
/// cancelled. Work that is no larger than a crop is simply timed.
[[nodiscard]] double estimate_seconds(Source& source, const Task& task, const Choice& choice,
                                      double budget_seconds);

}  // namespace mipfold
