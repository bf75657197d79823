// Windows and OS/2 bitmaps. stb_image misreads several of their headers, and has no run-length decoder.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/geometry.hpp"
#include "io/codec.hpp"
#include "io/masks.hpp"

namespace mipfold::io {
namespace {

constexpr std::uint32_t bmp_file_header_bytes = 14;
constexpr std::uint32_t bmp_core_header_bytes = 12;

enum class BmpCompression : std::uint32_t { none, runs8, runs4, fields, jpeg, png, fields_with_alpha };

// Offsets of the header's fields, in 32-bit words.
enum BmpWord : std::size_t {
  bmp_width = 1,
  bmp_height,
  bmp_planes_and_bits,
  bmp_compression,
  bmp_colours = 8,
  bmp_red_mask = 10,
  bmp_green_mask,
  bmp_blue_mask,
  bmp_alpha_mask,
  bmp_colour_space,
  bmp_green_gamma = 25,
  bmp_profile_at = 28,
  bmp_profile_bytes,
  bmp_words = 31
};

struct BmpHeader {
  std::uint32_t length = 0;
  Size size{};
  bool is_top_down = false;
  std::uint32_t bits = 0;
  BmpCompression compression{};
  std::uint32_t colours = 0;
  Masks masks{};
  /// Where the profile is, counted from the start of this header.
  std::uint32_t profile_at = 0;
  std::uint32_t profile_bytes = 0;
  double gamma = 0;

  [[nodiscard]] int row_of(int stored) const { return is_top_down ? stored : size.height - 1 - stored; }
};

using BmpPalette = std::array<std::array<std::byte, 4>, 256>;

// Every later header extends the one before it, so missing fields are 0.
BmpHeader read_bmp_header(ImageReader& in) {
  BmpHeader header{.length = in.word()};
  if (header.length == bmp_core_header_bytes) {
    const auto [size, planes_and_bits] = in.words<2>();
    header.size = checked_size(size & 0xffff, size >> 16);
    header.bits = planes_and_bits >> 16;
    return header;
  }
  std::array<std::uint32_t, bmp_words> words{};
  if (header.length < 16 || header.length > sizeof words || header.length % 4 != 0)
    refuse("it is a damaged BMP: its header cannot have {} bytes", header.length);
  for (std::size_t i = 1; i < header.length / 4; ++i) words.at(i) = in.word();
  const std::int64_t height = static_cast<std::int32_t>(words[bmp_height]);
  header.size = checked_size(static_cast<std::int32_t>(words[bmp_width]), std::abs(height));
  header.is_top_down = height < 0;
  header.bits = words[bmp_planes_and_bits] >> 16;
  header.compression = BmpCompression{words[bmp_compression]};
  header.colours = words[bmp_colours];
  const bool is_os2 = header.length < 40 || header.length == 64;
  if (is_os2 && header.compression > BmpCompression::runs4)
    refuse("it is an OS/2 BMP with Huffman or 24-bit run-length encoding, which mipfold does not read");
  if (header.compression == BmpCompression::fields ||
      header.compression == BmpCompression::fields_with_alpha) {
    // Masks that the header has no room for follow it.
    const std::size_t last = header.compression == BmpCompression::fields ? bmp_blue_mask : bmp_alpha_mask;
    for (std::size_t i = header.length / 4; i <= last; ++i) words.at(i) = in.word();
    header.masks = {
        static_cast<int>(header.bits / 8),
        {words[bmp_red_mask], words[bmp_green_mask], words[bmp_blue_mask], words[bmp_alpha_mask]}};
  }
  constexpr std::uint32_t calibrated = 0;
  constexpr std::uint32_t embedded = 0x4d424544;
  if (words[bmp_colour_space] == calibrated) header.gamma = words[bmp_green_gamma] / 65536.0;
  if (words[bmp_colour_space] == embedded)
    std::tie(header.profile_at, header.profile_bytes) =
        std::pair(words[bmp_profile_at], words[bmp_profile_bytes]);
  return header;
}

void check_bmp_kind(const BmpHeader& header) {
  using enum BmpCompression;
  if (header.compression == jpeg || header.compression == png)
    refuse("it is a BMP with a JPEG or PNG inside, which mipfold does not read");
  const std::uint32_t bits = header.bits;
  const bool has_fields = header.compression == fields || header.compression == fields_with_alpha;
  const bool is_known =
      header.compression == none ? (std::has_single_bit(bits) && bits <= 32) || bits == 24
      : has_fields               ? (bits == 16 || bits == 24 || bits == 32) && header.masks.is_valid()
                   : (header.compression == runs8 && bits == 8) || (header.compression == runs4 && bits == 4);
  if (!is_known)
    refuse("it is a damaged BMP or an unsupported variant ({} bits per pixel, compression {})", bits,
           static_cast<std::uint32_t>(header.compression));
}

// Old files may have a shorter palette than they declare. Missing entries are black.
BmpPalette read_bmp_palette(ImageReader& in, const BmpHeader& header, std::uint64_t end) {
  const std::size_t entry_bytes = header.length == bmp_core_header_bytes ? 3 : 4;
  const std::size_t count = std::min(header.colours != 0 ? header.colours : 256, 1U << header.bits);
  BmpPalette palette{};
  for (std::size_t i = 0; i < count && in.position() + entry_bytes <= end; ++i) {
    in.read(std::span(palette.at(i)).first(entry_bytes));
    std::swap(palette.at(i)[0], palette.at(i)[2]);
  }
  return palette;
}

// Pixels that the encoding skips take the first colour.
void read_bmp_runs(ImageReader& in, const BmpHeader& header, const BmpPalette& palette, Image& image) {
  for (std::size_t at = 0; at < image.bytes().size(); at += 3) std::memcpy(&image.bytes()[at], &palette, 3);
  const auto [width, height] = header.size;
  int x = 0;
  int y = 0;
  const auto put = [&, width = width](int byte, int index) {
    const int colour = header.bits == 8 ? byte : index % 2 == 0 ? byte >> 4 : byte & 15;
    // Some writers encode a row's padding too.
    if (x < width) std::memcpy(image.row(header.row_of(y)) + 3 * x++, &palette.at(colour), 3);
  };
  enum Escape { end_of_row, end_of_image, jump };
  while (y < height && (y + 1 < height || x < width)) {
    const int count = in.byte();
    const int code = in.byte();
    if (count > 0) {
      for (int i = 0; i < count; ++i) put(code, i);
    } else if (code == end_of_row) {
      x = 0;
      ++y;
    } else if (code == end_of_image) {
      return;
    } else if (code == jump) {
      x = std::min(x + in.byte(), width);
      y += in.byte();
    } else {
      const int per_byte = header.bits == 8 ? 1 : 2;
      for (int i = 0, byte = 0; i < code; ++i) put(byte = i % per_byte == 0 ? in.byte() : byte, i);
      if (ceil_div(code, per_byte) % 2 != 0) in.byte();
    }
  }
}

void look_up_row(std::span<const std::byte> stored, const BmpHeader& header, const BmpPalette& palette,
                 std::byte* row) {
  const std::size_t end = std::size_t{header.bits} * header.size.width;
  for (std::size_t bit = 0; bit < end; bit += header.bits, row += 3) {
    const unsigned shifted = std::to_integer<unsigned>(stored[bit / 8]) >> (8 - header.bits - bit % 8);
    std::memcpy(row, &palette.at(shifted & ((1U << header.bits) - 1)), 3);
  }
}

Transfer read_bmp_colour(ImageReader& in, const BmpHeader& header) {
  if (header.gamma > 1 && std::abs(header.gamma - 2.2) > 0.03)
    in.warn("has a gamma of {:.2f} in its header, which is ignored", header.gamma);
  if (header.profile_bytes == 0) return Transfer::srgb;
  in.seek(std::uint64_t{bmp_file_header_bytes} + header.profile_at);
  return in.take_profile(in.text(header.profile_bytes));
}

void read_bmp(ImageReader& in) {
  in.seek(10);
  const std::uint32_t pixels_at = in.word();
  BmpHeader header = read_bmp_header(in);
  check_bmp_kind(header);
  if (pixels_at < in.position()) refuse("it is a damaged BMP: its pixels start inside its header");
  const bool has_palette = header.bits <= 8;
  const BmpPalette palette = has_palette ? read_bmp_palette(in, header, pixels_at) : BmpPalette{};
  // The format calls this fourth byte unused, but many programs store alpha there.
  const bool may_lack_alpha = header.compression == BmpCompression::none && header.bits == 32;
  if (header.compression == BmpCompression::none || has_palette)
    header.masks = header.bits == 16 ? bgrx5551_masks : may_lack_alpha ? bgra_masks : bgr_masks;
  Format format = header.masks.format(read_bmp_colour(in, header));
  format.channels = header.masks.channels[3] != 0 ? Channels::rgba : Channels::rgb;

  in.seek(pixels_at);
  if (has_palette && header.compression != BmpCompression::none) {
    in.expect(area(header.size) / (255 * 255));
    return read_bmp_runs(in, header, palette, in.allocate(header.size, format));
  }
  std::vector<std::byte> stored(ceil_div<std::size_t>(std::size_t{header.bits} * header.size.width, 8));
  const std::size_t pitch = ceil_div<std::size_t>(stored.size(), 4) * 4;
  in.expect(pitch * (header.size.height - 1) + stored.size());
  Image& image = in.allocate(header.size, format);
  for (int y = 0; y < header.size.height; ++y) {
    in.read(stored);
    in.skip(pitch - stored.size());
    std::byte* row = image.row(header.row_of(y));
    has_palette ? look_up_row(stored, header, palette, row) : header.masks.decode(stored, format, row);
  }
  if (may_lack_alpha && is_alpha_all(image, std::byte{0})) drop_alpha(image);
}

}  // namespace

extern const Codec bmp_codec{read_bmp};

}  // namespace mipfold::io
