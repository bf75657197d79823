#pragma once

#include <filesystem>
#include <ostream>
#include <vector>

#include "core/texels.hpp"

namespace mipfold {
/// For GoogleTest's messages.
void PrintTo(const Image& image, std::ostream* out);
}  // namespace mipfold

namespace mipfold::testing {

/// Noise over the format's whole range. Floats span many magnitudes and both signs, and a fifth of the alphas
/// are 0.
[[nodiscard]] Image random_image(Size size, Format format, unsigned seed);

/// From samples in storage order: codes for integer formats, values for floats.
[[nodiscard]] Image image_of(Size size, Format format, const std::vector<double>& samples);
[[nodiscard]] Image flat_image(Size size, Format format, const std::vector<double>& texel);
[[nodiscard]] std::vector<double> samples_of(const Image& image);

/// The public test files, which live beside the project and may be missing.
[[nodiscard]] std::filesystem::path corpus();
/// The source folder of the tests. $MIPFOLD_TESTS names it on another machine.
[[nodiscard]] std::filesystem::path tests_folder();

}  // namespace mipfold::testing
