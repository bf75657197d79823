#include "lab/why.hpp"

#include <algorithm>
#include <bit>

#include "core/fail.hpp"
#include "lab/setup.hpp"

namespace mipfold::lab {
namespace {

struct Topic {
  std::string_view name;
  std::string_view claim;
  std::string_view cause;
  void (*test)(const Setup&, Experiment&);
};

constexpr std::array topics{
    Topic{"order", "Textures are stored in tiles, so reading by rows is slow", "reading by rows", test_order},
    Topic{"cache", "Big blocks push each other out of the texture cache", "cache misses", test_cache},
    Topic{"neighbours", "Threads that run together read far-apart texels",
          "neighbouring threads reading far apart", test_neighbours},
    Topic{"dependency", "Each add waits for the one before", "adds that wait for each other",
          test_dependency},
    Topic{"parallelism", "One thread per target texel is too few", "having too few threads",
          test_parallelism},
    Topic{"unroll", "The loop itself costs time", "its rolled loop", test_unroll},
    Topic{"bilinear", "The texture unit averages four texels for free", "", test_bilinear},
    Topic{"radix", "The block size of each pass changes the time", "", test_radix},
    Topic{"precision", "Each pass of a chain rounds again", "", test_precision},
    Topic{"phases", "OpenCL looks slow or fast, depending on what is timed", "", test_phases},
    Topic{"contexts", "Changing between OpenGL and OpenCL costs time, even if they share nothing", "",
          test_contexts}};

Choice in_form(ShaderKind form, std::string_view rest) {
  return Choice::parse(fmt::format("{}.{}", name_of(form), rest));
}

// The power of two that is nearest below the task's ratio, and leaves at least 8×8 threads.
int block_for(const Task& task) {
  const Footprint& level = task.levels.front();
  const int ratio = task.is_mips() ? 32 : std::min(level.x.step / level.x.unit, level.y.step / level.y.unit);
  const int block = std::min({ratio, 64, task.size.width / 8, task.size.height / 8});
  if (block < 2)
    fail(ErrorCode::bad_request,
         "the experiments need at least 16x16 texels and blocks of 2x2, and this is {}", describe(task));
  return static_cast<int>(std::bit_floor(static_cast<unsigned>(block)));
}

Run ask(const std::string& image, Source& source, const Task& task, CacheFlush& flush, ShaderKind form,
        const MeasureOptions& options) {
  Comparison comparison(source, task, flush, options);
  for (const Choice& choice : {in_form(form, "chain"), in_form(form, "box"), Choice::parse("compute.fused"),
                               Choice::parse("cl.fused"), Choice::parse("cpu.simd")})
    comparison.add(choice);
  comparison.measure();
  comparison.measure_passes();
  return {image, task, options.cache, comparison.results(), crops_of(comparison)};
}

}  // namespace

Choice Setup::choice(std::string_view rest) const { return in_form(form, rest); }

Plan Setup::plan(const Choice& choice) const {
  return make_plan(choice, task, source.devices().limits(choice.strategy().api, task.format));
}

Task Setup::task_at(Size size) const {
  return {size, task.format, By{block}, task.rules, footprints(size, By{block})};
}

std::vector<int> Setup::sweep_sides() const {
  std::vector<int> sides;
  for (int side = 64; side <= max_side; side *= pace == Pace::quick ? 4 : 2) sides.push_back(side);
  return sides;
}

Trials::Trials(const Setup& setup, Source& source, const MeasureOptions& options)
    : comparison_(source, setup.task_at(source.image().size()), setup.flush, options) {}

void Trials::add(std::string label, Trial::Role role, const Choice& choice,
                 const std::function<Comparison::CustomPlan()>& make) {
  make ? comparison_.add(choice, make) : comparison_.add(choice);
  names_.emplace_back(std::move(label), role);
}

std::span<const Trial> Trials::measure_into(Experiment& experiment) {
  comparison_.measure();
  const std::vector<Result> results = comparison_.results();
  for (std::size_t i = 0; i < results.size(); ++i)
    experiment.trials.push_back({names_[i].first, names_[i].second, comparison_.task(), results[i]});
  return std::span(experiment.trials).last(results.size());
}

Trial host_timed_trial(std::string label, Trial::Role role, const Task& task, const Timing& time,
                       const std::optional<reference::Distance>& distance) {
  if (distance && distance->steps > 1)
    fail(ErrorCode::device, "cl.fused is {:.3g} steps from what the CPU makes", distance->steps);
  const Choice choice = Choice::parse("cl.fused");
  return {std::move(label), role, task,
          Result{.asked = choice,
                 .used = choice,
                 .status = Result::Status::ok,
                 .distance = distance,
                 .clock = Clock::host,
                 .device_us = time,
                 .rules = task.rules},
          MeasureOptions::Cache::hot};
}

std::optional<Experiment> restore(const StoredResults::Experiment& stored) {
  const auto* topic = std::ranges::find(topics, stored.name, &Topic::name);
  if (topic == topics.end()) return std::nullopt;
  Experiment experiment{topic->name, topic->claim, topic->cause};
  for (const Finding verdict : {Finding::matters, Finding::no_effect, Finding::unclear})
    if (to_string(verdict) == stored.verdict) experiment.verdict = verdict;
  if (stored.ratio) experiment.effect = {*stored.ratio};
  return experiment;
}

Study why(const std::string& image, Source& source, const Task& task, CacheFlush& flush,
          const WhyOptions& options) {
  check_has_levels(task);
  const int block = block_for(task);
  Devices& devices = source.devices();
  const ShaderKind form = options.form.value_or(devices.has_gl() ? ShaderKind::fragment : ShaderKind::opencl);
  const bool is_gpu = devices.info(api_of(form)).processor == Processor::gpu;
  const bool is_quick = options.pace == Pace::quick;

  std::string_view stage = "the strategies";
  int done = 0;
  MeasureOptions measure{.samples = is_quick ? 15U : 51U,
                         .share_seconds = is_quick ? 0.12 : 0.6,
                         .tick = [&] { options.progress(stage, done, topics.size() + 1); }};
  Study study{form, ask(image, source, task, flush, form, measure)};

  const int largest = is_gpu ? 4096 : is_quick ? 1024 : 2048;
  const auto usable = [&](int side) { return std::min(side, largest) / (8 * block) * (8 * block); };
  Source corner(devices, crop(source.image().view(), {usable(task.size.width), usable(task.size.height)}));
  measure.extent = MeasureOptions::Extent::device_time;
  Setup setup{form, options.pace, block, largest, corner, task, flush, measure};
  setup.task.rules.coverage.reset();
  setup.task = setup.task_at(corner.image().size());
  study.setting = fmt::format(
      "The experiments ran as {} on {} texels of the image, in blocks of {}, the largest power of two that "
      "suits its size and target. A ratio is the time with the suspected cause divided by the time without "
      "it. For precision, it is a ratio of errors.",
      std::array{"fragment shaders", "compute shaders", "OpenCL kernels", "Vulkan shaders"}.at(
          static_cast<std::size_t>(form)),
      format_size(setup.task.size), format_size({block, block}));

  for (const Topic& topic : topics) {
    stage = topic.name;
    ++done;
    Experiment& experiment = study.experiments.emplace_back(Experiment{topic.name, topic.claim, topic.cause});
    try {
      measure.tick();
      topic.test(setup, experiment);
    } catch (const Error& error) {
      experiment.findings.push_back(fmt::format("It could not run: {}.", error.what()));
    }
    for (const Trial& trial : experiment.trials)
      if (trial.result.has_failed())
        experiment.findings.push_back(
            fmt::format("{} failed, and is left out: {}.", trial.label, trial.result.reason));
  }
  study.devices = devices_of(devices, {&study.question, 1});
  return study;
}

}  // namespace mipfold::lab
