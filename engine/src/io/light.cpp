#include "io/light.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "core/texels.hpp"
#include "io/icc.hpp"

namespace mipfold::io {
namespace {

constexpr int max_table_code = 65535;

template <class Sample>
void decode_row(const CurveTable& table, const Image& image, int y, Image& light) {
  constexpr std::size_t scale = sizeof(Sample) == 1 ? 257 : 1;
  const int channels = channel_count(image.format());
  const int colours = colour_count(image.format());
  const auto* from = reinterpret_cast<const Sample*>(image.view().row(y));
  auto* to = reinterpret_cast<float*>(light.row(y));
  for (int x = image.size().width; x > 0; --x)
    for (int c = 0; c < channels; ++c) {
      const std::size_t code = scale * *from++;
      *to++ = c < colours ? table.to_light(c, code) : static_cast<float>(code) / max_table_code;
    }
}

}  // namespace

CurveTable::CurveTable(const ColourTags& tags, Transfer transfer) {
  const Curve plain{transfer == Transfer::srgb ? Curve::Kind::srgb : Curve::Kind::linear};
  const Curve curve = tags.has_usable_curve() ? tags.curve.value_or(plain) : plain;
  if (curve.kind == Curve::Kind::profile) {
    light_ = sample_profile_curves(tags.profile, max_table_code + 1);
    return;
  }
  std::vector<float>& light = light_.emplace_back(max_table_code + 1);
  for (int code = 0; code <= max_table_code; ++code)
    light[code] = static_cast<float>(curve.to_light(static_cast<double>(code) / max_table_code));
}

float CurveTable::to_stored(int channel, float light) const {
  const std::vector<float>& table = of(channel);
  const auto above = std::ranges::lower_bound(table, light);
  if (above == table.begin()) return 0;
  if (above == table.end()) return 1;
  const double short_by = (*above - light) / (*above - above[-1]);
  return static_cast<float>((static_cast<double>(above - table.begin()) - short_by) / max_table_code);
}

void decode_to_light(ImageFile& file) {
  const Format stored = file.image().format();
  if (is_float(stored)) return;
  const CurveTable table(file.metadata.colour, stored.transfer);
  for (Image& image : file.images) {
    if (is_packed(stored))
      image = convert(image.view(), {stored.channels, Encoding::unorm16}, Conversion::keep_numbers);
    Image light(image.size(), {stored.channels, Encoding::float32, Transfer::linear});
    const auto decode =
        stored.encoding == Encoding::unorm8 ? decode_row<std::uint8_t> : decode_row<std::uint16_t>;
    parallel_for(image.size().height, [&](int y) { decode(table, image, y, light); });
    image = std::move(light);
  }
  file.metadata.stored_format = stored;
}

void divide_by_alpha(Image& image) {
  const int alpha = colour_count(image.format());
  change_texels(image, [&](Texel& texel) {
    for (int c = 0; c < alpha && texel[alpha] > 0; ++c) texel[c] /= texel[alpha];
  });
}

}  // namespace mipfold::io
