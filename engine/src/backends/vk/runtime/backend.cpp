#include "backends/vk/runtime/backend.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "backends/vk/barriers.hpp"
#include "backends/vk/executor.hpp"
#include "backends/vk/formats.hpp"
#include "core/names.hpp"
#include "core/patterns.hpp"
#include "plan/basic.hpp"
#include "plan/probes.hpp"
#include "runtime/job.hpp"

namespace mipfold::vk {
namespace {

// Unlike OpenCL, Vulkan must give a GPU the same UUID as GL does.
bool is_gl_device(const DeviceEntry& entry, const Hardware& gl) {
  const HardwareMatch match = match_hardware(entry.hardware, gl);
  return match == HardwareMatch::same || (match == HardwareMatch::same_vendor && !gl.uuid);
}

// In the order in which to try them.
std::vector<DeviceEntry> candidates(const Instance& instance, Devices& devices) {
  const std::string& wanted = devices.options().vk_device;
  const std::vector<DeviceEntry> all = instance.devices();
  std::vector<DeviceEntry> entries;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (wanted.empty() || names_device(wanted, i, all[i].name())) entries.push_back(all[i]);
    names.push_back(fmt::format("{}: {}", i, all[i].name()));
  }
  if (entries.empty())
    fail(ErrorCode::unavailable, "no Vulkan device matches '{}'; there is {}", wanted,
         fmt::join(names, ", "));
  // If GL is a software renderer, the order stays, so that GPUs come first.
  if (devices.has_gl() && devices.gl().hardware().processor == Processor::gpu)
    std::stable_partition(entries.begin(), entries.end(), [&](const DeviceEntry& entry) {
      return is_gl_device(entry, devices.gl().hardware());
    });
  return entries;
}

// Extension lists and error codes do not show reliably whether drivers share, so this sends real pixels. The
// second pattern shows that later changes arrive too.
void check_pixels_arrive(Backend& backend, Devices& devices) {
  constexpr Size size{37, 21};
  Source source(devices, Image(size, rgba8));
  const auto copy = backend.make_job(
      source, plan_box(ShaderKind::vulkan, make_task(size, rgba8, {By{1}}), {}, backend.limits(rgba8)));
  for (const char* pattern : {"noise", "gradient"}) {
    const Image sent = make_pattern(pattern, size);
    source.edit([&](Image& image) { std::ranges::copy(sent.bytes(), image.bytes().begin()); });
    copy->follow_source();
    copy->run();
    if (copy->read(result_surface(0)) != source.image())
      fail(ErrorCode::unavailable, "the drivers accepted every call, but the pixels did not arrive");
  }
}

std::optional<int> probed_loop_limit(Backend& backend, Devices& devices) {
  Source source(devices, Image({1, 1}, rgba8));
  const auto probe = backend.make_job(source, loop_probe(ShaderKind::vulkan, probed_iterations));
  probe->run();
  return loop_limit_from(probe->read_counters());
}

}  // namespace

struct VkBackend::Flush {
  explicit Flush(Queue& queue)
      : plan(flush_plan(ShaderKind::vulkan, queue.device().limits())),
        unused(queue, std::nullopt, {1, 1}, rgba8, storage_format(rgba8)),
        executor(queue.pipelines(), plan),
        binding(executor.bind(std::array{unused.texture().region()})),
        commands(queue.record([&](VkCommandBuffer into) { executor.record(into, binding); })) {
    queue.run_once([&](VkCommandBuffer into) { executor.buffer().record_fill(into, std::byte{0x3c}); });
  }

  Plan plan;
  LinkedImage unused;
  Executor executor;
  Executor::Binding binding;
  Commands commands;
};

VkBackend::VkBackend(Devices& devices) {
  devices.offload([&] { instance_.emplace(devices.options().on_vulkan_complaint); });
  std::vector<std::string> problems;
  for (const DeviceEntry& entry : candidates(*instance_, devices)) {
    try {
      open(devices, entry);
      if (limits_.loop_limit) limits_.loop_limit = probed_loop_limit(*this, devices);
      info_.skipped_devices = problems;
      return;
    } catch (const Error& error) {
      problems.push_back(fmt::format("Vulkan device {}: {}", entry.name(), error.what()));
    }
  }
  fail(ErrorCode::unavailable, "{}", fmt::join(problems, "; "));
}

VkBackend::~VkBackend() = default;

void VkBackend::open(Devices& devices, const DeviceEntry& entry) {
  check_version(entry);
  limits_ = entry.limits;
  info_ = {entry.name(), instance_->driver_of(entry), entry.hardware.processor};
  const auto open_queue = [&](std::span<const char* const> extensions) {
    devices.offload([&] { queue_.emplace(*instance_, entry, extensions); });
  };
  if (!devices.has_gl()) return open_queue({});
  info_.is_off_gl_device = !is_gl_device(entry, devices.gl().hardware());
  info_.transport_method = TransportMethod::finishes;
  try {
    if (devices.options().transport == TransportKind::host_copy)
      fail(ErrorCode::unavailable, "a host copy was asked for");
    check_can_share(*instance_, entry, devices.gl().hardware());
    open_queue(std::array{platform::handle_kind.vulkan_extension});
    info_.transport = TransportKind::external_memory;
    check_pixels_arrive(*this, devices);
  } catch (const Error& error) {
    if (devices.options().transport == TransportKind::external_memory)
      fail(ErrorCode::unavailable, "transport external-memory is unavailable: {}", error.what());
    open_queue({});
    info_.transport = TransportKind::host_copy;
  }
}

VkBackend& VkBackend::of(Devices& devices) { return static_cast<VkBackend&>(devices.backend(Api::vk)); }

std::shared_ptr<LinkedImage> VkBackend::image_of(const Source& source, std::optional<TransportKind> transport,
                                                 VkFormat format) {
  std::erase_if(sources_, [](const auto& entry) { return entry.second.expired(); });
  std::weak_ptr<LinkedImage>& known = sources_[{&source, format}];
  if (auto image = known.lock()) return image;
  auto image = std::make_shared<LinkedImage>(*queue_, transport, source.image().size(),
                                             source.image().format(), format);
  known = image;
  return image;
}

void VkBackend::flush_gpu_caches() {
  if (!flush_) flush_ = std::make_unique<Flush>(*queue_);
  is_flush_due_ = true;
}

void VkBackend::record_due_flush(VkCommandBuffer commands) {
  if (!std::exchange(is_flush_due_, false)) return;
  flush_->executor.record(commands, flush_->binding);
  record_full_barrier(queue_->device(), commands);
}

void VkBackend::finish() {
  if (std::exchange(is_flush_due_, false)) queue_->submit(flush_->commands);
  queue_->wait();
}

}  // namespace mipfold::vk

std::unique_ptr<mipfold::Backend> mipfold::open_vk_backend(Devices& devices) {
  return std::make_unique<vk::VkBackend>(devices);
}
