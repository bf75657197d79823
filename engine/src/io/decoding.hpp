#pragma once

#include <span>

#include "core/fail.hpp"
#include "core/format.hpp"
#include "io/read_image.hpp"

/// What the readers of the formats share. They throw only the cause, to which the file's name is then added.
namespace mipfold::io {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
  fail(ErrorCode::bad_file, cause, std::forward<Args>(args)...);
}
inline constexpr const char* cut_short = "it is cut short";

/// One file on its way in. It is read as it is decoded, so a header is judged before the rest is touched.
class Decoding {
 public:
  Decoding(std::istream& stream, const ReadOptions& options);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::uint64_t position() const { return position_; }
  /// It may be past the end.
  void seek(std::uint64_t position);
  /// Never throws, so C libraries may call it. Returns how many there were.
  std::size_t read_some(void* bytes, std::size_t count) noexcept;

  /// These refuse a file that ends too soon.
  void expect(std::uint64_t count) const;
  void read(std::span<std::byte> bytes);
  int byte();
  /// Little-endian.
  template <std::size_t Count>
  [[nodiscard]] std::array<std::uint32_t, Count> words() {
    std::array<std::uint32_t, Count> all{};
    for (std::uint32_t& word : all)
      for (int shift = 0; shift < 32; shift += 8) word |= static_cast<std::uint32_t>(byte()) << shift;
    return all;
  }

  /// Refuses a size that is empty or over the limit.
  [[nodiscard]] static Size checked(std::int64_t width, std::int64_t height);
  /// Makes the file's image.
  Image& allocate(Size size, Format format);
  [[nodiscard]] const BlockDecoder& block_decoder() const { return options_.decode_blocks; }

  ImageFile file;

 private:
  std::streambuf& stream_;
  const ReadOptions& options_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
};

/// Grey, grey with alpha, RGB or RGBA, for 1 to 4.
[[nodiscard]] Channels channels_for(int count);

void read_png(Decoding& in);
void read_jpeg(Decoding& in);
void read_bmp(Decoding& in);
void read_gif(Decoding& in);
void read_tga(Decoding& in);
void read_pnm(Decoding& in);
void read_radiance(Decoding& in);
void read_exr(Decoding& in);
void read_dds(Decoding& in);
void read_ktx2(Decoding& in);

}  // namespace mipfold::io
