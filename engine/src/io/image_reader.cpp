#include "io/image_reader.hpp"

#include <algorithm>
#include <istream>

#include "core/geometry.hpp"
#include "io/icc.hpp"

namespace mipfold::io {

ImageReader::ImageReader(std::istream& stream, const ReadOptions& options)
    : stream_(*stream.rdbuf()), options_(options) {
  size_ = std::max<std::streamoff>(0, stream_.pubseekoff(0, std::ios::end, std::ios::in));
  seek(0);
}

void ImageReader::seek(std::uint64_t position) {
  position_ = std::min(position, size_);
  stream_.pubseekpos(static_cast<std::streamoff>(position_), std::ios::in);
}

std::size_t ImageReader::read_some(void* bytes, std::size_t count) noexcept {
  try {
    count = stream_.sgetn(static_cast<char*>(bytes),
                          static_cast<std::streamsize>(std::min(count, size_ - position_)));
  } catch (const std::exception&) {
    count = 0;  // A read error counts as the end of the file.
  }
  position_ += count;
  return count;
}

void ImageReader::expect(std::uint64_t count) const {
  if (count > size_ - position_) refuse(truncated);
}

void ImageReader::read(std::span<std::byte> bytes) {
  if (read_some(bytes.data(), bytes.size()) != bytes.size()) refuse(truncated);
}

std::string ImageReader::text(std::uint64_t count) {
  expect(count);
  std::string bytes(count, '\0');
  read(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

int ImageReader::byte() {
  const int value = position_ < size_ ? stream_.sbumpc() : EOF;
  if (value == EOF) refuse(truncated);
  ++position_;
  return value;
}

Size checked_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) refuse("it has no pixels");
  check_size("it", width, height, ErrorCode::bad_file);
  return {static_cast<int>(width), static_cast<int>(height)};
}

TextureShape checked_shape(Size size, std::uint32_t levels, std::uint32_t layers, std::uint32_t faces) {
  if (layers > max_side || (faces > 1 && faces != 6))
    refuse("its header gives {} layers and {} faces", layers, faces);
  if (faces == 6 && size.width != size.height) refuse("it is a cube map whose faces are not square");
  if (const std::uint64_t slices = std::uint64_t{std::max(layers, 1U)} * std::max(faces, 1U);
      area(size) * slices > max_texels)
    refuse("it has {} images of {}, over the limit of 500 megapixels", slices, to_string(size));
  const auto count = [](std::uint32_t stored, int max) {
    return static_cast<int>(std::clamp<std::int64_t>(stored, 1, max));
  };
  return {count(levels, mip_level_count(size)), count(layers, max_side), count(faces, 6)};
}

Transfer ImageReader::take_profile(std::string profile) {
  if (profile.empty()) return Transfer::srgb;
  ColourTags& tags = file.metadata.colour;
  const Transfer transfer = read_profile(std::move(profile), tags);
  if (tags.curve && !tags.has_usable_curve())
    warn("has a colour profile without plain RGB or grey curves, so its values count as sRGB");
  return transfer;
}

Image* ImageReader::wanted_image(int level, int slice) {
  const int stored_slices = file.metadata.stored_shape.images_per_level();
  if (file.shape.images_per_level() < stored_slices)
    slice -= std::clamp(options_.part.slice.value_or(0), 0, stored_slices - 1);
  const bool is_wanted = level < file.shape.levels && slice >= 0 && slice < file.shape.images_per_level();
  return is_wanted ? &file.level(level)[slice] : nullptr;
}

Image& ImageReader::allocate(Size size, Format format, TextureShape shape) {
  using enum ReadOptions::Extent;
  file.metadata.stored_shape = shape;
  if (options_.extent == single_image || options_.extent == base_level) shape.levels = 1;
  if (options_.extent == single_image || options_.extent == mip_chain) shape.layers = shape.faces = 1;
  std::size_t texels = 0;
  for (int level = 0; level < shape.levels; ++level) texels += area(mip_size(size, level));
  // See decode_to_light().
  const std::size_t light_bytes =
      file.metadata.colour.has_usable_curve() ? sizeof(float) * channel_count(format) : 0;
  options_.reserve(texels * shape.images_per_level() * (texel_bytes(format) + light_bytes));
  file.shape = shape;
  for (int index = 0; index < shape.levels * shape.images_per_level(); ++index)
    file.images.emplace_back(mip_size(size, index / shape.images_per_level()), format);
  return file.image();
}

Channels channels_for(int count) {
  return std::array{Channels::r, Channels::grey_alpha, Channels::rgb, Channels::rgba}.at(count - 1);
}

}  // namespace mipfold::io
