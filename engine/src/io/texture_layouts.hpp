#pragma once

#include <variant>

#include "io/decoding.hpp"

/// How DDS and KTX2 lay out texels, and the numbers that each knows a layout by.
namespace mipfold::io {

/// Channels as bit fields of a little-endian word: red or grey, green, blue and alpha.
struct Masks {
  int bytes = 0;
  std::array<std::uint32_t, 4> channels{};
};

struct TextureLayout {
  std::uint32_t vulkan = 0;  ///< 0 where KTX2 has no such format.
  std::uint32_t dxgi = 0;    ///< 0 where DDS has none.
  Format format;             ///< Once it is decoded.
  std::variant<std::monostate, Masks, Blocks> packing{};

  [[nodiscard]] std::uint32_t number_in(FileType type) const { return type == FileType::dds ? dxgi : vulkan; }
  [[nodiscard]] std::uint64_t bytes_of(Size size) const;
  /// Reads one level from where the file stands.
  void read(Decoding& in, Size size) const;
};

/// Both return null if there is none.
[[nodiscard]] const TextureLayout* layout_numbered(FileType type, std::uint32_t number);
/// One that stores the format as it is. Only 8-bit formats differ by their transfer.
[[nodiscard]] const TextureLayout* layout_for(FileType type, Format format);

}  // namespace mipfold::io
