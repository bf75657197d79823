#pragma once

#include <ostream>

#include "measure/verify.hpp"
#include "runtime/job.hpp"
#include "support/errors.hpp"

namespace mipfold::testing {

/// Devices on a debug context. Any complaint from GL's debug output or Vulkan's validation layer fails the
/// running test.
[[nodiscard]] std::unique_ptr<Devices> open_devices(DeviceOptions options = {});
[[nodiscard]] std::unique_ptr<Devices> open_devices_without_gl();
/// The ones that most tests share.
[[nodiscard]] Devices& devices();

/// The job of a strategy that must serve the request.
[[nodiscard]] std::unique_ptr<Job> job_for(Source& source, const std::string& name, const Request& request);
[[nodiscard]] Verification verify(Job& job, const Source& source, const Task& task);

/// A strategy, and the kind of device that it is planned for.
struct Variant {
  enum class Kernels {
    native,
    gpu,  ///< The GPU's kernels and images, whatever the device, so that a machine without one tests them
          ///< too.
  };

  Choice choice;
  Kernels kernels = Kernels::native;

  [[nodiscard]] bool is_exact() const { return choice.is_exact(); }
  /// Null if the strategy declines, which fails the test unless it is one that may.
  [[nodiscard]] std::unique_ptr<Job> job(Source& source, const Task& task) const;
  /// The results, or nothing if the strategy declines.
  [[nodiscard]] std::vector<Image> reduce(const Image& image, const Request& request) const;
  /// The samples of the first result.
  [[nodiscard]] std::vector<double> samples(const Image& image, const Request& request) const;
  /// Verifies it against its plan and, if it claims to be exact, against the reference.
  void check(Source& source, const Request& request) const;
};
std::ostream& operator<<(std::ostream& out, const Variant& variant);

/// Every row of the table for one API, and the fused strategies' other paths.
[[nodiscard]] std::vector<Variant> variants(Api api);
[[nodiscard]] std::vector<Variant> exact_variants(Api api);
[[nodiscard]] std::string variant_name(const ::testing::TestParamInfo<Variant>& info);

#define MIPFOLD_FOR_EACH_API(suite, list)                                                \
  INSTANTIATE_TEST_SUITE_P(Gl, suite, ::testing::ValuesIn(list(Api::gl)), variant_name); \
  INSTANTIATE_TEST_SUITE_P(Cl, suite, ::testing::ValuesIn(list(Api::cl)), variant_name); \
  INSTANTIATE_TEST_SUITE_P(Vk, suite, ::testing::ValuesIn(list(Api::vk)), variant_name); \
  INSTANTIATE_TEST_SUITE_P(Cpu, suite, ::testing::ValuesIn(list(Api::cpu)), variant_name)

}  // namespace mipfold::testing
