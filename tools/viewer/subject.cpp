#include "viewer/subject.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "mipfold/reduce.hpp"

namespace mipfold::viewer {

Subject::Subject(Devices& devices, std::string name, Image image)
    : name_(std::move(name)), source_(devices, std::move(image)) {
  const ImageView view = source_.image().view();
  if (!source_.fits_gl())
    fail(ErrorCode::unsupported,
         "{}: {} is too large for a texture on {}; `mipfold reduce` can still shrink it", name_,
         to_string(view.size), devices.gl().renderer());
  std::vector<Image> levels;
  // The screen shows every integer format as sRGB.
  const Rules as_shown{.color = is_float(view.format) ? Color::linear : Color::srgb,
                       .non_finite = NonFinite::zero};
  devices.offload([&] { levels = reduce(view, {Mips{}, as_shown}); });
  for (const Image& level : levels)
    gl::upload(smaller_.emplace_back(level.size(), gl::storage_format(view.format)).region(), level.view());
  static_cast<void>(source_.texture());
}

void Subject::move_to(int shift) {
  const Size size = image().size();
  const int by = ((shift - shift_) % size.width + size.width) % size.width;
  shift_ = shift;
  source_.edit([&](Image& pixels) {
    std::vector<std::byte> leaving(texel_bytes(pixels.format()) * by);
    for (int y = 0; y < size.height; ++y) {
      const std::span row(pixels.row(y), texel_bytes(pixels.format()) * size.width);
      std::ranges::copy(row.last(leaving.size()), leaving.begin());
      std::shift_right(row.begin(), row.end(), std::ssize(leaving));
      std::ranges::copy(leaving, row.begin());
    }
  });
}

Subject::Layer Subject::layer_for(double texels_a_pixel) {
  const int level = std::min(static_cast<int>(std::floor(std::log2(texels_a_pixel / 1.5))),
                             static_cast<int>(smaller_.size()));
  if (level < 1) return {source_.texture(), 0};
  const gl::Texture& texture = smaller_[level - 1];
  const int width = image().size().width;
  return {texture, static_cast<double>(shift_ % width) / width * texture.size().width};
}

}  // namespace mipfold::viewer
