#pragma once

#include "lab/why.hpp"

namespace mipfold::lab {

/// What the experiments share: a corner of the image that square power-of-two blocks divide, in squares of 8.
struct Setup {
  ShaderKind form{};
  Pace pace{};
  int block = 0;
  int max_side = 0;  ///< Of the sources in a sweep.
  Source& source;
  Task task;
  CacheFlush& flush;
  MeasureOptions measure;

  /// Such as "box:sum=tree", in the setup's kind of shader.
  [[nodiscard]] Choice choice(std::string_view rest) const;
  [[nodiscard]] Plan plan(const Choice& choice) const;
  /// The same blocks on another size.
  [[nodiscard]] Task task_at(Size size) const;
  /// From small to large.
  [[nodiscard]] std::vector<int> sweep_sides() const;
};

/// Variants on one source, timed in turns.
class Trials {
 public:
  explicit Trials(const Setup& setup) : Trials(setup, setup.source, setup.measure) {}
  Trials(const Setup& setup, Source& source, const MeasureOptions& options);

  void add(std::string label, Trial::Role role, const Choice& choice,
           const std::function<Comparison::CustomPlan()>& make = {});
  /// Times them all, and appends them to the experiment's. Returns what it appended.
  std::span<const Trial> measure_into(Experiment& experiment);

 private:
  Comparison comparison_;
  std::vector<std::pair<std::string, Trial::Role>> names_;
};

/// A step of cl.fused that an experiment has timed itself, by the host's clock and with a hot cache. Throws
/// ErrorCode::device if `distance` shows a bug.
[[nodiscard]] Trial host_timed_trial(std::string label, Trial::Role role, const Task& task,
                                     const Timing& time, const std::optional<reference::Distance>& distance);

void test_order(const Setup& setup, Experiment& experiment);
void test_cache(const Setup& setup, Experiment& experiment);
void test_neighbours(const Setup& setup, Experiment& experiment);
void test_parallelism(const Setup& setup, Experiment& experiment);
void test_dependency(const Setup& setup, Experiment& experiment);
void test_unroll(const Setup& setup, Experiment& experiment);
void test_bilinear(const Setup& setup, Experiment& experiment);
void test_radix(const Setup& setup, Experiment& experiment);
void test_precision(const Setup& setup, Experiment& experiment);
void test_phases(const Setup& setup, Experiment& experiment);
void test_contexts(const Setup& setup, Experiment& experiment);

}  // namespace mipfold::lab
