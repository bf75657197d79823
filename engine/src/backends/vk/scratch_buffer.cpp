#include "backends/vk/scratch_buffer.hpp"

#include <algorithm>
#include <span>

namespace mipfold::vk {
namespace {

std::span<const std::byte> table_bytes(const Pass& pass) {
  const auto* launch = std::get_if<Launch>(&pass.work);
  return launch != nullptr ? std::as_bytes(std::span(launch->table)) : std::span<const std::byte>();
}

}  // namespace

ScratchBuffer::ScratchBuffer(const Device& device, const Plan& plan) : device_(device), plan_(plan) {
  constexpr std::size_t alignment = 256;  // The most that a device may ask for.
  std::size_t end = 0;
  const auto add = [&](std::size_t wanted) {
    const Range range{end, std::max(wanted, sum_bytes)};  // A range cannot be empty.
    end += ceil_div<std::size_t>(range.bytes, alignment) * alignment;
    return range;
  };
  for (const Pass& pass : plan.passes) tables_.push_back(add(table_bytes(pass).size()));
  counters_ = add(plan.counter_count * sizeof(std::uint32_t));
  for (const std::size_t texels : plan.sum_buffers) sums_.push_back(add(texels * sum_bytes));
  buffer_.emplace(device, end, Buffer::Place::device);
}

std::array<VkDescriptorBufferInfo, storage_buffers> ScratchBuffer::ranges_of(std::size_t pass) const {
  // Every binding must be valid. Those that the pass does not use get its table, which no other pass shares.
  const Range table = tables_[pass];
  const auto sums = [&](std::optional<SumBufferId> id) { return described(id ? sums_[*id] : table); };
  return {described(table), sums(plan_.passes[pass].sums_in), sums(plan_.passes[pass].sums_out),
          described(plan_.counter_count != 0 ? counters_ : table)};
}

bool ScratchBuffer::record_tables(VkCommandBuffer commands) const {
  constexpr std::size_t max_update_bytes = 65536;
  bool has_tables = false;
  for (std::size_t pass = 0; pass < tables_.size(); ++pass) {
    const std::span<const std::byte> table = table_bytes(plan_.passes[pass]);
    for (std::size_t done = 0; done < table.size(); done += max_update_bytes)
      device_.vk().CmdUpdateBuffer(commands, buffer_->handle(), tables_[pass].offset + done,
                                   std::min(max_update_bytes, table.size() - done), &table[done]);
    has_tables = has_tables || !table.empty();
  }
  return has_tables;
}

void ScratchBuffer::record_fill(VkCommandBuffer commands, std::byte value) const {
  device_.vk().CmdFillBuffer(commands, buffer_->handle(), counters_.offset, VK_WHOLE_SIZE,
                             std::to_integer<std::uint32_t>(value) * 0x01010101U);
}

}  // namespace mipfold::vk
