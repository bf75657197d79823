#include "mipfold/image.hpp"

#include "core/geometry.hpp"
#include "core/task.hpp"

namespace mipfold {

const std::byte* ImageView::row(int y) const {
  const std::size_t pitch = row_bytes != 0 ? row_bytes : texel_bytes(format) * size.width;
  return pixels + pitch * y;
}

Image::Image(Size size, Format format) : size_(size), format_(format) {
  check_shape(size, format);
  bytes_.resize(area(size) * texel_bytes(format));
}

std::byte* Image::row(int y) { return bytes_.data() + texel_bytes(format_) * size_.width * y; }

}  // namespace mipfold
