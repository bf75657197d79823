#pragma once

#include <cstddef>
#include <optional>

#include "core/geometry.hpp"
#include "core/hardware.hpp"

namespace mipfold {

enum class Api { gl, cl, cpu, vk };

/// Where a back end keeps its surfaces. Only OpenCL has the choice.
enum class Storage { images, buffers };

/// Which OpenCL C a device speaks beyond the standard's.
enum class Dialect { standard, nvidia };

/// What a planner may assume of a device. It is plain data, so planners can be tested without one.
struct Limits {
  Processor processor = Processor::gpu;
  Storage storage = Storage::images;
  Dialect dialect = Dialect::standard;
  int max_side = mipfold::max_side;
  std::size_t max_surface_bytes = static_cast<std::size_t>(-1);
  std::size_t max_buffer_bytes = static_cast<std::size_t>(-1);
  /// Of an image that a sampler can filter; 0 where an OpenCL device has no images of the format.
  int max_filtered_side = mipfold::max_side;
  int max_lanes = 1024;    ///< Threads in a work-group.
  int max_targets = 8;     ///< Images that one pass can write.
  int subgroup_lanes = 0;  ///< 0 where lanes cannot exchange values without shared memory.
  /// Whether a pass can write any number of images through GL's bindless handles. Making those takes many
  /// milliseconds, so they suit only work that is prepared once.
  bool has_bindless_images = false;
  /// Some drivers silently end a thread's loops after this many iterations in all.
  std::optional<int> loop_limit{};
  /// The system resets the device if one dispatch runs for this long.
  std::optional<double> watchdog_seconds{};
};

/// For passes that are written out. Exports and users' files can only bind images to units.
[[nodiscard]] inline Limits without_bindless(Limits limits) {
  limits.has_bindless_images = false;
  return limits;
}

}  // namespace mipfold
