#pragma once

#include <fstream>

#include "core/texels.hpp"
#include "io/image_file.hpp"

/// What the writers of the formats share.
namespace mipfold::io {

/// An image in the format that a file wants, converted a row at a time, so that no second copy is held.
class Rows {
 public:
  Rows(ImageView image, Format format, Conversion conversion, AlphaChange alpha)
      : image_(image), format_(format), conversion_(conversion), alpha_(alpha) {}

  [[nodiscard]] Size size() const { return image_.size; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] std::size_t row_bytes() const { return texel_bytes(format_) * image_.size.width; }
  /// Valid until the next call.
  [[nodiscard]] const std::byte* at(int y) {
    if (format_.channels == image_.format.channels && format_.encoding == image_.format.encoding &&
        alpha_ == AlphaChange::none)
      return image_.row(y);
    row_.resize(row_bytes());
    convert_row(image_, y, format_, conversion_, alpha_, row_.data());
    return row_.data();
  }
  void write_all(std::ostream& out) {
    for (int y = 0; y < size().height && out; ++y)
      out.write(reinterpret_cast<const char*>(at(y)), static_cast<std::streamsize>(row_bytes()));
  }

 private:
  ImageView image_;
  Format format_;
  Conversion conversion_;
  AlphaChange alpha_;
  std::vector<std::byte> row_;
};

/// One file's content. Only DDS and KTX2 get more than one level.
struct Content {
  std::vector<Rows> levels;
  Tags tags;
  int quality = 0;
  std::vector<std::string> losses{};  ///< Each completes "NAME loses …".
};

/// Each throws Error with the cause.
void encode_png(std::ostream& out, Content& content);
void encode_jpeg(std::ostream& out, Content& content);
void encode_radiance(std::ostream& out, Content& content);
void encode_exr(std::ofstream& out, Content& content);
void encode_dds(std::ostream& out, Content& content);
void encode_ktx2(std::ostream& out, Content& content);

/// Little-endian.
inline void put_words(std::ostream& out, std::span<const std::uint32_t> words) {
  for (const std::uint32_t word : words)
    for (int shift = 0; shift < 32; shift += 8) out.put(static_cast<char>(word >> shift));
}

}  // namespace mipfold::io
