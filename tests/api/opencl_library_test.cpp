#include "backends/cl/runtime/backend.hpp"
#include "backends/cl/surface.hpp"
#include "mipfold/opencl.hpp"
#include "reference/compare.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

TEST(Library, ReducesImagesAndBuffersOnTheCallersQueue) {
  const ocl::Device theirs(ocl::ClBackend::of(devices()).device().entry());
  cl_command_queue queue = theirs.queue()();
  const Image image = random_image({37, 21}, srgba8, 4);
  for (const Storage storage : {Storage::images, Storage::buffers}) {
    std::vector<ocl::Surface> surfaces;
    std::vector<ClImage> given;
    for (const Size size : {image.size(), {18, 10}, {9, 5}, {5, 7}}) {
      surfaces.push_back(ocl::Surface::allocate(theirs, size, srgba8, storage));
      given.push_back({surfaces.back().memory(), storage == Storage::buffers ? size : Size{}});
    }
    surfaces[0].write(theirs, image.bytes().data());
    prepare_mipmap(queue, std::span(given).first(3))->run();
    reduce(queue, given[0], given[3]);
    for (const ocl::Surface& surface : std::span(surfaces).subspan(1)) {
      Image result(surface.size, srgba8);
      surface.read(theirs, result.bytes().data());
      EXPECT_TRUE(reference::compare(
                      result.view(),
                      reference::answer(image.view(), make_task(image.size(), srgba8, {To{surface.size}}))[0])
                      .is_exact());
    }
    EXPECT_ERROR(generate_mipmap(queue, given), bad_request, "level 3 must be 4x2");
  }
  release_queue(queue);
}

}  // namespace
}  // namespace mipfold::testing
