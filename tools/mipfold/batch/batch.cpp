#include "batch/batch.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "backends/cpu/executor.hpp"
#include "core/cube.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"
#include "core/normal_maps.hpp"
#include "core/parallel.hpp"
#include "io/file_types.hpp"
#include "io/image_names.hpp"
#include "io/light.hpp"
#include "measure/estimate.hpp"
#include "measure/verify.hpp"
#include "plan/slices.hpp"
#include "platform/signals.hpp"
#include "platform/system.hpp"
#include "report/wording.hpp"

namespace mipfold::batch {
namespace {

// For decoded pixels. It fits six photos of 12 megapixels, which keeps six cores busy.
constexpr std::size_t memory_budget = 256 << 20;

// Such as "a cube map, 64x64 to 32x32, lanczos3, edges from the neighbouring faces".
std::string describe_work(const Task& task, io::TextureShape shape) {
  std::string text = describe(task);
  if (shape.images_per_level() > 1) text.insert(0, io::describe_slices(shape) + ", ");
  if (task.is_mips()) text += " after level 0";
  if (task.rules.op != Op::mean) text += fmt::format(", op {}", name_of(task.rules.op));
  if (task.rules.coverage) text += fmt::format(", coverage {}", *task.rules.coverage);
  if (!task.rules.filter->is_box()) text += fmt::format(", {}", task.rules.filter->name);
  if (reads_across_faces(task, shape.faces)) return text + ", edges from the neighbouring faces";
  return task.rules.edges == Edges{} ? text : text + ", edge " + to_string(task.rules.edges);
}

void check_slices(const Task& task, io::TextureShape shape, const std::filesystem::path& output) {
  if (shape.images_per_level() > 1 && !io::writer_for(output)->holds_textures)
    fail(ErrorCode::bad_request, "it is {}, which {} cannot hold; write {}, or choose one image with --slice",
         io::describe_slices(shape), output.string(), io::writable_extensions(true));
  for (const Footprint& level : task.levels)
    if (shape.faces == cube_faces && level.x.target != level.y.target)
      fail(ErrorCode::bad_request, "a cube map's faces must be square, not {}", to_string(level.target()));
}

bool alpha_overflowed(const Task& task, const Image& source, std::span<const Image> results) {
  return task.rules.weighting == ResolvedRules::Weighting::alpha && !results.empty() &&
         has_non_finite(results.front().view()) && !has_non_finite(source.view());
}

bool went_negative(const Task& task, std::span<const Image> sources, std::span<const Image> results) {
  const auto is_negative = [](const Image& image) { return has_negative(image.view()); };
  return task.rules.op == Op::mean && std::ranges::any_of(results, is_negative) &&
         std::ranges::none_of(sources, is_negative) && results.front().format() == task.format;
}

}  // namespace

Batch::Batch(Settings settings, std::function<Devices&()> devices,
             std::function<void(const std::string&)> warn)
    : settings_(std::move(settings)),
      devices_(std::move(devices)),
      warn_(std::move(warn)),
      workers_(static_cast<int>(std::min<std::size_t>(settings_.inputs.size(), thread_count()))),
      pool_(memory_budget),
      costs_(workers_) {}

// Empty if `auto` finds no GPU.
std::optional<Batch::Reduced> Batch::reduce_on_device(const std::string& input, Image& image,
                                                      const Task& task, StageTimes& times) {
  Stopwatch watch;
  Devices& devices = devices_();
  times[Stage::start_up] += watch.lap();
  if (settings_.choice.strategy().is_auto() &&
      info_of(auto_choices(devices).front().strategy().api).is_host())
    return std::nullopt;
  const auto finish = [&](Stage stage) {
    if (devices.has_gl()) glFinish();
    times[stage] += watch.lap();
  };
  Source source(devices, std::move(image));
  source.try_texture();
  finish(Stage::upload);
  Reduced reduced;
  {
    Prepared prepared = prepare(source, task, settings_.choice);
    const auto& [used, job] = prepared;
    // `auto` uses only the fused strategies, which are too fast to trigger the watchdog.
    if (!settings_.choice.strategy().is_auto() &&
        devices.limits(used.strategy().api, task.format).watchdog_seconds) {
      const double seconds = estimate_seconds(source, task, used, std::numeric_limits<double>::infinity());
      if (const auto risk = slice_for_watchdog(prepared, source, task, seconds)) {
        const std::lock_guard lock(reporting_);
        warn_(fmt::format("{}: with {}, {}", input, used.name(), *risk));
      }
    }
    if (job->plan().file) check_writes_everything(*job);
    finish(Stage::start_up);
    job->run();
    finish(Stage::reduce);
    for (int level = 0; level < job->plan().results; ++level)
      reduced.levels.push_back(job->read(result_surface(level)));
    finish(Stage::read_back);
    const Api api = used.strategy().api;
    reduced.how = fmt::format("{} on {}", used.name(), devices.info(api).name);
    if (const auto transport = devices.info(api).transport)
      reduced.how += " over " + transport_text(to_string(*transport), devices.info(api).transport_method);
    if (const std::size_t count = dispatch_count(job->plan()); count > job->plan().passes.size())
      reduced.how += fmt::format(" in {} dispatches", count);
    if (!job->tiles().empty()) reduced.how.append(" ").append(job->tiles());
  }
  image = std::move(source).take_image();
  return reduced;
}

Batch::Reduced Batch::reduce(std::size_t index, Image& image, const Task& task, StageTimes& times) {
  const Strategy& strategy = settings_.choice.strategy();
  const std::size_t bytes = image.bytes().size();
  if (strategy.is_auto() ? costs_.prefers_device(bytes, settings_.inputs.size() - index)
                         : !info_of(strategy.api).is_host()) {
    std::optional<Reduced> reduced;
    pool_.on_main_thread([&] {
      const double microseconds =
          host_microseconds([&] { reduced = reduce_on_device(settings_.inputs[index], image, task, times); });
      reduced ? costs_.record_device(bytes, microseconds) : costs_.record_no_gpu();
    });
    if (reduced) return std::move(*reduced);
  }
  static const std::string processor = platform::processor_name();
  const Choice choice = strategy.is_auto() ? default_choice(Api::cpu) : settings_.choice;
  Stopwatch watch;
  std::vector<Image> levels =
      cpu::run_once(make_plan(choice, task, {.processor = Processor::cpu}), image.view());
  const double microseconds = watch.lap();
  costs_.record_host(bytes, microseconds);
  times[Stage::reduce] += microseconds;
  return {std::move(levels), fmt::format("{} on {}", choice.name(), processor)};
}

Batch::Reduced Batch::reduce_file(std::size_t index, io::ImageFile& file, StageTimes& times) {
  std::vector<std::string> hows;
  const auto reduce_one = [&](Image& image, const Task& task) {
    Reduced reduced = reduce(index, image, task, times);
    if (std::ranges::count(hows, reduced.how) == 0) hows.push_back(reduced.how);
    return std::move(reduced.levels);
  };
  const auto& [target, rules] = settings_.request;
  std::vector<Image> results =
      reduce_slices(file.images, file.shape.faces, {target, file.metadata.applied_to(rules)}, reduce_one);
  return {std::move(results), fmt::format("{}", fmt::join(hows, " and "))};
}

// If each level gets its own file, the warnings are those of level 0, which is written last.
io::Written Batch::write(const std::string& input, const io::Texture<ImageView>& texture,
                         const io::Metadata& metadata) const {
  const io::WriteOptions options{settings_.request.rules, metadata, settings_.file};
  if (!settings_.names.splits_levels(input))
    return io::write_texture(settings_.names.path(input, 0), texture, options);
  const io::TextureShape shape{1, texture.shape.layers, texture.shape.faces};
  io::Written written;
  io::CompressionError error;
  for (int level = texture.shape.levels - 1; level >= 0; --level) {
    const std::span images = texture.level(level);
    written = io::write_texture(settings_.names.path(input, level), {shape, {images.begin(), images.end()}},
                                options);
    error.add(written.error);
  }
  written.error = error;
  return written;
}

void Batch::convert(std::size_t index, Outcome& outcome) {
  const std::string& input = settings_.inputs[index];
  const Rules& rules = settings_.request.rules;
  WorkerPool::Reservation reservation(pool_);
  Stopwatch watch;
  const auto reserve = [&](std::size_t bytes) {
    outcome.times[Stage::decode] += watch.lap();
    reservation.take(bytes);
    watch.lap();
  };
  using enum io::ReadOptions::Extent;
  io::ImageFile file =
      io::open_image(input, settings_.format, rules,
                     {reserve, settings_.part.slice ? single_image : base_level, settings_.part});
  settings_.part.check(input, file.metadata.stored_shape);
  outcome.warnings = io::warnings_on(input, file.image().view(), file.warnings, rules);
  const std::filesystem::path path = settings_.names.path(input, 0);
  // Dividing by a small alpha would magnify the rounding of an integer result.
  if (!settings_.format && io::follows_files_curve(rules) &&
      io::divides_by_alpha(path, file.image().format(), {rules, file.metadata, settings_.file}))
    io::decode_to_light(file);
  outcome.times[Stage::decode] += watch.lap();

  std::optional<Task> task;
  Reduced reduced;
  try {
    const Task checked =
        io::task_for(file.image().size(), file.image().format(), file.metadata, settings_.request);
    check_slices(checked, file.shape, path);
    task = checked;
    if (!task->levels.empty()) reduced = reduce_file(index, file, outcome.times);
  } catch (const Error& error) {
    if (!task) fail(error.code(), "{}: {}", input, error.what());
    fail(error.code(), "{}: {} {}: {}", input, settings_.choice.name(),
         error.code() == ErrorCode::device ? "failed" : "is unsupported", error.what());
  }

  if (alpha_overflowed(*task, file.image(), reduced.levels))
    outcome.warnings.push_back(
        input + ": colour × alpha overflowed to infinity. If alpha is not opacity, use --alpha independent");
  if (task->rules.transfer == Transfer::srgb) {  // A copy averages nothing.
    if (const auto warning = normal_map_warning(input, file.image().view(), rules))
      outcome.warnings.push_back(*warning);
  }
  if (task->is_mips() && file.metadata.stored_shape.levels > 1)
    outcome.warnings.push_back(input +
                               " has mip levels of its own. They are not kept, but made again from level 0");

  if (!task->is_mips() && reduced.levels.size() == 1)
    outcome.numbers = few_texels_text(reduced.levels.front().view());

  watch.lap();
  io::Texture<ImageView> texture{file.shape};
  if (task->is_mips()) {
    texture.shape.levels += static_cast<int>(task->levels.size());
    if (rules.non_finite == NonFinite::zero) std::ranges::for_each(file.images, zero_non_finite);
    for (const Image& image : file.images) texture.images.push_back(image.view());
  }
  for (const Image& image : reduced.levels) texture.images.push_back(image.view());
  const io::Written written = write(input, texture, file.metadata);
  outcome.times[Stage::encode] = watch.lap();

  const bool may_overshoot = task->rules.filter->has_negative_lobes || settings_.choice.strategy().file;
  if (written.can_be_negative && may_overshoot && went_negative(*task, file.images, reduced.levels))
    outcome.warnings.push_back(
        input + " has no negative values, but the filter's result has; --negative zero replaces them with 0");
  outcome.warnings.insert(outcome.warnings.end(), written.warnings.begin(), written.warnings.end());
  outcome.output = path.string() + (settings_.names.splits_levels(input) ? " and the other levels" : "");
  outcome.work = fmt::format("{}, {}", describe_work(*task, file.shape), reduced.how);
  if (const auto compression = settings_.file.compression)
    outcome.work += fmt::format("; {} adds an RMS error of {:.2f} and a max error of {}, of 255",
                                name_of(*compression), written.error.rms(), written.error.max);
}

void Batch::run(const std::function<void(std::size_t, const Outcome&)>& report) {
  pool_.run(workers_, settings_.inputs.size(), [&](std::size_t index) {
    if (platform::is_interrupted()) return;
    Outcome outcome;
    try {
      convert(index, outcome);
    } catch (const Error& error) {
      outcome.error = error;
    } catch (const std::bad_alloc&) {
      outcome.error = {ErrorCode::out_of_memory, settings_.inputs[index] + ": out of memory"};
    } catch (const std::exception& error) {
      outcome.error = {ErrorCode::bad_file, fmt::format("{}: {}", settings_.inputs[index], error.what())};
    }
    const std::lock_guard lock(reporting_);
    report(index, outcome);
  });
}

}  // namespace mipfold::batch
