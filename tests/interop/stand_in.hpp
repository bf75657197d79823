#pragma once

#include <glad/gl.h>

#include <string>
#include <vector>

namespace mipfold::testing {

/// While one lives, any OpenCL device seems to share GL's textures and to import external memory and
/// semaphores. It copies the pixels at each hand-over, spoils the side that does not hold them, and records
/// every breach of the rules. Pixels reach an API only once it has waited for the other.
///
/// It works by defining OpenCL's and Vulkan's entry points in the test program, so the code under test is the
/// code that ships. While none lives, they pass every call on to the real drivers.
class SharingStandIn {
 public:
  enum class Behaviour {
    faithful,
    loses_pixels,  ///< Accepts every call and moves nothing.
    has_no_clock,  ///< Every event happens at time 0.
    has_no_gl_event,
    has_no_gl_semaphores,
    has_no_opencl_semaphores,
    has_no_vulkan_semaphores,
  };

  /// The GL context must be current.
  explicit SharingStandIn(Behaviour behaviour = Behaviour::faithful);
  SharingStandIn(const SharingStandIn&) = delete;
  SharingStandIn& operator=(const SharingStandIn&) = delete;
  ~SharingStandIn();

  /// Takes the breaches so far. Any that are left at the end fail the test.
  [[nodiscard]] static std::vector<std::string> take_breaches();
  [[nodiscard]] static int acquisitions();
  /// How often the host has waited for either API.
  [[nodiscard]] static int host_waits();
  /// From now on every wait for OpenCL fails, as after a reset.
  static void lose_device();
};

/// Whether a stand-in lives, and has this behaviour.
[[nodiscard]] bool behaves(SharingStandIn::Behaviour behaviour);

/// While one lives, every wait for one API returns at once. It works on real drivers too, except for
/// semaphores, where a missing wait could hang the device.
class MissingWaits {
 public:
  enum class For { gl, opencl };

  explicit MissingWaits(For api);
  MissingWaits(const MissingWaits&) = delete;
  MissingWaits& operator=(const MissingWaits&) = delete;
  ~MissingWaits();

 private:
  PFNGLFINISHPROC finish_ = glFinish;
};

}  // namespace mipfold::testing
