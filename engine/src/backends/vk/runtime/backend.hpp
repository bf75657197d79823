#pragma once

#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "backends/vk/runtime/hand_over.hpp"
#include "backends/vk/runtime/instance.hpp"
#include "backends/vk/runtime/queue.hpp"
#include "runtime/backend.hpp"

namespace mipfold::vk {

/// A Vulkan device and, if there is GL, the transport between the two.
class VkBackend final : public Backend {
 public:
  /// Takes the first device that works and that the options allow.
  explicit VkBackend(Devices& devices);
  ~VkBackend() override;
  [[nodiscard]] static VkBackend& of(Devices& devices);

  [[nodiscard]] const Instance& instance() const { return *instance_; }
  [[nodiscard]] Queue& queue() { return *queue_; }
  /// The image that all jobs on this source read, for as long as one of them holds it.
  [[nodiscard]] std::shared_ptr<LinkedImage> image_of(const Source& source,
                                                      std::optional<TransportKind> transport,
                                                      VkFormat format);

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  Limits limits(Format /*format*/) override { return limits_; }
  std::unique_ptr<Job> make_job(Source& source, Plan plan) override;
  void finish() override;
  /// The flush waits for record_due_flush() or finish().
  void flush_gpu_caches() override;
  /// A renderer's passes are in the middle of a command buffer, so timed ones follow the flush in theirs.
  /// Otherwise their time would include the start of a submission, which GL's and OpenCL's do not.
  void record_due_flush(VkCommandBuffer commands);

 private:
  struct Flush;
  void open(Devices& devices, const DeviceEntry& entry);

  std::optional<Instance> instance_;
  std::optional<Queue> queue_;
  DeviceInfo info_;
  Limits limits_;
  std::map<std::pair<const Source*, VkFormat>, std::weak_ptr<LinkedImage>> sources_;
  std::unique_ptr<Flush> flush_;
  bool is_flush_due_ = false;
};

}  // namespace mipfold::vk
