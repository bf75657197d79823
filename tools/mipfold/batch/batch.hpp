#pragma once

#include "batch/output_names.hpp"
#include "batch/worker_pool.hpp"
#include "io/write_image.hpp"
#include "plan/auto.hpp"
#include "runtime/job.hpp"

namespace mipfold::batch {

enum class Stage { decode, start_up, upload, reduce, read_back, encode };
constexpr std::array<std::string_view, 6> names_in(Stage /*kind*/) {
  return {"decode", "start-up", "upload", "reduce", "read back", "encode"};
}

struct StageTimes {
  std::array<double, names_in(Stage{}).size()> microseconds{};

  double& operator[](Stage stage) { return microseconds.at(static_cast<std::size_t>(stage)); }
};

/// The result for one input.
struct Outcome {
  std::string output{};  ///< Names the files.
  std::string work{};    ///< Names the request, the strategy and the device.
  std::vector<std::string> warnings{};
  std::optional<Error> error{};
  StageTimes times{};
  std::string numbers{};  ///< The texels of a result that has only a few.
};

struct Settings {
  std::vector<std::string> inputs;
  OutputNames names;
  Request request;
  std::optional<Format> format;
  Choice choice;
  io::FilePart part{};
  io::FileSettings file{};
};

/// Reduces files. The decoding, reducing and encoding of different files overlap.
class Batch {
 public:
  /// Both callbacks run on this thread: `devices` only when a device is needed, and `warn` for warnings that
  /// must appear before the work starts.
  Batch(Settings settings, std::function<Devices&()> devices, std::function<void(const std::string&)> warn);

  [[nodiscard]] int workers() const { return workers_; }
  /// Calls `report` as each input finishes, never concurrently. After Ctrl-C it starts no new input.
  void run(const std::function<void(std::size_t input, const Outcome&)>& report);

 private:
  struct Reduced {
    std::vector<Image> levels{};
    std::string how = "a copy";
  };

  void convert(std::size_t index, Outcome& outcome);
  /// The results are ordered by level, and then by slice.
  Reduced reduce_file(std::size_t index, io::ImageFile& file, StageTimes& times);
  io::Written write(const std::string& input, const io::Texture<ImageView>& texture,
                    const io::Metadata& metadata) const;
  Reduced reduce(std::size_t index, Image& image, const Task& task, StageTimes& times);
  std::optional<Reduced> reduce_on_device(const std::string& input, Image& image, const Task& task,
                                          StageTimes& times);

  Settings settings_;
  std::function<Devices&()> devices_;
  std::function<void(const std::string&)> warn_;
  std::mutex reporting_;
  int workers_;
  WorkerPool pool_;
  BatchCosts costs_;
};

}  // namespace mipfold::batch
