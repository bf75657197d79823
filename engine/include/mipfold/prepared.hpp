#pragma once

#include <string>

#include "mipfold/error.hpp"
#include "mipfold/request.hpp"

namespace mipfold {

/// How a device is to reduce.
struct Method {
  Rules rules{};
  /// As `mipfold list` names it, with any knobs. Here `auto` is that API's fused strategy, which is exact.
  std::string strategy = "auto";
};

/// A request with everything compiled and allocated.
class PreparedRequest {
 public:
  virtual ~PreparedRequest() = default;
  /// Queues the work. It allocates nothing, and does not wait for the device.
  virtual void run() = 0;
};

}  // namespace mipfold
