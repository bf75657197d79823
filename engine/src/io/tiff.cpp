#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <cstring>
#include <memory>

#include "core/geometry.hpp"
#include "io/codec.hpp"
#include "io/light.hpp"
#include "io/masks.hpp"
#include "io/orientation.hpp"

namespace mipfold::io {
namespace {

class Tiff {
 public:
  explicit Tiff(ImageReader& in) : is_reading_(true) {
    const auto read = [](thandle_t file, void* bytes, tmsize_t count) {
      return static_cast<tmsize_t>(static_cast<ImageReader*>(file)->read_some(bytes, count));
    };
    const auto seek = [](thandle_t file, toff_t offset, int from) -> toff_t {
      auto& reader = *static_cast<ImageReader*>(file);
      reader.seek(offset + (from == SEEK_CUR ? reader.position() : from == SEEK_END ? reader.size() : 0));
      return reader.position();
    };
    open("r", &in, read, transfer_nothing, seek,
         [](thandle_t file) -> toff_t { return static_cast<ImageReader*>(file)->size(); });
  }

  Tiff(std::ostream& out, const char* mode) {
    const auto write = [](thandle_t file, void* bytes, tmsize_t count) -> tmsize_t {
      return static_cast<std::ostream*>(file)->write(static_cast<const char*>(bytes), count) ? count : 0;
    };
    const auto seek = [](thandle_t file, toff_t offset, int from) -> toff_t {
      const auto start = from == SEEK_CUR ? std::ios::cur : from == SEEK_END ? std::ios::end : std::ios::beg;
      return static_cast<std::ostream*>(file)->seekp(static_cast<std::streamoff>(offset), start).tellp();
    };
    open(mode, &out, transfer_nothing, write, seek, [](thandle_t) -> toff_t { return 0; });
  }
  Tiff(const Tiff&) = delete;
  Tiff& operator=(const Tiff&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  void check(bool has_worked) const {
    if (has_worked) return;
    if (is_reading_) refuse("it is a damaged TIFF or an unsupported variant ({})", cause_.data());
    refuse("{}", cause_.data());
  }

  /// The tag's default if the file lacks it, and 0 if it has none.
  template <class Value = std::uint16_t>
  [[nodiscard]] Value field(std::uint32_t tag) const {
    Value value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  template <class... Values>
  void set(std::uint32_t tag, Values... values) const {
    check(TIFFSetField(get(), tag, values...) == 1);
  }

 private:
  using Cause = std::array<char, 1024>;

  static tmsize_t transfer_nothing(thandle_t /*file*/, void* /*bytes*/, tmsize_t /*count*/) { return 0; }

  void open(const char* mode, thandle_t file, TIFFReadWriteProc read, TIFFReadWriteProc write,
            TIFFSeekProc seek, TIFFSizeProc size) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    const auto keep_cause = [](TIFF*, void* cause, const char*, const char* text, std::va_list values) {
      std::vsnprintf(static_cast<Cause*>(cause)->data(), sizeof(Cause), text, values);
      return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_cause, &cause_);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, std::va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, file, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
  }

  bool is_reading_ = false;
  Cause cause_{};
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

// A file is stored as strips or as tiles. Either is a "block" here.
struct TiffLayout {
  explicit TiffLayout(const Tiff& tiff)
      : size(checked_size(tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                          tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH))),
        is_tiled(TIFFIsTiled(tiff.get()) != 0),
        block(is_tiled ? checked_size(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH),
                                      tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH))
                       : checked_size(size.width,
                                      std::min<std::int64_t>(tiff.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                                             size.height))),
        is_planar(tiff.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        samples(tiff.field(TIFFTAG_SAMPLESPERPIXEL)),
        bits(tiff.field(TIFFTAG_BITSPERSAMPLE)),
        number(tiff.field(TIFFTAG_SAMPLEFORMAT)),
        photometric(tiff.field(TIFFTAG_PHOTOMETRIC)) {}

  [[nodiscard]] bool is_grey() const {
    return photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE;
  }
  [[nodiscard]] int colours() const { return is_grey() ? 1 : 3; }
  [[nodiscard]] bool is_float() const { return number == SAMPLEFORMAT_IEEEFP; }
  /// Whether its samples are the channels of one of mipfold's formats.
  [[nodiscard]] bool is_plain() const {
    const bool has_encoding = is_float() ? bits == 16 || bits == 32 || bits == 64 : bits == 8 || bits == 16;
    return has_encoding && (is_grey() || photometric == PHOTOMETRIC_RGB) && samples >= colours();
  }
  [[nodiscard]] Encoding encoding() const {
    if (is_float()) return bits == 16 ? Encoding::half : Encoding::float32;
    return bits == 16 ? Encoding::unorm16 : Encoding::unorm8;
  }

  Size size;
  bool is_tiled;
  Size block;
  bool is_planar;
  int samples;
  int bits;
  int number;
  int photometric;
};

void check_tiff(const Tiff& tiff, const TiffLayout& layout, ImageReader& in) {
  // Cameras store their raw files as TIFF, with a preview in the place of the image.
  in.seek(8);
  if (in.text(2) == "CR" || tiff.field<const void*>(TIFFTAG_DNGVERSION) != nullptr ||
      ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0))
    refuse(
        "it is a camera's raw file, or another TIFF that starts with a preview, which mipfold does not read");
  if (layout.number != SAMPLEFORMAT_UINT && layout.number != SAMPLEFORMAT_VOID && !layout.is_float())
    refuse("it is a TIFF of signed or complex numbers, which mipfold does not read");
  // libtiff converts Lab with the wrong white, which tints every colour.
  if (layout.photometric >= PHOTOMETRIC_CIELAB && layout.photometric <= PHOTOMETRIC_ITULAB)
    refuse("it is a TIFF in Lab colours, which mipfold does not read");
  if (layout.samples > 16) refuse("it is a TIFF of {} channels, and mipfold reads up to 16", layout.samples);
  if (tiff.field<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
    refuse("it is a 3D TIFF, which mipfold does not read");
  if (area(layout.block) > std::max<std::size_t>(2 * area(layout.size), 1 << 22))
    refuse("it is a damaged TIFF: its tiles are far larger than the image");
  const std::uint32_t blocks =
      layout.is_tiled ? TIFFNumberOfTiles(tiff.get()) : TIFFNumberOfStrips(tiff.get());
  for (std::uint32_t block = 0; block < blocks; ++block) {
    in.seek(TIFFGetStrileOffset(tiff.get(), block));
    in.expect(std::max<std::uint64_t>(TIFFGetStrileByteCount(tiff.get(), block), 1));
  }
}

// Copies `count` pixels of one plane, or of all planes if they are interleaved.
void place_samples(const TiffLayout& layout, int plane, const std::byte* from, int count, Format format,
                   std::byte* to) {
  const std::size_t texel = texel_bytes(format);
  const std::size_t sample = texel / channel_count(format);
  const std::size_t step =
      static_cast<std::size_t>(layout.bits / 8) * (layout.is_planar ? 1 : layout.samples);
  const std::size_t wanted = layout.is_planar ? sample : texel;
  to += plane * sample;
  if (step == texel && wanted == texel && layout.bits != 64) {
    std::memcpy(to, from, texel * count);
    return;
  }
  for (; count > 0; --count, from += step, to += texel) {
    if (layout.bits != 64) std::memcpy(to, from, wanted);
    for (std::size_t at = 0; layout.bits == 64 && at < wanted; at += sizeof(float)) {
      double wide = 0;
      std::memcpy(&wide, from + 2 * at, sizeof wide);
      const auto narrow = static_cast<float>(wide);
      std::memcpy(to + at, &narrow, sizeof narrow);
    }
  }
}

// Strips are read row by row, because one strip may hold the whole image.
void read_plain_tiff(const Tiff& tiff, const TiffLayout& layout, Image& image) {
  const auto [width, height] = layout.size;
  const Size step = layout.is_tiled ? layout.block : Size{width, 1};
  const std::size_t pitch =
      static_cast<std::size_t>(step.width) * (layout.bits / 8) * (layout.is_planar ? 1 : layout.samples);
  std::vector<std::byte> stored(pitch * step.height);
  tiff.check(std::ssize(stored) ==
             (layout.is_tiled ? TIFFTileSize(tiff.get()) : TIFFScanlineSize(tiff.get())));
  const int planes = layout.is_planar ? channel_count(image.format()) : 1;
  for (int plane = 0; plane < planes; ++plane)
    for (int top = 0; top < height; top += step.height)
      for (int left = 0; left < width; left += step.width) {
        const auto sample = static_cast<std::uint16_t>(plane);
        tiff.check((layout.is_tiled ? TIFFReadTile(tiff.get(), stored.data(), left, top, 0, sample)
                                    : TIFFReadScanline(tiff.get(), stored.data(), top, sample)) > 0);
        for (int y = 0; y < std::min(step.height, height - top); ++y)
          place_samples(layout, plane, &stored[pitch * y], std::min(step.width, width - left), image.format(),
                        image.row(top + y) + texel_bytes(image.format()) * left);
      }
}

// Palettes, bitmaps, CMYK and YCbCr, which libtiff turns into 8-bit RGB.
void read_converted_tiff(const Tiff& tiff, const TiffLayout& layout, Image& image) {
  std::array<char, 1024> cause{};
  TIFFRGBAImage converter;
  if (TIFFRGBAImageBegin(&converter, tiff.get(), 1, cause.data()) == 0)
    refuse("it is an unsupported variant of TIFF ({})", cause.data());
  const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> owner(&converter, TIFFRGBAImageEnd);
  converter.req_orientation = converter.orientation;
  const auto [width, height] = layout.size;
  std::vector<std::uint32_t> band(area({width, std::min(layout.block.height, height)}));
  for (int top = 0; top < height; top += layout.block.height) {
    const int rows = std::min(layout.block.height, height - top);
    converter.row_offset = top;
    tiff.check(TIFFRGBAImageGet(&converter, band.data(), width, rows) != 0);
    Masks{4, {0xff, 0xff00, 0xff0000}}.decode(std::as_bytes(std::span(band).first(area({width, rows}))),
                                              image.format(), image.row(top));
  }
}

std::string tiff_profile(const Tiff& tiff) {
  std::uint32_t length = 0;
  const char* bytes = nullptr;
  return TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &length, &bytes) == 1 ? std::string(bytes, length) : "";
}

std::span<const std::uint16_t> extra_samples(const Tiff& tiff) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
  return {kinds, count};
}

// Smaller copies of the first page do not count.
bool has_second_page(const Tiff& tiff) {
  while (TIFFReadDirectory(tiff.get()) != 0)
    if ((tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) return true;
  return false;
}

void read_tiff(ImageReader& in) {
  const Tiff tiff(in);
  TiffLayout layout(tiff);
  check_tiff(tiff, layout, in);
  if (layout.photometric == PHOTOMETRIC_YCBCR && !layout.is_planar &&
      tiff.field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG) {
    tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    layout.photometric = PHOTOMETRIC_RGB;
  }
  const std::span extras = extra_samples(tiff);
  const bool has_alpha = layout.is_plain() && layout.samples > layout.colours();
  if (extras.size() > (has_alpha ? 1 : 0)) in.warn("has extra channels that are not read");
  const Transfer transfer = in.take_profile(tiff_profile(tiff));
  const Format format{channels_for(layout.colours() + (has_alpha ? 1 : 0)),
                      layout.is_plain() ? layout.encoding() : Encoding::unorm8,
                      layout.is_float() ? Transfer::linear : transfer};
  if (ColourTags& tags = in.file.metadata.colour;
      layout.is_float() && transfer != Transfer::linear && !tags.profile.empty()) {
    in.warn("holds floats, which count as linear although its colour profile has a curve");
    tags.curve.reset();
  }
  Image& image = in.allocate(layout.size, format);
  (layout.is_plain() ? read_plain_tiff : read_converted_tiff)(tiff, layout, image);
  if (layout.is_plain() && layout.photometric == PHOTOMETRIC_MINISWHITE)
    change_texels(image, [](Texel& texel) { texel[0] = 1 - texel[0]; });

  const int alpha = has_alpha && !extras.empty() ? extras.front() : EXTRASAMPLE_UNASSALPHA;
  if (alpha == EXTRASAMPLE_UNSPECIFIED) in.file.metadata.alpha = Alpha::independent;
  if (alpha == EXTRASAMPLE_ASSOCALPHA && is_float(format)) in.file.metadata.alpha = Alpha::premultiplied;
  // Integer files multiply the encoded colour, not the light.
  if (alpha == EXTRASAMPLE_ASSOCALPHA && !is_float(format)) divide_by_alpha(image);
  Orientation::from_code(tiff.field(TIFFTAG_ORIENTATION)).turn(image);
  if (has_second_page(tiff)) in.warn("has several pages, and only the first is read");
}

// Few programs read half floats in TIFF.
Format nearest_tiff_format(Format format) {
  if (format.channels == Channels::rg) format.channels = Channels::rgb;
  if (is_float(format)) return {format.channels, Encoding::float32, Transfer::linear};
  if (is_packed(format)) format.encoding = Encoding::unorm16;
  return format;
}

void write_tiff(std::ofstream& out, WriteJob& job) {
  RowConverter& rows = job.images.front();
  const Format format = rows.format();
  const bool needs_big_tiff = std::uint64_t{rows.row_bytes()} * rows.size().height > 4'000'000'000;
  const Tiff tiff(out, needs_big_tiff ? "w8" : "w");
  tiff.set(TIFFTAG_IMAGEWIDTH, rows.size().width);
  tiff.set(TIFFTAG_IMAGELENGTH, rows.size().height);
  tiff.set(TIFFTAG_SAMPLESPERPIXEL, channel_count(format));
  tiff.set(TIFFTAG_BITSPERSAMPLE, info_of(format.encoding).bits.front());
  tiff.set(TIFFTAG_SAMPLEFORMAT, is_float(format) ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
  tiff.set(TIFFTAG_PHOTOMETRIC, colour_count(format) == 1 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  tiff.set(TIFFTAG_PREDICTOR, is_float(format) ? PREDICTOR_NONE : PREDICTOR_HORIZONTAL);
  tiff.set(TIFFTAG_ROWSPERSTRIP,
           static_cast<std::uint32_t>(ceil_div<std::size_t>(1 << 18, rows.row_bytes())));
  const std::uint16_t alpha = job.metadata.alpha == Alpha::premultiplied ? EXTRASAMPLE_ASSOCALPHA
                              : job.metadata.alpha == Alpha::independent ? EXTRASAMPLE_UNSPECIFIED
                                                                         : EXTRASAMPLE_UNASSALPHA;
  if (alpha_channel(format)) tiff.set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
  if (const std::string& profile = job.metadata.colour.profile; !profile.empty())
    tiff.set(TIFFTAG_ICCPROFILE, static_cast<std::uint32_t>(profile.size()), profile.data());
  std::vector<std::byte> row(rows.row_bytes());  // The predictor may change the row that it is given.
  for (int y = 0; y < rows.size().height; ++y) {
    std::memcpy(row.data(), rows.at(y), row.size());
    tiff.check(TIFFWriteScanline(tiff.get(), row.data(), y, 0) == 1);
  }
  tiff.check(TIFFFlush(tiff.get()) == 1);
}

}  // namespace

extern const Codec tiff_codec{.read = read_tiff,
                              .write = write_tiff,
                              .nearest_format = nearest_tiff_format,
                              .alpha = Alpha::straight,
                              .tagging = Tagging::profile};

}  // namespace mipfold::io
