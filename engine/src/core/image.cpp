#include "mipfold/image.hpp"

#include <algorithm>
#include <cstring>

#include "core/geometry.hpp"
#include "core/task.hpp"
#include "core/texels.hpp"

namespace mipfold {

const std::byte* ImageView::row(int y) const {
  const std::size_t pitch = row_bytes != 0 ? row_bytes : texel_bytes(format) * size.width;
  return pixels + pitch * y;
}

Image::Image(Size size, Format format) : Image(unfilled_image(size, format)) {
  std::memset(bytes_.get(), 0, byte_count_);
}

Image unfilled_image(Size size, Format format) {
  check_shape(size, format);
  Image image;
  image.size_ = size;
  image.format_ = format;
  image.byte_count_ = area(size) * texel_bytes(format);
  image.bytes_.reset(new std::byte[image.byte_count_]);
  return image;
}

Image::Image(const Image& other)
    : Image(other.bytes_ ? unfilled_image(other.size_, other.format_) : Image()) {
  std::copy_n(other.bytes_.get(), byte_count_, bytes_.get());
}

std::byte* Image::row(int y) { return bytes_.get() + texel_bytes(format_) * size_.width * y; }

bool operator==(const Image& a, const Image& b) {
  return a.size_ == b.size_ && a.format_ == b.format_ && std::ranges::equal(a.bytes(), b.bytes());
}

}  // namespace mipfold
