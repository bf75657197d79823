#include "core/texels.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <utility>

#include "core/filters.hpp"
#include "core/parallel.hpp"

namespace mipfold {
namespace {

// Half floats and the 11-bit and 10-bit floats all have a 5-bit exponent, and differ in `fraction` bits.
double from_small_float(std::uint32_t bits, int fraction) {
  const std::uint32_t one = 1U << fraction;
  const std::uint32_t exponent = bits >> fraction & 31;
  const std::uint32_t mantissa = bits & (one - 1);
  if (exponent == 31)
    return mantissa != 0 ? std::numeric_limits<double>::quiet_NaN() : std::numeric_limits<double>::infinity();
  const double significand = exponent == 0 ? 2 * mantissa : one + mantissa;
  return significand * (1U << exponent) / (32768.0 * one);
}

std::uint32_t to_small_float(double magnitude, int fraction) {
  const std::uint32_t infinity = 31U << fraction;
  if (std::isnan(magnitude)) return infinity | 1U << (fraction - 1);
  if (magnitude <= 0) return 0;
  if (magnitude >= 65536) return infinity;
  const int exponent = std::max(std::ilogb(magnitude), -14);
  // A significand that rounds up to 2 carries into the exponent by itself.
  const auto significand = static_cast<std::uint32_t>(std::lrint(std::ldexp(magnitude, fraction - exponent)));
  return (static_cast<std::uint32_t>(exponent + 14) << fraction) + significand;
}

std::uint32_t to_code(double value, int top) {
  return value > 0 ? static_cast<std::uint32_t>(std::lrint(std::min(value, 1.0) * top)) : 0;
}

template <class Word, class Decode>
void read_words(const std::byte* bytes, std::span<Texel> texels, int words, Decode decode) {
  for (Texel& texel : texels) {
    texel = {};
    for (int i = 0; i < words; ++i, bytes += sizeof(Word)) {
      Word word;
      std::memcpy(&word, bytes, sizeof word);
      decode(word, texel, i);
    }
  }
}

template <class Word, class Encode>
void write_words(std::span<const Texel> texels, std::byte* bytes, int words, Encode encode) {
  for (const Texel& texel : texels) {
    for (int i = 0; i < words; ++i, bytes += sizeof(Word)) {
      const auto word = static_cast<Word>(encode(texel, i));
      std::memcpy(bytes, &word, sizeof word);
    }
  }
}

// A packed texel is one little-endian word of 2 or 4 bytes.
void unpack_fields(Format format, const std::byte* bytes, std::span<Texel> texels) {
  const EncodingInfo& info = info_of(format.encoding);
  const std::size_t size = texel_bytes(format);
  for (Texel& texel : texels) {
    std::uint32_t word = 0;
    std::memcpy(&word, std::exchange(bytes, bytes + size), size);
    texel = {};
    for (int c = 0; c < 4 && info.bits[c] > 0; word >>= info.bits[c++]) {
      const std::uint32_t mask = (1U << info.bits[c]) - 1;
      texel[c] = info.is_float ? from_small_float(word, info.bits[c] - 5) : (word & mask) / double(mask);
    }
  }
}

void pack_fields(Format format, std::span<const Texel> texels, std::byte* bytes) {
  const EncodingInfo& info = info_of(format.encoding);
  const std::size_t size = texel_bytes(format);
  for (const Texel& texel : texels) {
    std::uint32_t word = 0;
    for (int c = 0, shift = 0; c < 4 && info.bits[c] > 0; shift += info.bits[c++])
      word |= (info.is_float ? to_small_float(texel[c], info.bits[c] - 5)
                             : to_code(texel[c], (1 << info.bits[c]) - 1))
              << shift;
    std::memcpy(std::exchange(bytes, bytes + size), &word, size);
  }
}

double srgb_byte_to_linear(double value) {
  static const auto table = [] {
    std::array<double, 256> light{};
    for (int code = 0; code < 256; ++code) light[code] = srgb_to_linear(code / 255.0);
    return light;
  }();
  return table[std::lrint(255 * value)];
}

Texel to_rgba(const Texel& texel, Channels channels) {
  switch (channels) {
    case Channels::r: return {texel[0], texel[0], texel[0], 1};
    case Channels::grey_alpha: return {texel[0], texel[0], texel[0], texel[1]};
    case Channels::rgba: return texel;
    default: return {texel[0], texel[1], texel[2], 1};
  }
}

}  // namespace

void unpack(Format format, const std::byte* bytes, std::span<Texel> texels) {
  const int count = channel_count(format);
  switch (format.encoding) {
    case Encoding::unorm8:
      return read_words<std::uint8_t>(bytes, texels, count,
                                      [](auto w, Texel& t, int i) { t[i] = w / 255.0; });
    case Encoding::unorm16:
      return read_words<std::uint16_t>(bytes, texels, count,
                                       [](auto w, Texel& t, int i) { t[i] = w / 65535.0; });
    case Encoding::half:
      return read_words<std::uint16_t>(bytes, texels, count, [](std::uint32_t w, Texel& t, int i) {
        t[i] = (w >> 15 != 0 ? -1 : 1) * from_small_float(w, 10);
      });
    case Encoding::float32:
      return read_words<float>(bytes, texels, count, [](float w, Texel& t, int i) { t[i] = w; });
    default: return unpack_fields(format, bytes, texels);
  }
}

void pack(Format format, std::span<const Texel> texels, std::byte* bytes) {
  const int count = channel_count(format);
  switch (format.encoding) {
    case Encoding::unorm8:
      return write_words<std::uint8_t>(texels, bytes, count,
                                       [](const Texel& t, int i) { return to_code(t[i], 255); });
    case Encoding::unorm16:
      return write_words<std::uint16_t>(texels, bytes, count,
                                        [](const Texel& t, int i) { return to_code(t[i], 65535); });
    case Encoding::half:
      return write_words<std::uint16_t>(texels, bytes, count, [](const Texel& t, int i) {
        return (std::signbit(t[i]) ? 0x8000U : 0U) | to_small_float(std::abs(t[i]), 10);
      });
    case Encoding::float32:
      return write_words<float>(texels, bytes, count, [](const Texel& t, int i) { return t[i]; });
    default: return pack_fields(format, texels, bytes);
  }
}

Texel texel_at(ImageView image, int x, int y) {
  Texel texel;
  unpack(image.format, image.row(y) + texel_bytes(image.format) * x, {&texel, 1});
  return texel;
}

std::vector<Texel> sample_texels(ImageView image) {
  constexpr int side = 24;
  std::vector<Texel> texels;
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      texels.push_back(texel_at(image, (2 * x + 1) * image.size.width / (2 * side),
                                (2 * y + 1) * image.size.height / (2 * side)));
  return texels;
}

bool has_non_finite(ImageView image) {
  return is_float(image.format) &&
         any_texel(image, [](const Texel& t) { return !std::isfinite(t[0] + t[1] + t[2] + t[3]); });
}

bool has_negative(ImageView image) {
  return is_float(image.format) &&
         any_texel(image, [](const Texel& t) { return t[0] < 0 || t[1] < 0 || t[2] < 0 || t[3] < 0; });
}

void zero_non_finite(Image& image) {
  if (!is_float(image.format())) return;
  change_texels(image, [](Texel& texel) {
    for (double& value : texel) value = std::isfinite(value) ? value : 0;
  });
}

double z_of_normal(const Texel& texel, Format format) {
  const bool is_signed = is_float(format);
  const double x = is_signed ? texel[0] : 2 * texel[0] - 1;
  const double y = is_signed ? texel[1] : 2 * texel[1] - 1;
  const double z = std::sqrt(std::max(0.0, 1 - x * x - y * y));
  return is_signed ? z : (z + 1) / 2;
}

double srgb_to_linear(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

double linear_to_srgb(double value) {
  return value <= 0.04045 / 12.92 ? value * 12.92 : 1.055 * std::pow(value, 1 / 2.4) - 0.055;
}

Conversion conversion_for(Format from, Format to, const Rules& rules) {
  // Between integer formats the stored numbers are kept. Floats are linear and signed, so a conversion to or
  // from them keeps the colour or the vector instead.
  if (rules.op == Op::normal) return Conversion::keep_vectors;
  return rules.color == Color::automatic && is_float(from) != is_float(to) ? Conversion::keep_light
                                                                           : Conversion::keep_numbers;
}

void convert_row(ImageView image, int y, Format format, Conversion conversion, AlphaChange alpha,
                 std::byte* row) {
  const bool recodes = conversion == Conversion::keep_light && image.format.transfer != format.transfer;
  const bool remaps = conversion == Conversion::keep_vectors && is_float(image.format) != is_float(format);
  const bool rebuilds_z = conversion == Conversion::keep_vectors && image.format.channels == Channels::rg;
  const bool has_bytes = image.format.encoding == Encoding::unorm8;
  std::vector<Texel> texels(image.size.width);
  unpack(image.format, image.row(y), texels);
  for (Texel& texel : texels) {
    texel = to_rgba(texel, image.format.channels);
    if (rebuilds_z) texel[2] = z_of_normal(texel, image.format);
    for (double& value : std::span(texel).first(3)) {
      if (recodes && format.transfer == Transfer::linear)
        value = has_bytes ? srgb_byte_to_linear(value) : srgb_to_linear(value);
      if (alpha == AlphaChange::multiply) value *= texel[3];
      if (alpha == AlphaChange::divide && texel[3] > 0) value /= texel[3];
      if (recodes && format.transfer == Transfer::srgb) value = linear_to_srgb(value);
      if (remaps) value = is_float(format) ? 2 * value - 1 : (value + 1) / 2;
    }
    if (format.channels == Channels::grey_alpha) texel[1] = texel[3];
  }
  pack(format, texels, row);
}

Image convert(ImageView image, Format format, Conversion conversion) {
  Image result(image.size, format);
  parallel_for(image.size.height,
               [&](int y) { convert_row(image, y, format, conversion, AlphaChange::none, result.row(y)); });
  return result;
}

Image convert(ImageView image, Format format, const Rules& rules) {
  return convert(image, format, conversion_for(image.format, format, rules));
}

ImageView part_of(ImageView image, int x, int y, Size size) {
  return {size, image.format, image.row(y) + texel_bytes(image.format) * x,
          static_cast<std::size_t>(image.row(1) - image.row(0))};
}

Image copy_part(ImageView image, int x, int y, Size size, Edges edges) {
  Image result(size, image.format);
  const std::size_t bytes = texel_bytes(image.format);
  for (int row = 0; row < size.height; ++row) {
    const std::byte* from = image.row(texel_inside(y + row, image.size.height, edges.y));
    for (int done = 0; done < size.width;) {
      const int column = texel_inside(x + done, image.size.width, edges.x);
      const int count = column == x + done ? std::min(size.width - done, image.size.width - column) : 1;
      std::memcpy(result.row(row) + bytes * done, from + bytes * column, bytes * count);
      done += count;
    }
  }
  return result;
}

void paste(ImageView part, Image& whole, int x, int y) {
  const std::size_t bytes = texel_bytes(part.format);
  for (int row = 0; row < part.size.height; ++row)
    std::memcpy(whole.row(y + row) + bytes * x, part.row(row), bytes * part.size.width);
}

Image crop(ImageView image, Size size) {
  Image result(size, image.format);
  const std::size_t bytes = texel_bytes(image.format);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; x += image.size.width)
      std::memcpy(result.row(y) + bytes * x, image.row(y % image.size.height),
                  bytes * std::min(image.size.width, size.width - x));
  }
  return result;
}

}  // namespace mipfold
