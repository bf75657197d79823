// How textures are drawn for the screen.
#include "viewer/ui/display.hpp"

#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

TEST(ViewerDisplay, ShrinksColourInLinearLightAndAlphaAsStored) {
  gl::Device& device = devices().gl();
  const gl::Texture texture =
      gl::texture_of(image_of({2, 1}, srgba8, {0, 0, 0, 0, 255, 255, 255, 255}).view());
  const auto grey_shown_for = [&](Channel channel) {
    Display display;
    const GLuint drawn = display.render(device, {.texture = texture.name(),
                                                 .format = srgba8,
                                                 .extent = {2, 1},
                                                 .pixels = {1, 1},
                                                 .pixel = {1, 1},
                                                 .channel = channel});
    return samples_of(gl::download({drawn, {1, 1}}, rgba8)).front();
  };
  EXPECT_NEAR(grey_shown_for(Channel::red), 187.5, 1);
  EXPECT_NEAR(grey_shown_for(Channel::alpha), 127.5, 1);
}

}  // namespace
}  // namespace mipfold::testing
