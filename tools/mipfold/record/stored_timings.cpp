// Reads times from the JSON files of an earlier run.

#include "io/utf8.hpp"
#include "lab/why.hpp"
#include "record/setup_timings.hpp"
#include "viewer/caption.hpp"
#include "viewer/command_line.hpp"

namespace mipfold::recorder {
namespace {

using viewer::short_name;

Result result_from(const StoredResults::Entry& entry, const Choice& choice, const Task& task) {
  Result result{choice,
                choice.strategy().is_auto() && entry.status == "ok" ? Choice::parse(entry.used) : choice};
  for (const Result::Status status : {Result::Status::ok, Result::Status::failed})
    if (to_string(status) == entry.status) result.status = status;
  result.reason = entry.reason;
  if (!entry.transport.empty()) result.transport = value_named<TransportKind>("transport", entry.transport);
  // The file says only whether the error is within the tolerance.
  if (choice.strategy().accuracy != Strategy::Accuracy::other_filter)
    result.distance = {entry.error, entry.is_exact ? 1 : 2 + entry.error};
  result.passes = entry.passes;
  result.clock = entry.clock;
  result.device_us = entry.device_us;
  result.frame_us = entry.frame_us;
  result.floor_us = entry.floor_us;
  result.pass_us = entry.pass_us;
  result.is_off_gl_device = entry.is_off_gl_device;
  result.rules = task.rules;
  result.rms_error = entry.rms_error;
  result.scores = entry.scores;
  result.transport_method = entry.transport_method;
  result.frame_rate = entry.frame_rate;
  return result;
}

class StoredTimingsReader {
 public:
  StoredTimingsReader(SetupTimings& times, std::span<const StoredFile> files, TaskMaker tasks)
      : times_(times),
        files_(files),
        tasks_(std::move(tasks)),
        task_(tasks_({})),
        request_(request_text(task_, times.view.setup.cache)) {}

  Commands load() {
    const View& view = times_.view;
    times_.run = {view.image_name(), task_, view.setup.cache, {}};
    for (const Choice& choice : times_.choices()) {
      // A time hardly depends on what an image shows, so another of its size and format will do.
      if (load_result(choice, view.image_name()) || load_result(choice, std::nullopt)) continue;
      if (std::ranges::count(view.slots, choice) == 0) continue;
      View wanted = view;
      wanted.slots = times_.choices();
      missing_.push_back(viewer::command_words("bench", wanted));
      if (times_.needs_scores) missing_.back().emplace_back("--scores");
      break;
    }
    if (times_.needs_experiments) load_experiments();
    times_.source = listing(names_);
    if (!other_image_.empty()) times_.source += ", on " + short_name(other_image_);
    if (const std::size_t all = times_.choices().size(); times_.run->results.size() < all)
      times_.source += fmt::format(", for {} of {} strategies", times_.run->results.size(), all);
    return missing_;
  }

 private:
  void note_origin(const StoredFile& file, const StoredResults::Entry& entry, Api api) {
    if (const std::string name = short_name(file.name); std::ranges::count(names_, name) == 0)
      names_.push_back(name);
    if (short_name(entry.image) != short_name(io::as_utf8(times_.view.image_name())))
      other_image_ = entry.image;
    const auto device = file.content.devices.find(api);
    if (device == file.content.devices.end())
      fail(ErrorCode::bad_file, "{} does not name its {} device", file.name, to_string(api));
    if (const std::string known = times_.devices.insert(*device).first->second.name;
        known != device->second.name)
      fail(ErrorCode::bad_file, "{} is from {}, and this scene's other times are from {}", file.name,
           device->second.name, known);
  }

  bool load_result(const Choice& choice, const std::optional<std::string>& image) {
    // Vulkan has no late results, and takes the first transport that works in place of gl-sharing.
    const bool is_vulkan = choice.strategy().api == Api::vk;
    const int late = is_vulkan ? 0 : times_.view.setup.late;
    auto transport = times_.view.setup.transport;
    if (is_vulkan && transport == TransportKind::gl_sharing) transport.reset();
    const Task task = tasks_(choice.own_rules());
    const std::string request = request_text(task, times_.view.setup.cache);
    const bool needs_scores = times_.needs_scores && std::ranges::count(times_.view.slots, choice) != 0;
    for (const StoredFile& file : files_) {
      for (const StoredResults::Entry& entry : file.content.entries) {
        if (needs_scores && entry.status == "ok" && !entry.was_scored) continue;
        if (entry.frame_rate && entry.frame_rate->late != late) continue;
        if (entry.request != request || short_name(entry.name) != short_name(io::as_utf8(choice.name())) ||
            (image && short_name(entry.image) != short_name(io::as_utf8(*image))) ||
            (transport && !entry.transport.empty() && entry.transport != to_string(*transport)))
          continue;
        const Result& result = times_.run->results.emplace_back(result_from(entry, choice, task));
        if (result.status == Result::Status::ok) note_origin(file, entry, result.api());
        return true;
      }
    }
    return false;
  }

  void load_experiments() {
    for (const StoredFile& file : files_) {
      const StoredResults& content = file.content;
      if (content.experiments.empty() || content.entries.empty() ||
          content.entries.front().request != request_)
        continue;
      for (const auto& stored : content.experiments)
        if (auto experiment = lab::restore(stored)) times_.experiments.push_back(std::move(*experiment));
      return note_origin(file, content.entries.front(),
                         content.devices.empty() ? Api::gl : content.devices.begin()->first);
    }
    View wanted = times_.view;
    wanted.slots.clear();
    wanted.setup.late = 0;  // `why` has no such flag.
    missing_.push_back(viewer::command_words("why", wanted));
  }

  SetupTimings& times_;
  std::span<const StoredFile> files_;
  TaskMaker tasks_;
  Task task_;
  std::string request_;
  std::vector<std::string> names_;
  std::string other_image_;
  Commands missing_;
};

}  // namespace

Commands SetupTimings::load(std::span<const StoredFile> files) {
  const io::ImageFile file = open();
  return StoredTimingsReader(*this, files, view.setup.tasks_for(file.image(), file.metadata)).load();
}

}  // namespace mipfold::recorder
