#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "io/blocks.hpp"
#include "io/image_file.hpp"
#include "mipfold/error.hpp"

namespace mipfold::io {

struct ReadOptions {
  /// Called once the header has given the pixels' bytes, before they are allocated. It may wait, or throw.
  std::function<void(std::size_t bytes)> admit = [](std::size_t /*bytes*/) {};
  BlockDecoder decode_blocks = decode_blocks_in_gl;
};

/// Throws `code` for a size over the limit. The sides are wide, because a header may say anything.
void check_size(std::string_view name, std::int64_t width, std::int64_t height, ErrorCode code);

/// Both go by the content, and throw ErrorCode::bad_file with the name and the cause. Any thread may call
/// them.
[[nodiscard]] ImageFile read_image(const std::filesystem::path& path, const ReadOptions& options = {});
/// The stream must be able to seek.
[[nodiscard]] ImageFile decode_image(const std::string& name, std::istream& stream,
                                     const ReadOptions& options);
/// Whether it starts as a format that is read does. TGA has no such mark.
[[nodiscard]] bool looks_like_image(const std::filesystem::path& path);

}  // namespace mipfold::io
