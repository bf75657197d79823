#pragma once

#include <list>

#include "measure/probes.hpp"
#include "measure/result.hpp"

namespace mipfold {

struct MeasureOptions {
  enum class Cache { cold, hot };

  Cache cache = Cache::cold;
  double budget_seconds = 2;  ///< A strategy is skipped if one run of it is predicted to take longer.
  std::size_t samples = 51;   ///< How many count. Older ones are forgotten.
};

/// Strategies on one task, verified and then timed in the same way. The benchmark and the viewer both use it.
class Comparison {
 public:
  struct Entry {
    Result facts;                ///< Everything but the timings.
    std::unique_ptr<Job> job{};  ///< Null unless it could run.
    std::vector<double> device_us{};
    std::vector<double> frame_us{};
    double spent_us = 0;

    [[nodiscard]] bool is_ok() const { return facts.status == Result::Status::ok; }
  };

  /// Works out the right answer. The source and the flush must outlive the comparison.
  Comparison(Source& source, Task task, CacheFlush& flush, MeasureOptions options = {});

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] const std::list<Entry>& entries() const { return entries_; }
  [[nodiscard]] Entry* find(const Choice& choice);

  /// Prepares, verifies and warms up. A strategy that cannot run, or runs wrongly, gets an entry that says
  /// so.
  Entry& add(const Choice& choice);

  void sample(Entry& entry);
  /// One sample of the floor of an API that some entry uses.
  void sample_floor(Api api);
  /// Samples everything in turn, until each has enough samples or has had its share of the time.
  void measure();

  [[nodiscard]] Result result(const Entry& entry) const;
  [[nodiscard]] std::vector<Result> results() const;

 private:
  struct FloorCandidate {
    Probe probe;
    std::vector<double> samples{};
  };
  struct Floor {
    std::vector<FloorCandidate> candidates;
    double spent_us = 0;
  };

  void admit(Entry& entry);
  void keep(std::vector<double>& samples, double value) const;
  [[nodiscard]] std::function<void()> flusher(Api api);

  Source& source_;
  Task task_;
  CacheFlush& flush_;
  MeasureOptions options_;
  std::vector<reference::Level> answer_;
  std::optional<FrameClock> frame_clock_;
  std::list<Entry> entries_;
  std::map<Api, Floor> floors_;
};

}  // namespace mipfold
