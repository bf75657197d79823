// BMP, TGA and GIF, through stb_image.
#include <stb_image.h>

#include <cstring>
#include <memory>

#include "core/geometry.hpp"
#include "io/decoding.hpp"
#include "io/orientation.hpp"

namespace mipfold::io {
namespace {

// stb_image reads zeros past the end of a file, so the end is watched for here.
struct Watched {
  Decoding& in;
  const char* its_buffer = nullptr;  // Which it fills whether or not it needs that much.
  bool has_ended = false;
};

constexpr stbi_io_callbacks watching{
    [](void* user, char* bytes, int count) {
      auto& watched = *static_cast<Watched*>(user);
      if (watched.its_buffer == nullptr) watched.its_buffer = bytes;
      const auto got = static_cast<int>(watched.in.read_some(bytes, std::max(count, 0)));
      watched.has_ended = watched.has_ended || (got < count && (got == 0 || bytes != watched.its_buffer));
      return got;
    },
    [](void* user, int count) {
      Decoding& in = static_cast<Watched*>(user)->in;
      in.seek(in.position() + count);
    },
    [](void* user) {
      const Decoding& in = static_cast<Watched*>(user)->in;
      return in.position() == in.size() ? 1 : 0;
    }};

// `densest` is the most pixels that a byte of the format can stand for.
void read_with_stb(Decoding& in, Size size, int channels, std::size_t densest) {
  in.seek(0);
  in.expect(area(size) / densest);
  Image& image = in.allocate(size, {channels_for(channels), Encoding::unorm8, Transfer::srgb});
  Watched watched{in};
  Size found;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_callbacks(&watching, &watched, &found.width, &found.height, nullptr, channels),
      stbi_image_free);
  if (watched.has_ended) refuse(cut_short);
  if (!pixels || found != size)
    refuse("it is damaged, or of a rare kind ({})", pixels ? "two sizes" : stbi_failure_reason());
  std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
}

struct StbHeader {
  Size size;
  int channels = 0;
};

StbHeader stb_header(Decoding& in, const char* otherwise) {
  in.seek(0);
  Watched watched{in};
  StbHeader header;
  if (stbi_info_from_callbacks(&watching, &watched, &header.size.width, &header.size.height,
                               &header.channels) == 0)
    refuse("{}", otherwise);
  // A BMP whose top row comes first has a negative height.
  header.size = Decoding::checked(header.size.width, std::abs(std::int64_t{header.size.height}));
  return header;
}

int byte_at(Decoding& in, std::uint64_t position) {
  in.seek(position);
  return in.byte();
}

}  // namespace

void read_bmp(Decoding& in) {
  if (const int compression = byte_at(in, 14) >= 40 ? byte_at(in, 30) : 0;
      compression == 1 || compression == 2)
    refuse("it is a run-length BMP, which mipfold does not read");
  const auto [size, channels] = stb_header(in, "it is a damaged BMP, or of a rare kind");
  read_with_stb(in, size, channels, 8);
}

void read_gif(Decoding& in) { read_with_stb(in, stb_header(in, "it is a damaged GIF").size, 4, 4096); }

void read_tga(Decoding& in) {
  auto [size, channels] =
      stb_header(in, "it is not a PNG, JPEG, TGA, BMP, PNM, HDR, EXR, DDS, KTX2 or GIF image");
  const int descriptor = byte_at(in, 17);
  // The fourth byte is only padding unless the header counts alpha bits.
  if (byte_at(in, 16) == 32 && channels == 4 && (descriptor & 15) == 0) channels = 3;
  read_with_stb(in, size, channels, 64);
  Orientation{.mirrors_x = (descriptor & 16) != 0}.turn(in.file.image);
}

}  // namespace mipfold::io
