#pragma once

#include <functional>

#include "backends/cl/surface.hpp"

namespace mipfold::ocl {

/// Runs a plan on borrowed surfaces. All compiling and allocating is done when it is made.
class Executor {
 public:
  /// `surfaces` has one for each surface of the plan. The device must outlive the executor.
  Executor(Device& device, const Plan& plan, std::span<const Surface> surfaces);

  /// Queues every pass, and returns without waiting.
  void run() const;
  /// The same, with each pass's last event stored where `next_event` says. That may be null.
  void run(const std::function<cl::Event*()>& next_event) const;
  /// Runs and waits. Returns the microseconds from the first kernel's start to the last one's end.
  [[nodiscard]] double timed_run() const;
  /// Runs and waits. Returns each kernel's microseconds.
  [[nodiscard]] std::vector<double> timed_passes() const;
  /// Runs, and waits for each pass before it calls `after`.
  void run_each_pass(const std::function<void()>& after) const;
  /// The plan must have counters.
  [[nodiscard]] std::vector<std::uint32_t> read_counters() const;
  /// Sets every byte of the sum buffers and the counters, so that a pass which reads too early shows.
  void fill_scratch(std::byte value) const;

 private:
  struct PreparedPass {
    cl::Kernel kernel;
    cl::Buffer table;
    cl::size_type lanes;
    Size groups;
    Size slice;
  };

  /// `first` and `last`, unless they are null, get the events of the pass's first and last dispatch.
  void enqueue(const PreparedPass& prepared, cl::Event* first, cl::Event* last) const;

  const Device& device_;
  std::vector<cl::Buffer> scratch_;  // The sum buffers, then the counters.
  std::vector<PreparedPass> passes_;
};

}  // namespace mipfold::ocl
