#pragma once

#include <vector>

namespace mipfold {

/// When each step of some frames ran, on one clock that starts with the first.
struct Timeline {
  enum class Lane { host, gl, opencl };
  /// On the host, each is the time in its calls. On a device, `send` and `receive` are copies.
  enum class Step { draw, send, passes, receive, wait };
  struct Span {
    Lane lane;
    Step step;
    double start_us = 0;
    double end_us = 0;
  };

  std::vector<Span> spans{};
  double total_us = 0;
};

}  // namespace mipfold
