#include "io/compression.hpp"

#include <stb_dxt.h>

#include <algorithm>
#include <cstring>
#include <ostream>

#include "core/coverage.hpp"
#include "core/geometry.hpp"
#include "core/names.hpp"
#include "core/parallel.hpp"
#include "io/blocks.hpp"

namespace mipfold::io {
namespace {

using EncodedBlock = std::array<std::uint64_t, 2>;

// Texels past the image's edge repeat those inside. Missing alpha is opaque.
Block gather_block(const Image& rows, int left) {
  const int channels = channel_count(rows.format());
  const int width = std::min(4, rows.size().width - left);
  Block block{};
  for (int i = 0; i < 16; ++i) {
    const std::byte* texel =
        &rows.bytes()[channels * (i / 4 % rows.size().height * rows.size().width + left + i % 4 % width)];
    block[i][3] = 255;
    for (int c = 0; c < channels; ++c) block[i][c] = std::to_integer<int>(texel[c]);
  }
  return block;
}

EncodedBlock encode_with_stb(const Block& block, Compression compression) {
  const int channels = compression == Compression::bc4 ? 1 : compression == Compression::bc5 ? 2 : 4;
  std::array<unsigned char, 64> samples{};
  for (int i = 0; i < 16 * channels; ++i)
    samples[i] = static_cast<unsigned char>(block[i / channels][i % channels]);
  EncodedBlock encoded{};
  auto* bytes = reinterpret_cast<unsigned char*>(encoded.data());
  if (channels == 4)
    stb_compress_dxt_block(bytes, samples.data(), compression == Compression::bc3 ? 1 : 0, STB_DXT_HIGHQUAL);
  else
    (channels == 1 ? stb_compress_bc4_block : stb_compress_bc5_block)(bytes, samples.data());
  return encoded;
}

// stb_dxt makes only opaque BC1 blocks. For a cut-out it chooses the endpoints of the visible texels. Putting
// the smaller one first then selects the mode with three colours and transparent black.
EncodedBlock encode_bc1(const Block& block, int min_alpha) {
  const auto is_visible = [&](const BlockTexel& texel) { return texel[3] >= min_alpha; };
  Block visible{};
  const auto count = std::ranges::copy_if(block, visible.begin(), is_visible).out - visible.begin();
  for (auto i = count; i < 16 && count > 0; ++i) visible[i] = visible[i % count];
  for (BlockTexel& texel : visible) texel[3] = 255;
  const EncodedBlock opaque = encode_with_stb(visible, Compression::bc1);
  if (count == 16) return opaque;

  const auto [low, high] = std::minmax({opaque[0] & 0xffff, opaque[0] >> 16 & 0xffff});
  std::uint64_t bits = low | high << 16;
  constexpr std::uint64_t indices_0_1_2 = 0b10'01'00;
  const Block palette = bc1.decode({bits | indices_0_1_2 << 32});
  for (int i = 0; i < 16; ++i) {
    const auto distance = [&](const BlockTexel& colour) {
      int sum = 0;
      for (int c = 0; c < 3; ++c) sum += (colour[c] - block[i][c]) * (colour[c] - block[i][c]);
      return sum;
    };
    const std::uint64_t nearest =
        std::ranges::min_element(palette.begin(), palette.begin() + 3, {}, distance) - palette.begin();
    bits |= (is_visible(block[i]) ? nearest : 3) << (32 + 2 * i);
  }
  return {bits};
}

// The nearest of a block's eight alphas may be on the other side of the alpha test, which would change the
// coverage. The block's smallest and largest alphas are among the eight, so one is always on the right side.
std::uint64_t keep_alpha_test(std::uint64_t alpha_bits, const Block& block, int min_alpha) {
  constexpr std::uint64_t indices_0_to_7 = 076543210;
  std::uint64_t bits = alpha_bits & 0xffff;
  const Block palette = bc3.decode({bits | indices_0_to_7 << 16});
  for (int i = 0; i < 16; ++i) {
    const auto distance = [alpha = block[i][3], min_alpha](const BlockTexel& entry) {
      const bool is_on_wrong_side = (entry[3] >= min_alpha) != (alpha >= min_alpha);
      return std::pair(is_on_wrong_side, std::abs(entry[3] - alpha));
    };
    const std::uint64_t nearest =
        std::ranges::min_element(palette.begin(), palette.begin() + 8, {}, distance) - palette.begin();
    bits |= nearest << (16 + 3 * i);
  }
  return bits;
}

// BC1 must be given a `min_alpha`.
EncodedBlock encode(const Block& block, Compression compression, std::optional<int> min_alpha) {
  if (compression == Compression::bc1) return encode_bc1(block, min_alpha.value());
  EncodedBlock encoded = encode_with_stb(block, compression);
  if (compression == Compression::bc3 && min_alpha)
    encoded[0] = keep_alpha_test(encoded[0], block, *min_alpha);
  return encoded;
}

CompressionError compress_block_row(const Image& rows, Compression compression, std::optional<int> min_alpha,
                                    char* out) {
  const BlockFormat& format = blocks_of(compression);
  const int channels = channel_count(rows.format());
  CompressionError error;
  for (int left = 0; left < rows.size().width; left += 4, out += format.bytes) {
    const Block block = gather_block(rows, left);
    const bool is_bc1 = compression == Compression::bc1;
    const EncodedBlock encoded = encode(block, compression, min_alpha);
    std::memcpy(out, encoded.data(), format.bytes);
    const Block decoded = format.decode({encoded[0], encoded[1]});
    for (int i = 0; i < 4 * rows.size().height; ++i) {
      if (left + i % 4 >= rows.size().width) continue;
      for (int c = is_bc1 && decoded[i][3] == 0 ? 3 : 0; c < channels; ++c) {
        const int difference = std::abs(decoded[i][c] - block[i][c]);
        error.add({difference, static_cast<double>(difference * difference), 1});
      }
    }
  }
  return error;
}

}  // namespace

Compression parse_compression(std::string_view name) {
  if (const std::string known = upper_case(name); known == "BC7" || known == "BC6H")
    fail(ErrorCode::bad_request,
         "there is no {} encoder; write an uncompressed .dds, and give that to a compressor (see "
         "docs/textures.md)",
         known);
  return value_named<Compression>("--compress", lower_case(name));
}

void CompressionError::add(const CompressionError& other) {
  max = std::max(max, other.max);
  sum_of_squares += other.sum_of_squares;
  samples += other.samples;
}

Format format_to_compress(Compression compression, Format format) {
  if (compression == Compression::bc4) return {Channels::r, Encoding::unorm8, Transfer::linear};
  if (compression == Compression::bc5) return {Channels::rg, Encoding::unorm8, Transfer::linear};
  const bool has_alpha = compression == Compression::bc3 || alpha_channel(format);
  return {has_alpha ? Channels::rgba : Channels::rgb, Encoding::unorm8, format.transfer};
}

const BlockFormat& blocks_of(Compression compression) {
  return *std::array{&bc1, &bc3, &bc4, &bc5}.at(static_cast<std::size_t>(compression));
}

CompressionError write_blocks(std::ostream& out, const RowConverter& rows, Compression compression,
                              std::optional<double> alpha_test) {
  constexpr int band_height = 256;  // Only one band of compressed data is in memory at a time.
  const Size size = rows.size();
  const std::size_t row_bytes = blocks_of(compression).bytes * ceil_div(size.width, 4);
  std::optional<int> min_alpha;
  if (alpha_test || compression == Compression::bc1)
    min_alpha = min_passing_code(alpha_test.value_or(default_bc1_cutoff), 255);
  CompressionError total;
  for (int top = 0; top < size.height && out; top += band_height) {
    const int count = ceil_div(std::min(band_height, size.height - top), 4);
    std::string band(count * row_bytes, '\0');
    std::vector<CompressionError> errors(count);
    parallel_for(count, [&](int index) {
      const int first = top + 4 * index;
      RowConverter own = rows;
      Image four({size.width, std::min(4, size.height - first)}, rows.format());
      for (int y = 0; y < four.size().height; ++y)
        std::memcpy(four.row(y), own.at(first + y), rows.row_bytes());
      errors[index] = compress_block_row(four, compression, min_alpha, &band[index * row_bytes]);
    });
    for (const CompressionError& error : errors) total.add(error);
    out << band;
  }
  return total;
}

}  // namespace mipfold::io
