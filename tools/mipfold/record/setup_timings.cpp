#include "record/setup_timings.hpp"

#include <algorithm>

#include "lab/why.hpp"
#include "measure/scores.hpp"

namespace mipfold::recorder {
// Compares names, because every load of a user's file makes a new strategy.
void add_new(std::vector<Choice>& choices, const Choice& choice) {
  if (std::ranges::count(choices, choice.name(), &Choice::name) == 0) choices.push_back(choice);
}

std::vector<Choice> SetupTimings::choices() const {
  std::vector<Choice> all = view.slots;
  for (const Strategy& strategy : strategies())
    if (needs_ranking && !strategy.is_auto()) add_new(all, Choice(strategy));
  return all;
}

io::ImageFile SetupTimings::open() const { return view.setup.open(view.image_name()); }

void SetupTimings::measure(Devices& all_devices, MeasureOptions options,
                           const std::function<void(double)>& progress) {
  all_devices.change_opencl(view.setup.transport, view.setup.cl_device);
  for (const Choice& choice : choices()) all_devices.try_open(choice.strategy().api);
  CacheFlush flush(all_devices);
  io::ImageFile file = open();
  const TaskMaker tasks = view.setup.tasks_for(file.image(), file.metadata);
  const Task work = tasks({});
  Source image(all_devices, std::move(file.image()), file.take_mips());
  options.cache = view.setup.cache;
  options.late = view.setup.late;
  {
    Comparison comparison(image, tasks, flush, options);
    for (const Choice& choice : choices()) comparison.add(choice);
    comparison.measure();
    comparison.measure_passes();
    comparison.measure_frame_rates();
    run = {view.image_name(), work, options.cache, comparison.results()};
  }
  // The shown strategies come first among the results.
  const auto shown = std::span(run->results).first(view.slots.size());
  const auto differs = [&](const Result& result) { return comparison_needs_scores(shown.front(), result); };
  if (needs_scores || std::ranges::any_of(shown, differs))
    for (Result& result : shown) add_scores(all_devices, result, work, options.tick);
  devices = devices_of(all_devices, {&*run, 1});
  if (!needs_experiments) return;
  const bool is_gpu = all_devices.info(Api::gl).processor == Processor::gpu;
  lab::WhyOptions why{.pace = is_gpu ? lab::Pace::thorough : lab::Pace::quick};
  why.progress = [&](std::string_view /*stage*/, int done, int stages) {
    progress((done + 1.0) / (stages + 1));
    options.tick();
  };
  experiments = lab::why(view.image_name(), image, work, flush, why).experiments;
}

const Result& SetupTimings::result_of(const Choice& choice) const {
  return *std::ranges::find(run.value().results, choice.name(),
                            [](const Result& result) { return result.asked.name(); });
}

}  // namespace mipfold::recorder
