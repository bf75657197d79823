#include "support/images.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/geometry.hpp"

namespace mipfold::testing {
namespace {

double scale_of(Format format, int channel) { return is_float(format) ? 1 : max_code(format, channel); }

}  // namespace

Image random_image(Size size, Format format, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> unit;
  std::vector<Texel> texels(area(size));
  for (Texel& texel : texels) {
    for (int c = 0; c < channel_count(format); ++c) {
      texel[c] = unit(random);
      if (c == alpha_channel(format))
        texel[c] = std::max(0.0, 1.25 * texel[c] - 0.25);
      else if (is_float(format))
        texel[c] = (texel[c] - (is_packed(format) ? 0 : 0.2)) * std::exp2(24 * unit(random) - 9);
    }
  }
  Image image(size, format);
  pack(format, texels, image.bytes().data());
  return image;
}

Image image_of(Size size, Format format, const std::vector<double>& samples) {
  const int channels = channel_count(format);
  std::vector<Texel> texels(area(size));
  for (std::size_t i = 0; i < texels.size(); ++i)
    for (int c = 0; c < channels; ++c) texels[i][c] = samples.at(i * channels + c) / scale_of(format, c);
  Image image(size, format);
  pack(format, texels, image.bytes().data());
  return image;
}

Image flat_image(Size size, Format format, const std::vector<double>& texel) {
  std::vector<double> samples;
  for (std::size_t i = 0; i < area(size); ++i) samples.insert(samples.end(), texel.begin(), texel.end());
  return image_of(size, format, samples);
}

std::vector<double> samples_of(const Image& image) {
  const Format format = image.format();
  std::vector<Texel> texels(area(image.size()));
  unpack(format, image.bytes().data(), texels);
  std::vector<double> samples;
  for (const Texel& texel : texels)
    for (int c = 0; c < channel_count(format); ++c)
      samples.push_back(is_float(format) ? texel[c] : std::round(texel[c] * scale_of(format, c)));
  return samples;
}

std::filesystem::path tests_folder() {
  const char* chosen = std::getenv("MIPFOLD_TESTS");
  return chosen != nullptr ? chosen : MIPFOLD_TESTS;
}

std::filesystem::path corpus() {
  const char* chosen = std::getenv("MIPFOLD_CORPUS");
  return chosen != nullptr ? chosen : MIPFOLD_CORPUS;
}

}  // namespace mipfold::testing

void mipfold::PrintTo(const Image& image, std::ostream* out) {
  *out << to_string(image.size()) << " " << to_string(image.format()) << " "
       << ::testing::PrintToString(testing::samples_of(image));
}
