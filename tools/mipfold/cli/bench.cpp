#include <algorithm>

#include "cli/inputs.hpp"
#include "core/fail.hpp"
#include "io/files.hpp"
#include "io/image_names.hpp"
#include "measure/scores.hpp"

namespace mipfold::cli {
namespace {

class Bench {
 public:
  Bench(const Options& options, std::vector<Choice> choices)
      : options_(options),
        choices_(std::move(choices)),
        devices_(context_opener(options.devices), tuned(options.devices)),
        flush_(devices_) {
    start_devices(devices_, choices_);
  }

  // A pattern is generated at each size, and a file is cropped or repeated.
  void measure_image(const std::string& name) {
    if (options_.sweep.sizes.empty()) return measure_targets(name, [&] { return load(name, options_); });
    std::optional<io::ImageFile> whole;
    for (const Size size : options_.sweep.sizes) {
      const std::string sized = io::is_pattern(name) ? io::pattern_at(name, size) : name;
      measure_targets(sized, [&] {
        io::check_size(name, size.width, size.height, ErrorCode::bad_request);
        if (io::is_pattern(name)) return load(sized, options_);
        if (!whole) whole = load(name, options_);
        return io::ImageFile{crop(whole->image().view(), size), whole->metadata};
      });
    }
  }

  Exit finish() {
    if (runs_.empty()) return status_;
    const DeviceList used = devices_of(devices_, runs_);
    print(devices_text(used));
    if (!options_.json.empty()) io::write_file(options_.json, json_text(runs_, used));
    if (!options_.csv.empty()) io::write_file(options_.csv, csv_text(runs_, used));
    if (!options_.html.empty()) io::write_file(options_.html, html_text(runs_, used, options_.command));
    return status_;
  }

 private:
  void measure_targets(const std::string& name, const std::function<io::ImageFile()>& open) {
    try {
      io::ImageFile file = open();
      Options each = options_;
      std::vector<Task> tasks;
      if (options_.sweep.factors.empty()) tasks.push_back(task_for(name, file, each));
      for (const int factor : options_.sweep.factors) {
        each.target = By{factor};
        tasks.push_back(task_for(name, file, each));
      }
      Source source(devices_, std::move(file.image()), file.take_mips());
      for (const Task& task : tasks) measure(name, source, task, file.metadata);
    } catch (const Error& error) {
      status_ = std::max(status_, report(error));
    }
  }

  void measure(const std::string& name, Source& source, const Task& task, const io::Metadata& tags) {
    const auto task_with = [&](const OwnRules& own) {
      return io::task_for(task.size, task.format, tags, {task.target, own.over(options_.rules)});
    };
    Comparison comparison(source, task_with, flush_, options_.measure);
    tell(fmt::format("Verifying and timing {}, {}...", name, describe(task)));
    for (const Choice& choice : choices_) comparison.add(choice);
    if (options_.strategies.empty() && task.is_mips() && !source.file_mips().empty())
      comparison.add(Choice(file_mips()));
    comparison.measure();
    comparison.measure_passes();
    comparison.measure_frame_rates();
    Run& run = runs_.emplace_back(Run{name, task, options_.measure.cache, comparison.results(),
                                      options_.html.empty() ? std::vector<Crop>{} : crops_of(comparison)});
    if (options_.wants_scores) {
      tell("Measuring sharpness, aliasing and ringing...");
      for (Result& result : run.results) add_scores(devices_, result, task, options_.measure.tick);
    }
    print(table_text(run, devices_of(devices_, runs_), options_.detail) + "\n");
    if (std::ranges::any_of(run.results, &Result::has_failed)) status_ = std::max(status_, Exit::failed);
  }

  const Options& options_;
  std::vector<Choice> choices_;
  Devices devices_;
  CacheFlush flush_;
  std::vector<Run> runs_;
  Exit status_ = Exit::done;
};

}  // namespace

Exit bench(const Options& options) {
  if (options.target && !options.sweep.factors.empty())
    fail(ErrorCode::bad_request, "give either a target or --sweep by, not both");
  const auto images =
      io::expand_folders(options.images.empty() ? std::vector<std::string>{default_noise} : options.images);
  check_reports(options, images);
  Bench bench(options, options.sweep.expand(options.strategies));
  for (const std::string& name : images) bench.measure_image(name);
  return bench.finish();
}

}  // namespace mipfold::cli
