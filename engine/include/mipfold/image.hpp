#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#ifndef __cpp_impl_three_way_comparison
#error "mipfold needs C++20"
#endif

namespace mipfold {

struct Size {
  int width = 0;
  int height = 0;
  friend bool operator==(Size, Size) = default;
};

/// `rg` is two unrelated channels; in `grey_alpha` the second is alpha.
enum class Channels { r, rg, grey_alpha, rgb, rgba };

/// Samples are in the host's byte order. r11g11b10f and rgb10a2 pack a texel into 32 bits, red lowest, as
/// OpenGL does.
enum class Encoding { unorm8, unorm16, half, float32, r11g11b10f, rgb10a2 };

enum class Transfer { linear, srgb };

struct Format {
  Channels channels = Channels::rgba;
  Encoding encoding = Encoding::unorm8;
  Transfer transfer =
      Transfer::srgb;  ///< Only for integers. Floats are linear, unless Color::srgb is asked for.
  friend bool operator==(Format, Format) = default;
};

[[nodiscard]] std::size_t texel_bytes(Format format);

/// Pixels that the view does not own, top row first.
struct ImageView {
  Size size{};
  Format format{};
  const std::byte* pixels = nullptr;
  std::size_t row_bytes = 0;  ///< From one row to the next; 0 means that rows are not padded.

  [[nodiscard]] const std::byte* row(int y) const;
};

/// Owned pixels, top row first, with no padding.
class Image {
 public:
  Image() = default;
  /// Filled with zeros. Throws if a side is not positive or the format does not exist.
  Image(Size size, Format format);

  Image(const Image& other);
  Image& operator=(const Image& other) { return *this = Image(other); }
  Image(Image&&) noexcept = default;
  Image& operator=(Image&&) noexcept = default;
  ~Image() = default;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] std::span<std::byte> bytes() { return {bytes_.get(), byte_count()}; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return {bytes_.get(), byte_count()}; }
  [[nodiscard]] std::byte* row(int y);
  [[nodiscard]] ImageView view() const { return {size_, format_, bytes_.get()}; }

  friend bool operator==(const Image& a, const Image& b);

 private:
  friend Image unfilled_image(Size size, Format format);

  [[nodiscard]] std::size_t byte_count() const { return bytes_ ? byte_count_ : 0; }

  Size size_;
  Format format_;
  std::size_t byte_count_ = 0;
  std::unique_ptr<std::byte[]> bytes_;  // NOLINT(*-avoid-c-arrays): a vector always fills its memory.
};

}  // namespace mipfold
