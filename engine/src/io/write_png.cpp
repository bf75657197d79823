#include "io/write_png.hpp"

#include <png.h>

#include <bit>
#include <csetjmp>

#include "core/fail.hpp"
#include "core/format.hpp"
#include "core/geometry.hpp"
#include "core/texels.hpp"
#include "io/files.hpp"

namespace mipfold::io {
namespace {

// libpng's simplified writer is no use here: it takes 16-bit images as premultiplied.
class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder() { png_destroy_write_struct(&png_, &info_); }

  // libpng reports errors by longjmp, so nothing in here may need a destructor.
  bool encode(ImageView image, std::string& out) {
    if (info_ == nullptr || setjmp(png_jmpbuf(png_)) != 0) return false;
    png_set_write_fn(png_, &out, append, [](png_structp) {});
    constexpr std::array types{PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA, PNG_COLOR_TYPE_RGB,
                               PNG_COLOR_TYPE_RGBA};
    png_set_IHDR(png_, info_, image.size.width, image.size.height,
                 image.format.encoding == Encoding::unorm16 ? 16 : 8, types[channel_count(image.format) - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png_, info_);
    if constexpr (std::endian::native == std::endian::little) png_set_swap(png_);
    for (int y = 0; y < image.size.height; ++y)
      png_write_row(png_, reinterpret_cast<png_const_bytep>(image.row(y)));
    png_write_end(png_, nullptr);
    return true;
  }

 private:
  static void append(png_structp png, png_bytep bytes, std::size_t count) {
    static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(bytes), count);
  }

  png_structp png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info_ = png_create_info_struct(png_);
};

}  // namespace

Format png_format(Format format) {
  if (is_float(format)) format.transfer = Transfer::srgb;
  if (format.encoding != Encoding::unorm8) format.encoding = Encoding::unorm16;
  if (format.channels == Channels::rg) format.channels = Channels::rgb;
  return format;
}

std::string encode_png(ImageView image) {
  std::string content;
  if (!Encoder().encode(image, content))
    fail(ErrorCode::bad_file, "cannot encode {} as PNG", to_string(image.size));
  return content;
}

void write_png(const std::filesystem::path& path, ImageView image) { write_file(path, encode_png(image)); }

void write_as_png(const std::filesystem::path& path, const Image& image, const Rules& rules) {
  const Format format = png_format(image.format());
  write_png(path, format == image.format() ? image.view() : convert(image.view(), format, rules).view());
}

}  // namespace mipfold::io
