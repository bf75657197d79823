// The experiment on what OpenCL's time consists of.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "backends/cl/runtime/backend.hpp"
#include "lab/round_trip.hpp"
#include "lab/setup.hpp"
#include "plan/program_text.hpp"

namespace mipfold::lab {
namespace {

using enum Trial::Role;

class Phases {
 public:
  Phases(const Setup& setup, Experiment& experiment)
      : setup_(setup),
        experiment_(experiment),
        device_(ocl::ClBackend::of(setup.source.devices()).device()),
        samples_(setup.pace == Pace::quick ? 7 : 21),
        task_(setup.task) {}

  void set_up() {
    add("create a context", context, sample_times(3, [&] {
          Stopwatch watch;
          const cl::Context fresh(device_.entry().device);
          return watch.lap();
        }));
    const Plan plan = RoundTrip::plan_for(device_, task_);
    // Drivers keep programs on disk, so only a text that they have never seen shows the compiler.
    const std::string text = fmt::format("{}\nconstant uint unseen = {}u;\n",
                                         program_text(plan, plan.passes.front()), std::random_device()());
    for (const char* label : {"build", "build the same text again"}) {
      ocl::Device fresh(device_.entry());
      add(label, context,
          summarise(std::array{host_microseconds([&] { static_cast<void>(fresh.program(text)); })}));
    }
    add("allocate", context, sample_times(samples_, [&] {
          Stopwatch watch;
          const auto surface = ocl::Surface::allocate(device_, task_.size, task_.format, plan.storage);
          // Drivers put the allocation off until the first use.
          device_.queue().enqueueMigrateMemObjects({surface.memory}, CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
          device_.queue().finish();
          return watch.lap();
        }));
  }

  void each_run() {
    RoundTrip trip = compared_trip();
    add("upload, pageable", context,
        trip.time_copies(RoundTrip::Direction::up, RoundTrip::Memory::pageable, samples_));
    add("upload, pinned", context,
        trip.time_copies(RoundTrip::Direction::up, RoundTrip::Memory::pinned, samples_));
    add("enqueue, without clFinish", context, on_host([&] { trip.executor().run(); }));
    add("enqueue and clFinish", context, on_host([&] {
          trip.executor().run();
          device_.queue().finish();
        }));
    if (setup_.source.devices().clock(Api::cl) == Clock::device)
      add("the kernel alone", remedy, sample_times(samples_, [&] { return trip.executor().timed_run(); }))
          .clock = Clock::device;
    else
      add("the kernel alone", remedy, on_host([&] { trip.executor().run_each_pass([] {}); }));
    add("read back", context, on_host([&] { trip.read_back(); }));
    add("upload, kernel, read back", suspect, on_host([&] { trip.run(); }));
    if (setup_.source.fits_gl()) hand_over();
    add_loop(setup_.source);
  }

  void sweep() {
    for (const int side : setup_.sweep_sides()) {
      task_ = setup_.task_at({side, side});
      RoundTrip trip = compared_trip();
      add("OpenCL, from and to host memory", context, on_host([&] { trip.run(); }));
      Source source(setup_.source.devices(), crop(setup_.source.image().view(), task_.size));
      add_loop(source);
    }
  }

 private:
  Result& add(std::string label, Trial::Role role, const Timing& time) {
    experiment_.trials.push_back(host_timed_trial(std::move(label), role, task_, time, distance_));
    setup_.measure.tick();
    return experiment_.trials.back().result;
  }

  Timing on_host(const std::function<void()>& body) const {
    return sample_times(samples_, [&] {
      const double microseconds = host_microseconds(body);
      device_.queue().finish();
      return microseconds;
    });
  }

  RoundTrip compared_trip() {
    RoundTrip trip(device_, setup_.source.image().view(), task_);
    trip.run();
    distance_ = trip.distance(
        reference::answer(crop(setup_.source.image().view(), task_.size).view(), task_).front());
    return trip;
  }

  // With GL work on each side, as in a frame, because a GPU takes time to change between the two APIs.
  void hand_over() {
    Devices& devices = setup_.source.devices();
    Transport& transport = *ocl::ClBackend::of(devices).transport();
    const gl::Texture result = devices.allocate(task_.levels.front().target(), task_.format);
    const Plan plan =
        make_plan(Choice::parse("cl.fused"), task_, device_.limits(transport.storage(task_.format)));
    const auto textures = transport.link(plan, setup_.source.texture(), {&result, 1});
    const ocl::Executor executor(device_, plan, textures->surfaces());
    FrameClock clock(devices.gl());
    std::array<std::vector<double>, 4> laps;
    for (int round = 0; round < samples_; ++round) {
      clock.draw_from(setup_.source.texture().name());
      Stopwatch watch;
      textures->acquire();
      device_.queue().finish();
      laps[0].push_back(watch.lap());
      executor.run();
      device_.queue().finish();
      laps[1].push_back(watch.lap());
      textures->release();
      textures->receive();
      laps[2].push_back(watch.lap());
      clock.draw_from(result.name());
      laps[3].push_back(watch.lap());
    }
    const TransportKind kind = devices.info(Api::cl).transport.value();
    const std::array labels{"acquire", "run after acquiring", "release", "first draw after releasing"};
    for (std::size_t i = 0; i < laps.size(); ++i) {
      Result& step =
          add(fmt::format("{} ({})", labels.at(i), to_string(kind)), context, summarise(laps.at(i)));
      step.transport = kind;
      step.transport_method = transport.method();
    }
  }

  void add_loop(Source& source) {
    MeasureOptions options = setup_.measure;
    options.cache = MeasureOptions::Cache::hot;
    options.samples = samples_;
    Trials trials(setup_, source, options);
    trials.add("cpu.loop", context, Choice::parse("cpu.loop"));
    trials.measure_into(experiment_);
    experiment_.trials.back().cache = options.cache;
  }

  const Setup& setup_;
  Experiment& experiment_;
  ocl::Device& device_;
  int samples_;
  Task task_;
  std::optional<reference::Distance> distance_;
};

// `sweep` holds the device's trial and then the loop's, for each size.
std::string crossover_finding(std::span<const Trial> sweep) {
  std::size_t first = sweep.size();
  while (first > 0 && sweep[first - 2].time() < sweep[first - 1].time()) first -= 2;
  if (first == sweep.size())
    return fmt::format("With its copies, OpenCL is slower than cpu.loop even at {}.",
                       format_size(sweep.back().task.size));
  return fmt::format("With its copies, OpenCL beats cpu.loop from {} on{}.",
                     format_size(sweep[first].task.size), first == 0 ? ", the smallest size tried" : "");
}

}  // namespace

void test_phases(const Setup& setup, Experiment& experiment) {
  experiment.method =
      "Each step of cl.fused, with a hot cache and by the host's clock; only the kernel alone is by the "
      "device's. The ratio is the round trip through host memory divided by the kernel.";
  ocl::guarded([&] {
    Phases phases(setup, experiment);
    phases.set_up();
    phases.each_run();
    experiment.charts.emplace_back(bars_of("What can be timed", experiment.trials)).y.label = "time";
    experiment.conclude();
    const auto time_of = [&](const char* label) {
      return format_time(std::ranges::find(experiment.trials, label, &Trial::label)->time());
    };
    experiment.findings.push_back(
        fmt::format("A timer around the enqueue reads {} without clFinish and {} with it. The first build "
                    "takes {}, and cpu.loop {}.",
                    time_of("enqueue, without clFinish"), time_of("enqueue and clFinish"), time_of("build"),
                    time_of("cpu.loop")));
    const std::size_t first = experiment.trials.size();
    phases.sweep();
    const auto sweep = std::span(experiment.trials).subspan(first);
    experiment.charts.push_back(lines_of("Where the device starts to win", sweep));
    experiment.charts.back().y.label = "time";
    experiment.findings.push_back(crossover_finding(sweep));
  });
}

}  // namespace mipfold::lab
