// The commands, with a Vulkan driver and without one.
#include "support/cli.hpp"

namespace mipfold::testing {
namespace {

class VkCommands : public Cli {};

TEST_F(VkCommands, WithoutADriverAllElseWorks) {
  const std::string mipfold = "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json mipfold ";
  expect_done(mipfold + "bench pattern:noise:32x32 --by 2 --hot -s vk.fused -s compute.box --json out.json");
  const auto report = json_in("out.json");
  EXPECT_FALSE(report["devices"].contains("vk"));
  for (const auto& result : report["results"])
    EXPECT_EQ(result["status"], result["api"] == "vk" ? "unsupported" : "ok") << result;
  const Outcome outcome = run(mipfold + "reduce pattern:noise:8x8 --by 2 -s vk.fused -o out.png");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("there is no driver for Vulkan"));
}

TEST_F(VkCommands, TheDeviceIsChosenByNumberOrName) {
  const std::string reduce = "reduce pattern:noise:8x8 --by 2 -s vk.box -o out.png --vk-device ";
  expect_refused(reduce + "nonesuch", 1, "no Vulkan device matches 'nonesuch'; there is 0: ");
  expect_done("mipfold " + reduce + "0");
  expect_done("mipfold " + reduce + devices().info(Api::vk).name.substr(0, 4));
}

TEST_F(VkCommands, ATransportNeedsNoOpenCl) {
  expect_done(
      "OCL_ICD_VENDORS=none.icd mipfold reduce pattern:noise:8x8 --by 2 -s vk.box --transport host-copy -o "
      "out.png");
}

TEST_F(VkCommands, ExportForOneSizeNamesTheFlagForVulkan) {
  expect_refused("export --by 2 -s vk.fused -o out", 1, "--lang vulkan");
}

}  // namespace
}  // namespace mipfold::testing
