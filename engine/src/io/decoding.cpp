#include "io/decoding.hpp"

#include <istream>

#include "core/geometry.hpp"

namespace mipfold::io {

Decoding::Decoding(std::istream& stream, const ReadOptions& options)
    : stream_(*stream.rdbuf()), options_(options) {
  size_ = std::max<std::streamoff>(0, stream_.pubseekoff(0, std::ios::end, std::ios::in));
  seek(0);
}

void Decoding::seek(std::uint64_t position) {
  position_ = std::min(position, size_);
  stream_.pubseekpos(static_cast<std::streamoff>(position_), std::ios::in);
}

std::size_t Decoding::read_some(void* bytes, std::size_t count) noexcept {
  try {
    count = stream_.sgetn(static_cast<char*>(bytes),
                          static_cast<std::streamsize>(std::min(count, size_ - position_)));
  } catch (const std::exception&) {
    count = 0;  // A failing disk ends the file here.
  }
  position_ += count;
  return count;
}

void Decoding::expect(std::uint64_t count) const {
  if (count > size_ - position_) refuse(cut_short);
}

void Decoding::read(std::span<std::byte> bytes) {
  if (read_some(bytes.data(), bytes.size()) != bytes.size()) refuse(cut_short);
}

int Decoding::byte() {
  const int value = position_ < size_ ? stream_.sbumpc() : EOF;
  if (value == EOF) refuse(cut_short);
  ++position_;
  return value;
}

Size Decoding::checked(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) refuse("it has no pixels");
  check_size("it", width, height, ErrorCode::bad_file);
  return {static_cast<int>(width), static_cast<int>(height)};
}

Image& Decoding::allocate(Size size, Format format) {
  options_.admit(area(size) * texel_bytes(format));
  return file.image = Image(size, format);
}

Channels channels_for(int count) {
  return std::array{Channels::r, Channels::grey_alpha, Channels::rgb, Channels::rgba}.at(count - 1);
}

}  // namespace mipfold::io
