#pragma once

#include <array>
#include <cmath>
#include <optional>
#include <string_view>

#include "io/row_converter.hpp"

/// Block compression for DDS and KTX2, through stb_dxt.
namespace mipfold::io {

enum class Compression { bc1, bc3, bc4, bc5 };
constexpr std::array<std::string_view, 4> names_in(Compression /*kind*/) {
  return {"bc1", "bc3", "bc4", "bc5"};
}

/// Throws ErrorCode::bad_request.
[[nodiscard]] Compression parse_compression(std::string_view name);

/// The differences between the 8-bit values before and after compression. The colour of texels that BC1 makes
/// transparent does not count.
struct CompressionError {
  int max = 0;
  double sum_of_squares = 0;
  std::size_t samples = 0;

  void add(const CompressionError& other);
  [[nodiscard]] double rms() const { return std::sqrt(sum_of_squares / static_cast<double>(samples)); }
};

/// The 8-bit format that goes into the blocks.
[[nodiscard]] Format format_to_compress(Compression compression, Format format);

struct BlockFormat;
[[nodiscard]] const BlockFormat& blocks_of(Compression compression);

/// Without an alpha test, BC1 makes texels with less alpha than this transparent.
inline constexpr double default_bc1_cutoff = 0.5;

/// Writes the image's blocks, using all cores. In BC1 and BC3, each texel stays on its side of `alpha_test`.
CompressionError write_blocks(std::ostream& out, const RowConverter& rows, Compression compression,
                              std::optional<double> alpha_test);

}  // namespace mipfold::io
