#include <algorithm>
#include <utility>

#include "core/geometry.hpp"
#include "io/codec.hpp"
#include "io/dds_header.hpp"

namespace mipfold::io {
namespace {

constexpr std::uint32_t dds_has_pitch = 0x8;
constexpr std::uint32_t dds_has_linear_size = 0x80000;
constexpr std::uint32_t dds_counts_levels = 0x20000;
constexpr std::uint32_t dds_is_cube = 0x200;
constexpr std::uint32_t dds_all_faces = 0xfc00;
constexpr std::uint32_t dds_is_volume = 0x200000;
constexpr std::uint32_t dx10_is_cube = 0x4;
constexpr std::uint32_t dx10_2d = 3;

enum Dx10Alpha : std::uint32_t { dx10_unknown, dx10_straight, dx10_premultiplied, dx10_opaque, dx10_custom };

// Where the images lie. DDS stores the whole mip chain of one face before the next face.
struct DdsStorage {
  TextureLayout layout;
  Size size;
  TextureShape shape;
  std::uint64_t row_alignment = 1;

  [[nodiscard]] std::uint64_t padding(int level) const {
    const std::uint64_t row = layout.bytes_of({mip_size(size, level).width, 1});
    return ceil_div(row, row_alignment) * row_alignment - row;
  }
  [[nodiscard]] std::uint64_t bytes_of(int level) const {
    return layout.bytes_of(mip_size(size, level)) + padding(level) * mip_size(size, level).height;
  }
  [[nodiscard]] std::uint64_t bytes() const {
    std::uint64_t sum = 0;
    for (int level = 0; level < shape.levels; ++level) sum += bytes_of(level);
    return sum * shape.images_per_level();
  }
};

// Rows should be unpadded, but some writers pad them. Many write a wrong pitch, so the file's length must
// agree.
std::uint64_t row_alignment(DdsStorage storage, const DdsHeader& header, std::uint64_t data_bytes) {
  if (storage.layout.is_compressed() || storage.bytes() >= data_bytes) return 1;
  const std::uint64_t row = storage.layout.bytes_of({storage.size.width, 1});
  const std::uint64_t pitch = header[dds_pitch];
  for (storage.row_alignment = 2; storage.row_alignment <= 512; storage.row_alignment *= 2) {
    const bool is_plausible = row + storage.padding(0) == pitch || storage.row_alignment == 4;
    if (is_plausible && storage.bytes() == data_bytes) return storage.row_alignment;
  }
  if ((header[dds_flags] & dds_has_pitch) == 0 || pitch <= row || pitch * storage.size.height > data_bytes)
    return 1;
  if (storage.shape.levels > 1)
    refuse("it is a DDS with padded rows, whose length does not match its header");
  return pitch;
}

// Only a single chain can be cut short. In a cube or an array, the count also says where the next face
// starts.
void drop_missing_levels(ImageReader& in, DdsStorage& storage, const DdsHeader& header) {
  const std::uint64_t data_bytes = in.size() - in.position();
  const int declared = storage.shape.levels;
  if (storage.bytes() <= data_bytes) return;
  if ((header[dds_flags] & dds_counts_levels) == 0) {
    storage.shape.levels = 1;
  } else if (storage.shape.images_per_level() == 1) {
    while (storage.shape.levels > 1 && storage.bytes() > data_bytes) --storage.shape.levels;
    in.warn("holds only {} of the {} mip levels that it declares", storage.shape.levels, declared);
  }
  in.expect(storage.bytes());
}

void read_dds(ImageReader& in) {
  const DdsHeader header = in.words<dds_words>();
  const Size size = checked_size(header[dds_width], header[dds_height]);
  const std::uint32_t code = dds_format_code(header, in.size() - in.position());
  const bool is_dx10 = code == four_cc("DX10");
  const auto [dxgi, dimension, flags, layers, more_flags] =
      is_dx10 ? in.words<5>() : std::array<std::uint32_t, 5>{};
  const std::uint32_t caps2 = header[dds_caps2];
  if (((caps2 & dds_is_volume) != 0 || dimension > dx10_2d) && header[dds_depth] > 1)
    refuse("it is a 3D texture, which mipfold does not read");
  const bool is_cube = (caps2 & dds_is_cube) != 0 || (flags & dx10_is_cube) != 0;
  if (is_cube && !is_dx10 && (caps2 & dds_all_faces) != dds_all_faces)
    refuse("it is a cube map with missing faces");
  DdsStorage storage{is_dx10 ? dxgi_layout(dxgi) : legacy_dds_layout(header, code), size,
                     checked_shape(size, header[dds_levels], layers, is_cube ? 6 : 1)};
  if (storage.shape.images_per_level() > 1 && std::cmp_greater(header[dds_levels], storage.shape.levels))
    refuse("it is a damaged DDS: it cannot have {} mip levels", header[dds_levels]);
  drop_missing_levels(in, storage, header);
  storage.row_alignment = row_alignment(storage, header, in.size() - in.position());

  const std::uint32_t alpha =
      code == four_cc("DXT2") || code == four_cc("DXT4") ? dx10_premultiplied : more_flags & 7;
  Metadata& metadata = in.file.metadata;
  storage.layout.describe(metadata);
  if (alpha == dx10_premultiplied) metadata.alpha = Alpha::premultiplied;
  if (alpha == dx10_custom) metadata.alpha = Alpha::independent;
  in.allocate(size, storage.layout.format, storage.shape);
  for (int slice = 0; slice < storage.shape.images_per_level(); ++slice)
    for (int level = 0; level < storage.shape.levels; ++level) {
      Image* image = in.wanted_image(level, slice);
      image != nullptr ? storage.layout.read(in, *image, storage.padding(level))
                       : in.skip(storage.bytes_of(level));
    }
  if (alpha == dx10_opaque && alpha_channel(storage.layout.format))
    for (Image& image : in.file.images) change_texels(image, [](Texel& texel) { texel[3] = 1; });
}

// It always writes the DX10 header, because the legacy header has no sRGB flag.
void write_dds(std::ofstream& out, WriteJob& job) {
  const RowConverter& first = job.images.front();
  const Size size = first.size();
  const TextureLayout& layout = layout_to_write(&TextureLayout::dxgi, first.format(), job.compression);
  const bool is_cube = job.shape.faces == 6;
  if (first.format().transfer == Transfer::srgb && first.format().encoding != Encoding::unorm8)
    job.loses("its sRGB tag, which DDS has only for 8-bit formats");
  if (job.compression && (size.width % 4 != 0 || size.height % 4 != 0))
    job.warnings.push_back(
        fmt::format("is {}, and Direct3D 11 loads compressed textures only if their sides are multiples of 4",
                    to_string(size)));
  DdsHeader header{four_cc("DDS "), 124};
  // It has caps, a size and a format.
  header[dds_flags] = 0x1007 | dds_counts_levels | (job.compression ? dds_has_linear_size : dds_has_pitch);
  header[dds_height] = size.height;
  header[dds_width] = size.width;
  header[dds_pitch] = static_cast<std::uint32_t>(job.compression ? layout.bytes_of(size) : first.row_bytes());
  header[dds_levels] = job.shape.levels;
  header[dds_pixel_length] = 32;
  header[dds_pixel_flags] = dds_has_four_cc;
  header[dds_four_cc] = four_cc("DX10");
  // DDSCAPS_TEXTURE, with MIPMAP and COMPLEX where they apply.
  header[dds_caps] = 0x1000 | (job.shape.levels > 1 ? 0x400008 : 0) | (is_cube ? 0x8 : 0);
  header[dds_caps2] = is_cube ? dds_is_cube | dds_all_faces : 0;
  put_words(out, header);
  // Older loaders refuse any alpha mode but 0, so straight alpha is left unspecified.
  const std::uint32_t alpha = job.metadata.alpha == Alpha::premultiplied ? dx10_premultiplied
                              : job.metadata.alpha == Alpha::independent ? dx10_custom
                                                                         : dx10_unknown;
  put_words(out, std::array{layout.dxgi, dx10_2d, is_cube ? dx10_is_cube : 0,
                            static_cast<std::uint32_t>(job.shape.layers), alpha});
  for (int slice = 0; slice < job.shape.images_per_level(); ++slice)
    for (int level = 0; level < job.shape.levels; ++level) job.write_image(out, job.level(level)[slice]);
}

}  // namespace

extern const Codec dds_codec{
    .read = read_dds,
    .write = write_dds,
    .nearest_format = [](Format format) { return nearest_texture_format(&TextureLayout::dxgi, format); },
    .holds_textures = true};

}  // namespace mipfold::io
