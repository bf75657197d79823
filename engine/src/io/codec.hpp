#pragma once

#include <fstream>

#include "io/compression.hpp"
#include "io/image_reader.hpp"

namespace mipfold::io {

/// The content of a file that is being written.
struct WriteJob : Texture<RowConverter> {
  Metadata metadata{};  ///< Only what this type of file can say.
  std::optional<int> quality{};
  std::optional<Compression> compression{};
  std::optional<double> alpha_test{};  ///< The threshold that compression must respect.
  CompressionError error{};
  std::vector<std::string> warnings{};  ///< Each follows the file's name.

  void loses(std::string_view what) { warnings.push_back(fmt::format("loses {}", what)); }
  /// Writes one image of a texture, as rows or as compressed blocks.
  void write_image(std::ostream& out, RowConverter& image) {
    compression ? error.add(write_blocks(out, image, *compression, alpha_test)) : image.write_all(out);
  }
};

/// How a type of file describes colour.
enum class Tagging {
  srgb_or_linear,
  primaries,  ///< It is always linear.
  ktx2_codes,
  profile,
  profile_and_png_chunks,
};

/// Reads and writes one file type. Its functions throw Error with the cause.
struct Codec {
  void (*read)(ImageReader& in) = nullptr;
  /// Null if the type is only read. The members below apply only to writing.
  void (*write)(std::ofstream& out, WriteJob& job) = nullptr;
  /// The closest format that the type can store. `write` receives its images in that format.
  Format (*nearest_format)(Format format) = nullptr;
  /// Set if the type allows only premultiplied alpha, or in its integer formats only straight alpha.
  Alpha alpha = Alpha::automatic;
  Tagging tagging = Tagging::srgb_or_linear;
  bool holds_textures = false;  ///< Whether it stores levels, layers and faces, for a GPU to sample.
  bool holds_framing = false;
  bool has_unsigned_floats = false;
};

/// Little-endian.
inline void put_words(std::ostream& out, std::span<const std::uint32_t> words) {
  for (const std::uint32_t word : words)
    for (int shift = 0; shift < 32; shift += 8) out.put(static_cast<char>(word >> shift));
}

}  // namespace mipfold::io
