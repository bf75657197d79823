#pragma once

#include <deque>
#include <list>

#include "core/names.hpp"
#include "measure/probes.hpp"
#include "measure/result.hpp"

namespace mipfold {

struct MeasureOptions {
  enum class Cache { cold, hot };
  /// Each includes those before it.
  enum class Extent { device_time, frame_time, floors };

  Cache cache = Cache::cold;
  /// A strategy is skipped if one run of it is predicted to take longer.
  double budget_seconds = 1;
  std::size_t samples = 51;  ///< Only the newest this many are kept.
  double share_seconds = 1;  ///< A strategy that has used this much time gets fewer samples.
  Extent extent = Extent::floors;
  int late = 0;  ///< See FrameRate.
  /// Called between any two slow steps. It may draw a frame, or throw to cancel.
  std::function<void()> tick = [] {};
};

constexpr std::array<std::string_view, 2> names_in(MeasureOptions::Cache /*kind*/) { return {"cold", "hot"}; }

/// A task and its right answer.
struct Expected {
  Task task;
  std::vector<reference::Level> answer{};
};

/// Makes the task of a strategy that has these rules of its own. With none, it makes the shared task.
using TaskMaker = std::function<Task(const OwnRules&)>;

/// Strategies on one task, verified and then timed in the same way. The benchmark and the viewer both use it.
class Comparison {
 public:
  struct Entry {
    Result info;                 ///< Everything but the timings, until the entry is retired.
    std::unique_ptr<Job> job{};  ///< Null unless it could run.
    std::vector<double> device_us{};
    std::vector<double> frame_us{};
    std::vector<std::vector<double>> pass_us{};
    double spent_us = 0;
    std::shared_ptr<Expected> expected{};  ///< Entries with the same rules share one. Set if there is a job.

    [[nodiscard]] bool can_sample() const {
      return job && info.status == Result::Status::ok && !is_file_mips(info.used);
    }
  };

  /// Work that the table does not offer, such as an experiment's control.
  struct CustomPlan {
    Plan plan;
    /// The expected result, if the plan computes something other than the task.
    std::optional<reference::Level> expected{};
  };

  /// Computes the reference. The source and the flush must outlive the comparison.
  Comparison(Source& source, TaskMaker make, CacheFlush& flush, MeasureOptions options = {});
  /// For strategies that have no rules of their own.
  Comparison(Source& source, Task task, CacheFlush& flush, MeasureOptions options = {});

  /// The shared task, and its answer.
  [[nodiscard]] const Task& task() const { return shared_->task; }
  [[nodiscard]] std::span<const reference::Level> answer() const { return shared_->answer; }
  /// Throws ErrorCode::bad_request if the rules do not go together.
  [[nodiscard]] Task task_with(const OwnRules& rules) const { return make_task_(rules); }
  /// Computes the references again, after the source's pixels have changed.
  void renew_answer();
  [[nodiscard]] const std::list<Entry>& entries() const { return entries_; }
  [[nodiscard]] Entry* find(const Choice& choice);

  /// Prepares, verifies and warms up. A strategy that cannot run, or runs wrongly, gets an entry that says
  /// so.
  Entry& add(const Choice& choice) { return add(choice, options_.budget_seconds); }
  Entry& add(const Choice& choice, double budget_seconds);
  /// The same for the plan that `make` returns. `choice` only names it.
  Entry& add(const Choice& choice, const std::function<CustomPlan()>& make);
  /// Keeps its result, and frees its job.
  void retire(Entry& entry);
  void remove(const Entry& entry);

  /// Each takes one sample. With Wait::no, a GPU's sample is added by a later collect(), once it is ready.
  void sample_device(Entry& entry, Wait wait);
  void sample_passes(Entry& entry, Wait wait);
  /// Samples one of the kernels that only read the source. Some entry must use this API.
  void sample_floor(Api api, Wait wait);
  void sample_frame(Entry& entry);
  /// False if GL has no room for the source.
  [[nodiscard]] bool times_frames() const { return frame_clock_.has_value(); }
  [[nodiscard]] bool has_floor(Api api) const { return floors_.contains(api); }
  /// The smallest number of samples among its candidates.
  [[nodiscard]] std::size_t floor_samples(Api api) const;
  void collect(Wait wait);

  /// Samples everything in turn, until each has enough samples or has had its share of the time.
  void measure();
  void measure_passes();
  /// Measures Result::frame_rate, if the entry has a transport and frame times, and has not had its turn.
  void measure_frame_rate(Entry& entry);
  void measure_frame_rates();

  [[nodiscard]] Result result(const Entry& entry) const;
  [[nodiscard]] std::vector<Result> results() const;

 private:
  struct FloorCandidate {
    Probe probe;
    std::vector<double> samples{};
  };
  struct Floor {
    std::list<FloorCandidate> candidates;
    double spent_us = 0;
  };
  struct PendingSample {
    PendingTimes times;
    std::function<void(std::span<const double>)> keep;
  };

  Entry& add_entry(const Choice& choice, const std::function<void(Entry&)>& set_up);
  void compute_answer(Expected& expected);
  [[nodiscard]] std::shared_ptr<Expected> expected_of(const Task& task);
  void describe_job(Result& info, const Plan& plan) const;
  void verify_job(Entry& entry, std::unique_ptr<Job> job, std::span<const reference::Level> answer);
  void add_floor(Api api);
  void add_pending(Wait wait, PendingSample sample);
  [[nodiscard]] bool wants_more(std::size_t round, double spent_us) const;
  void keep(std::vector<double>& samples, double value) const;
  [[nodiscard]] std::function<void()> flusher(Api api);

  Source& source_;
  TaskMaker make_task_;
  CacheFlush& flush_;
  MeasureOptions options_;
  std::shared_ptr<Expected> shared_;
  std::optional<FrameClock> frame_clock_;
  std::list<Entry> entries_;
  std::map<Api, Floor> floors_;
  std::deque<PendingSample> pending_;
};

}  // namespace mipfold
