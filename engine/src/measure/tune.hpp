#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/devices.hpp"

namespace mipfold {

/// Searches the shape knobs of every exact strategy that `auto` might use, verifying each setting. Returns
/// the best of each strategy that runs here, with its frame time. `progress` gets a line at a time.
[[nodiscard]] std::vector<Tuning::Winner> find_winners(
    Devices& devices, const std::function<void(const std::string&)>& progress);

}  // namespace mipfold
