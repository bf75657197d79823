// Work-groups that hand sums to each other within one dispatch.
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

TEST(Climbing, OneDispatchNeverReadsASumTooEarly) {
  const bool is_gpu = devices().info(Api::gl).processor == Processor::gpu;
  // A software renderer has few threads to race, and too few image units for a longer chain.
  for (const Size size :
       is_gpu ? std::vector<Size>{{2048, 2048}, {4096, 256}} : std::vector<Size>{{256, 128}}) {
    Source source(devices(), random_image(size, srgba8, 1));
    const Task task = make_task(size, srgba8, {Mips{}});
    const auto job = prepare(source, task, Choice::parse("compute.fused")).job;
    if (!is_gpu || devices().gl().limits().has_bindless_images) {
      ASSERT_EQ(job->plan().passes.size(), 1);
    }
    ASSERT_EQ(verify(*job, source, task).bug, "");

    // Every sum that is handed over reaches these two levels.
    const std::array levels{result_surface(6), result_surface(job->plan().results - 1)};
    const std::array right{job->read(levels[0]), job->read(levels[1])};
    for (int run = 0; run < (is_gpu ? 2500 : 10); ++run) {
      job->poison(run % 2 == 0 ? std::byte{0xff} : std::byte{0x3c});
      job->run();
      ASSERT_TRUE(job->read(levels[0]) == right[0] && job->read(levels[1]) == right[1]) << "in run " << run;
    }
  }
}

}  // namespace
}  // namespace mipfold::testing
