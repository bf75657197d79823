#include "backends/vk/runtime/timer.hpp"

#include <span>

namespace mipfold::vk {

Timer::Timer(const Queue& queue, std::uint32_t laps)
    : device_(queue.device()), bits_(queue.timestamp_bits()), marks_(laps + 1) {
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = marks_};
  pool_ =
      device_.create(device_.vk().CreateQueryPool, device_.vk().DestroyQueryPool, info, "creating a timer");
}

void Timer::record_reset(VkCommandBuffer commands) const {
  device_.vk().CmdResetQueryPool(commands, pool_.get(), 0, marks_);
}

void Timer::record_mark(VkCommandBuffer commands) {
  if (bits_ != 0)
    device_.vk().CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_.get(), next_++);
}

std::vector<double> Timer::read() const {
  std::vector<double> times(marks_ - 1);
  if (bits_ == 0) return times;
  std::vector<std::uint64_t> ticks(marks_);
  check(device_.vk().GetQueryPoolResults(device_.handle(), pool_.get(), 0, marks_,
                                         std::span(ticks).size_bytes(), ticks.data(), sizeof(std::uint64_t),
                                         VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "reading a timer");
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - bits_);
  const double tick_us = device_.entry().properties.limits.timestampPeriod / 1000.0;
  for (std::size_t lap = 0; lap < times.size(); ++lap)
    times[lap] = static_cast<double>((ticks[lap + 1] - ticks[lap]) & mask) * tick_us;
  return times;
}

}  // namespace mipfold::vk
