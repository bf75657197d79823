#pragma once

#include <list>

#include "measure/probes.hpp"
#include "measure/result.hpp"

namespace mipfold {

struct MeasureOptions {
  enum class Cache { cold, hot };

  /// Each takes in those before it.
  enum class Extent { device_time, frame_time, floors };

  Cache cache = Cache::cold;
  /// A strategy is skipped if one run of it is predicted to take longer. Desktop drivers reset a GPU that is
  /// busy for 2 seconds.
  double budget_seconds = 1;
  std::size_t samples = 51;  ///< How many count. Older ones are forgotten.
  double share_seconds = 1;  ///< A strategy that has used this much stops at fewer samples.
  Extent extent = Extent::floors;
  /// Called between any two slow steps. It may draw a frame, or throw to cancel.
  std::function<void()> tick = [] {};
};

[[nodiscard]] constexpr std::string_view to_string(MeasureOptions::Cache cache) {
  return cache == MeasureOptions::Cache::cold ? "cold" : "hot";
}

/// Strategies on one task, verified and then timed in the same way. The benchmark and the viewer both use it.
class Comparison {
 public:
  struct Entry {
    Result facts;                ///< Everything but the timings.
    std::unique_ptr<Job> job{};  ///< Null unless it could run.
    std::vector<double> device_us{};
    std::vector<double> frame_us{};
    std::vector<std::vector<double>> pass_us{};
    double spent_us = 0;

    [[nodiscard]] bool is_ok() const { return facts.status == Result::Status::ok; }
  };

  /// Work that the table does not offer, such as an experiment's control.
  struct Special {
    Plan plan;
    /// What a plan that does not do the task must write instead.
    std::optional<reference::Level> expected{};
  };

  /// Works out the right answer. The source and the flush must outlive the comparison.
  Comparison(Source& source, const Task& task, CacheFlush& flush, MeasureOptions options = {});
  /// The same, with the answer worked out already.
  Comparison(Source& source, Task task, std::vector<reference::Level> answer, CacheFlush& flush,
             MeasureOptions options);

  [[nodiscard]] const Task& task() const { return task_; }
  [[nodiscard]] std::span<const reference::Level> answer() const { return answer_; }
  [[nodiscard]] const std::list<Entry>& entries() const { return entries_; }
  [[nodiscard]] Entry* find(const Choice& choice);

  /// Prepares, verifies and warms up. A strategy that cannot run, or runs wrongly, gets an entry that says
  /// so.
  Entry& add(const Choice& choice);
  /// The same for what `make` returns, which goes by the name of `choice`.
  Entry& add(const Choice& choice, const std::function<Special()>& make);

  void sample(Entry& entry);
  /// One sample of the floor of an API that some entry uses.
  void sample_floor(Api api);
  /// Samples everything in turn, until each has enough samples or has had its share of the time.
  void measure();
  /// One sample of each pass.
  void sample_passes(Entry& entry);
  void measure_passes();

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

  Entry& enter(const Choice& choice, const std::function<void(Entry&)>& admit);
  void describe_job(Result& facts, const Plan& plan) const;
  void verify_job(Entry& entry, std::unique_ptr<Job> job, std::span<const reference::Level> answer);
  void add_floor(Api api);
  [[nodiscard]] bool wants_more(std::size_t round, double spent_us) const;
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
