#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "core/format.hpp"
#include "core/parallel.hpp"
#include "mipfold/request.hpp"

namespace mipfold {

/// A texel's channels in storage order, integers scaled to 0..1. Channels that the format lacks are 0.
using Texel = std::array<double, 4>;

void unpack(Format format, const std::byte* bytes, std::span<Texel> texels);
/// Rounds to nearest. Integer formats clamp, and take NaN as 0.
void pack(Format format, std::span<const Texel> texels, std::byte* bytes);

template <class Test>
[[nodiscard]] bool any_texel(ImageView image, const Test& test) {
  std::vector<Texel> row(image.size.width);
  for (int y = 0; y < image.size.height; ++y) {
    unpack(image.format, image.row(y), row);
    if (std::ranges::any_of(row, test)) return true;
  }
  return false;
}

/// Calls `change` on each texel, from several threads, and stores what it leaves there.
template <class Change>
void change_texels(Image& image, const Change& change) {
  parallel_for(image.size().height, [&](int y) {
    std::vector<Texel> row(image.size().width);
    unpack(image.format(), image.row(y), row);
    std::ranges::for_each(row, change);
    pack(image.format(), row, image.row(y));
  });
}

/// Without the cost of filling it with zeros. Write every byte before reading it.
[[nodiscard]] Image unfilled_image(Size size, Format format);

[[nodiscard]] Texel texel_at(ImageView image, int x, int y);
/// A few hundred texels on an even grid, which are enough to guess what an image shows.
[[nodiscard]] std::vector<Texel> sample_texels(ImageView image);
[[nodiscard]] bool has_non_finite(ImageView image);
[[nodiscard]] bool has_negative(ImageView image);
void zero_non_finite(Image& image);

/// The z that makes a two-channel normal unit length, in the same range as its x and y.
[[nodiscard]] double z_of_normal(const Texel& texel, Format format);

[[nodiscard]] double srgb_to_linear(double value);
[[nodiscard]] double linear_to_srgb(double value);

enum class Conversion {
  keep_numbers,
  keep_light,    ///< Decodes or encodes sRGB where the two formats differ in it.
  keep_vectors,  ///< Maps the 0..1 of an integer format to and from the -1..1 of a float format.
};

enum class AlphaChange { none, multiply, divide };

/// The conversion that preserves what the values mean under these rules.
[[nodiscard]] Conversion conversion_for(Format from, Format to, const Rules& rules);
void convert_row(ImageView image, int y, Format format, Conversion conversion, AlphaChange alpha,
                 std::byte* row);
/// Grey spreads to red, green and blue; missing alpha is opaque; channels that do not fit are dropped.
[[nodiscard]] Image convert(ImageView image, Format format, Conversion conversion);
[[nodiscard]] Image convert(ImageView image, Format format, const Rules& rules);

[[nodiscard]] ImageView part_of(ImageView image, int x, int y, Size size);
/// Copies a rectangle that may reach outside the image.
[[nodiscard]] Image copy_part(ImageView image, int x, int y, Size size, Edges edges);
/// The formats must be the same.
void paste(ImageView part, Image& whole, int x, int y);
/// The top left corner. Where `size` is the larger, the image repeats.
[[nodiscard]] Image crop(ImageView image, Size size);

}  // namespace mipfold
