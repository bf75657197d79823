#pragma once

#include <string_view>

#include "mipfold/error.hpp"
#include "mipfold/request.hpp"

namespace mipfold {

/// How a device is to reduce.
struct Method {
  Rules rules{};
  /// As `mipfold list` names it, with any knobs. `auto` is the fused strategy of that API, which is exact.
  std::string_view strategy = "auto";
};

/// A request with everything compiled and allocated.
class PreparedRequest {
 public:
  virtual ~PreparedRequest() = default;
  /// Queues the work. It allocates nothing, and does not wait for the device.
  virtual void run() = 0;
};

}  // namespace mipfold
