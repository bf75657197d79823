#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <memory>

#include "io/codec.hpp"
#include "io/orientation.hpp"

namespace mipfold::io {
namespace {

template <class Object>
using WebpOwner = std::unique_ptr<Object, void (*)(Object*)>;

WebPData webp_data(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

std::string webp_chunk(const WebPDemuxer* file, const char* name) {
  WebPChunkIterator found;
  if (WebPDemuxGetChunk(file, name, 1, &found) == 0) return {};
  std::string bytes(found.chunk.bytes, found.chunk.bytes + found.chunk.size);
  WebPDemuxReleaseChunkIterator(&found);
  return bytes;
}

// The first frame of an animation may cover only a part of the image. The rest is transparent.
void read_webp(ImageReader& in) {
  in.seek(4);
  const std::uint64_t length = std::uint64_t{in.word()} + 8;
  in.seek(0);
  const std::string bytes = in.text(length);
  const WebPData data = webp_data(bytes);
  const WebpOwner<WebPDemuxer> file(WebPDemux(&data), WebPDemuxDelete);
  WebPIterator frame;
  if (!file || WebPDemuxGetFrame(file.get(), 1, &frame) == 0) refuse("it is a damaged WebP");
  const WebpOwner<WebPIterator> frame_owner(&frame, WebPDemuxReleaseIterator);
  const Size size = checked_size(WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_WIDTH),
                                 WebPDemuxGetI(file.get(), WEBP_FF_CANVAS_HEIGHT));
  if (frame.num_frames > 1) in.warn(only_first_frame);
  const bool has_alpha = frame.has_alpha != 0 || Size{frame.width, frame.height} != size;
  const Transfer transfer = in.take_profile(webp_chunk(file.get(), "ICCP"));
  Image& image = in.allocate(size, {has_alpha ? Channels::rgba : Channels::rgb, Encoding::unorm8, transfer});
  const std::size_t texel = texel_bytes(image.format());
  const std::span target =
      image.bytes().subspan(texel * (static_cast<std::size_t>(frame.y_offset) * size.width + frame.x_offset));
  if ((has_alpha ? WebPDecodeRGBAInto : WebPDecodeRGBInto)(
          frame.fragment.bytes, frame.fragment.size, reinterpret_cast<std::uint8_t*>(target.data()),
          target.size(), static_cast<int>(texel * size.width)) == nullptr)
    refuse("it is a damaged WebP");
  if (const std::string exif = webp_chunk(file.get(), "EXIF"); !exif.empty())
    Exif::read({webp_data(exif).bytes, exif.size()}).orientation.turn(image);
}

// Without a quality it is lossless.
std::string encode_webp(RowConverter& rows, std::optional<int> quality) {
  const auto [width, height] = rows.size();
  if (std::max(width, height) > WEBP_MAX_DIMENSION)
    refuse("it is over WebP's limit of {} pixels per side", WEBP_MAX_DIMENSION);
  WebPConfig config;
  WebPPicture picture;
  if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0) refuse("libwebp has another version");
  const WebpOwner<WebPPicture> picture_owner(&picture, WebPPictureFree);
  config.lossless = quality ? 0 : 1;
  if (quality) config.quality = static_cast<float>(*quality);
  config.exact = 1;  // A sampler blends in the colour of transparent texels, so it must stay.
  picture.use_argb = 1;
  picture.width = width;
  picture.height = height;
  if (WebPPictureAlloc(&picture) == 0) throw std::bad_alloc();
  for (int y = 0; y < height; ++y) {
    const auto* from = reinterpret_cast<const std::uint8_t*>(rows.at(y));
    const int channels = channel_count(rows.format());
    for (int x = 0; x < width; ++x, from += channels)
      picture.argb[static_cast<std::size_t>(y) * picture.argb_stride + x] =
          (channels == 4 ? from[3] : 255U) << 24 | from[0] << 16 | from[1] << 8 | from[2];
  }
  WebPMemoryWriter memory;
  WebPMemoryWriterInit(&memory);
  const WebpOwner<WebPMemoryWriter> memory_owner(&memory, WebPMemoryWriterClear);
  picture.writer = WebPMemoryWrite;
  picture.custom_ptr = &memory;
  if (WebPEncode(&config, &picture) == 0)
    refuse("libwebp failed with error {}", static_cast<int>(picture.error_code));
  return {memory.mem, memory.mem + memory.size};
}

void write_webp(std::ofstream& out, WriteJob& job) {
  const std::string image = encode_webp(job.images.front(), job.quality);
  const WebPData image_data = webp_data(image);
  const WebPData profile = webp_data(job.metadata.colour.profile);
  const WebpOwner<WebPMux> mux(WebPMuxCreate(&image_data, 0), WebPMuxDelete);
  WebPData whole{};
  const WebpOwner<WebPData> whole_owner(&whole, WebPDataClear);
  if (!mux || (profile.size != 0 && WebPMuxSetChunk(mux.get(), "ICCP", &profile, 0) != WEBP_MUX_OK) ||
      WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK)
    refuse("libwebp could not assemble the file");
  out.write(reinterpret_cast<const char*>(whole.bytes), static_cast<std::streamsize>(whole.size));
}

Format nearest_webp_format(Format format) {
  return {alpha_channel(format) ? Channels::rgba : Channels::rgb, Encoding::unorm8, format.transfer};
}

}  // namespace

extern const Codec webp_codec{.read = read_webp,
                              .write = write_webp,
                              .nearest_format = nearest_webp_format,
                              .alpha = Alpha::straight,
                              .tagging = Tagging::profile};

}  // namespace mipfold::io
