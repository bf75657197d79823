// The experiment on what a hand-over's cost consists of.
#include <fmt/format.h>

#include "backends/cl/runtime/backend.hpp"
#include "lab/round_trip.hpp"
#include "lab/setup.hpp"

namespace mipfold::lab {
namespace {

// The three do the same work: one kernel and one draw, each with its wait.
struct FrameSamples {
  std::vector<double> apart;
  std::vector<double> in_turn;
  std::vector<double> handed_over;
};

FrameSamples sample_frames(const Setup& setup, const ocl::Executor& unrelated, Job& sharing) {
  FrameClock clock(setup.source.devices().gl());
  const GLuint source = setup.source.texture().name();
  const auto draw = [&] { return host_microseconds([&] { clock.draw_from(source); }); };
  const auto kernel = [&] {
    return host_microseconds([&] {
      unrelated.run();
      setup.source.devices().backend(Api::cl).finish();
    });
  };
  setup.flush.wake(Api::gl);
  FrameSamples samples;
  for (std::size_t round = 0; round < setup.measure.samples; ++round) {
    samples.handed_over.push_back(clock.microseconds(sharing, source));
    const double kernel_after_draw = kernel();
    const double kernel_after_kernel = kernel();
    samples.in_turn.push_back(kernel_after_draw + draw());
    samples.apart.push_back(kernel_after_kernel + draw());
    setup.measure.tick();
  }
  return samples;
}

std::string share_finding(const Trial& apart, const Trial& in_turn, const Trial& handed_over) {
  const Timing base = apart.result.device_us.value_or(Timing{});
  if (compare_times(handed_over.result.device_us.value_or(Timing{}), base) != Verdict::slower)
    return "The hand-over adds no time that can be measured.";
  const double hand_over_us = handed_over.time() - apart.time();
  const std::string lead = fmt::format("A hand-over by {} adds {} to the kernel and the draw.",
                                       handed_over.result.transport_text(), format_time(hand_over_us));
  if (compare_times(in_turn.result.device_us.value_or(Timing{}), base) != Verdict::slower)
    return lead + " Taking turns adds no time that can be measured, so the cost is the transport's own.";
  const double turns_us = in_turn.time() - apart.time();
  return fmt::format(
      "{} Taking turns adds {} though nothing is shared, so most of the cost is {}.", lead,
      format_time(turns_us),
      turns_us > hand_over_us / 2 ? "the change of context, and not the sharing" : "the transport's own");
}

}  // namespace

void test_contexts(const Setup& setup, Experiment& experiment) {
  experiment.method =
      "cl.fused and a one-pixel OpenGL draw, each waited for and timed by the host's clock. They share "
      "nothing, "
      "and either follow work of their own API or take turns. The third frame hands the textures over.";
  Devices& devices = setup.source.devices();
  const DeviceInfo& info = devices.info(Api::cl);
  const auto sharing = prepare(setup.source, setup.task, Choice::parse("cl.fused")).job;
  if (sharing->texture(0) == 0) fail(ErrorCode::unavailable, "OpenGL does not hold the image");
  const auto answer = reference::answer(setup.source.image().view(), setup.task);

  ocl::guarded([&] {
    RoundTrip unrelated(ocl::ClBackend::of(devices).device(), setup.source.image().view(), setup.task);
    unrelated.run();
    const FrameSamples samples = sample_frames(setup, unrelated.executor(), *sharing);
    const auto add = [&](std::string label, Trial::Role role, std::span<const double> times,
                         const reference::Distance& distance) {
      experiment.trials.push_back(
          host_timed_trial(std::move(label), role, setup.task, summarise(times), distance));
    };
    const reference::Distance distance = unrelated.distance(answer.front());
    add("each API after itself", Trial::Role::remedy, samples.apart, distance);
    add("OpenGL, then an unrelated kernel", Trial::Role::suspect, samples.in_turn, distance);
    add("with the hand-over", Trial::Role::context, samples.handed_over,
        reference::compare(sharing->read(result_surface(0)).view(), answer.front()));
  });
  Result& handed_over = experiment.trials.back().result;
  handed_over.transport = info.transport;
  handed_over.transport_method = info.transport_method;

  experiment.conclude();
  experiment.findings.push_back(
      share_finding(experiment.trials[0], experiment.trials[1], experiment.trials[2]));
  experiment.charts.emplace_back(bars_of("One kernel and one draw", experiment.trials)).y.label = "time";
}

}  // namespace mipfold::lab
