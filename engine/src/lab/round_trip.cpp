#include "lab/round_trip.hpp"

#include "core/stopwatch.hpp"
#include "plan/strategies.hpp"

namespace mipfold::lab {

Plan RoundTrip::plan_for(const ocl::Device& device, const Task& task) {
  return make_plan(Choice::parse("cl.fused"), task, device.limits(device.best_storage(task.format)));
}

RoundTrip::RoundTrip(ocl::Device& device, ImageView source, const Task& task)
    : device_(device),
      plan_(plan_for(device, task)),
      source_(source.format == device_format(source.format)
                  ? crop(source, task.size)
                  : convert(crop(source, task.size).view(), device_format(source.format),
                            Conversion::keep_numbers)),
      result_(task.levels.front().target(), source_.format()),
      surfaces_{ocl::Surface::allocate(device, source_.size(), task.format, plan_.storage),
                ocl::Surface::allocate(device, result_.size(), task.format, plan_.storage)},
      executor_(device, plan_, surfaces_) {}

void RoundTrip::run() {
  upload();
  executor_.run();
  read_back();
}

reference::Distance RoundTrip::distance(const reference::Level& answer) const {
  return reference::compare(convert(result_.view(), plan_.format, Conversion::keep_numbers).view(), answer);
}

Timing RoundTrip::time_copies(Direction direction, Memory memory, int samples) {
  std::optional<ocl::PinnedMemory> pinned;
  std::byte* pixels =
      memory == Memory::pinned ? pinned.emplace(device_, source_.bytes()).data() : source_.bytes().data();
  upload();
  return sample_times(samples, [&] {
    return host_microseconds([&] {
      if (direction == Direction::up)
        surfaces_.front().write(device_, pixels);
      else
        surfaces_.front().read(device_, pixels);
      device_.queue().finish();
    });
  });
}

}  // namespace mipfold::lab
