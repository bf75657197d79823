#pragma once

#include <functional>
#include <span>

#include "mipfold/image.hpp"

namespace mipfold::io {

/// Compressed blocks of 4×4 texels.
enum class Blocks { bc1_opaque, bc1, bc2, bc3, bc4, bc4_signed, bc5, bc5_signed, bc6, bc6_signed, bc7 };

[[nodiscard]] constexpr std::size_t block_bytes(Blocks blocks) {
  return blocks == Blocks::bc1_opaque || blocks == Blocks::bc1 || blocks == Blocks::bc4 ||
                 blocks == Blocks::bc4_signed
             ? 8
             : 16;
}

/// Fills the image, calling `next_row` for each row of blocks from the top.
using BlockDecoder = std::function<void(
    Blocks blocks, const std::function<void(std::span<std::byte>)>& next_row, Image& image)>;

/// In a context and on a thread of its own, so that it leaves the caller's alone. Throws Error with the
/// cause.
void decode_blocks_in_gl(Blocks blocks, const std::function<void(std::span<std::byte>)>& next_row,
                         Image& image);

}  // namespace mipfold::io
