#include "io/write_image.hpp"

#include <charconv>

#include "core/names.hpp"
#include "io/file_types.hpp"
#include "io/files.hpp"
#include "io/output_colour.hpp"

namespace mipfold::io {
namespace {

Alpha alpha_of(const WriteOptions& options) { return options.metadata.applied_to(options.rules).alpha; }

bool is_opacity(const WriteOptions& options) {
  return alpha_of(options) != Alpha::independent && options.rules.op != Op::normal;
}

template <class Test>
bool has_alpha_that(const Texture<ImageView>& texture, const Test& test) {
  return std::ranges::any_of(texture.images, [&](ImageView image) {
    const auto alpha = alpha_channel(image.format);
    return alpha && any_texel(image, [&](const Texel& texel) { return test(texel[*alpha]); });
  });
}

Format file_format(const Codec& codec, Format format, const WriteOptions& options) {
  const Rules& rules = options.rules;
  const auto& [quality, compression, background] = options.file;
  if (is_float(format) ? !codec.holds_textures || compression : rules.color == Color::srgb)
    format.transfer = Transfer::srgb;
  // A GPU decodes a texture that is tagged as sRGB, so the tag must match how the values were averaged.
  if (codec.holds_textures && (rules.color == Color::linear || rules.op == Op::normal))
    format.transfer = Transfer::linear;
  if (format.channels == Channels::grey_alpha && background &&
      std::ranges::min(*background) != std::ranges::max(*background))
    format.channels = Channels::rgba;
  if (!compression) return codec.nearest_format(format);
  // BC1 turns a texel black along with its alpha, which would destroy packed channels.
  if (compression == Compression::bc1 && !is_opacity(options)) format.channels = Channels::rgb;
  return format_to_compress(*compression, format);
}

AlphaChange alpha_change(const Codec& codec, Format from, Format to, const WriteOptions& options) {
  if (!alpha_channel(from)) return AlphaChange::none;
  const Alpha alpha = alpha_of(options);
  if (options.metadata.alpha == Alpha::premultiplied)
    return codec.alpha == Alpha::straight && !is_float(to) && alpha == Alpha::premultiplied
               ? AlphaChange::divide
               : AlphaChange::none;
  const bool is_straight =
      (alpha == Alpha::automatic || alpha == Alpha::straight) && options.rules.op == Op::mean;
  return codec.alpha == Alpha::premultiplied && is_straight ? AlphaChange::multiply : AlphaChange::none;
}

void note_lost_precision(Format from, Format to, Op op, WriteJob& job) {
  if (is_float(from) && !is_float(to))
    job.loses(fmt::format("its float range: values are {} to 0..1 and stored in {} bits",
                          op == Op::normal ? "mapped from -1..1" : "clamped",
                          to.encoding == Encoding::unorm8 ? 8 : 16));
  else if (from.encoding != Encoding::unorm8 && to.encoding == Encoding::unorm8)
    job.loses("precision: values are stored in 8 bits");
}

void note_lost_to_compression(const Texture<ImageView>& texture, Format from, Format to,
                              const WriteOptions& options, WriteJob& job) {
  const bool is_normal = options.rules.op == Op::normal;
  // A shader rebuilds the z of a normal.
  if (colour_count(from) > colour_count(to) && !(is_normal && colour_count(to) == 2))
    job.loses(colour_count(to) == 1 ? "every channel but red" : "its blue channel");
  if (colour_count(to) < 3 && from.transfer == Transfer::srgb && !is_normal &&
      options.rules.color != Color::linear && !options.metadata.stored_format)
    job.loses("its sRGB tag, which BC4 and BC5 lack; for data, use --color linear or --op normal");
  if (job.compression == Compression::bc1 && alpha_channel(to) && !options.file.background &&
      has_alpha_that(texture, [](double alpha) { return alpha > 0 && alpha < 1; }))
    job.loses(fmt::format("its partial alpha: BC1 cuts it at {}, and bc3 would keep it",
                          job.alpha_test.value_or(default_bc1_cutoff)));
}

// Decides how alpha gets into the file.
Recoding recoding_for(const Codec& codec, const Texture<ImageView>& texture, Format to,
                      const WriteOptions& options, WriteJob& job) {
  const Format from = texture.images.front().format;
  Recoding recoding{options.rules, alpha_change(codec, from, to, options)};
  const bool drops_alpha = alpha_channel(from) && !alpha_channel(to);
  const bool may_blend = options.file.background || (drops_alpha && !job.compression);
  if (may_blend && is_opacity(options) && has_alpha_that(texture, [](double alpha) { return alpha < 1; })) {
    recoding.background = options.file.background.value_or(Background{1, 1, 1});
    recoding.alpha = alpha_of(options) == Alpha::premultiplied ? AlphaChange::none : AlphaChange::multiply;
  }
  if (drops_alpha && (!job.compression || has_alpha_that(texture, [](double alpha) { return alpha < 1; })))
    job.loses(!recoding.background ? "its alpha channel"
              : options.file.background
                  ? "its alpha channel: the image is put on the background colour"
                  : "its alpha channel: the image is put on white; --background chooses");
  // Alpha that is data is marked only if the input marked it, because some readers refuse the mark.
  const bool is_marked =
      alpha_of(options) == Alpha::premultiplied || alpha_of(options) == options.metadata.alpha;
  job.metadata.alpha = alpha_channel(to) && is_marked && recoding.alpha != AlphaChange::divide
                           ? alpha_of(options)
                           : Alpha::automatic;
  return recoding;
}

WriteJob make_job(const Codec& codec, const Texture<ImageView>& texture, const WriteOptions& options) {
  if (std::ssize(texture.images) != texture.shape.levels * texture.shape.images_per_level())
    refuse("the number of images does not match the levels, layers and faces");
  if (texture.images.size() > 1 && !codec.holds_textures) refuse("this file type holds only one image");
  if (options.file.compression && !codec.holds_textures) refuse("this file type holds no compressed blocks");
  const Metadata& metadata = options.metadata;
  const Format original = metadata.stored_format.value_or(texture.images.at(0).format);
  const Format format = file_format(codec, original, options);
  WriteJob job{{texture.shape}, metadata, options.file.quality, options.file.compression};
  if (options.rules.coverage > 0) job.alpha_test = options.rules.coverage;

  Recoding recoding = recoding_for(codec, texture, format, options, job);
  note_lost_precision(original, format, options.rules.op, job);
  if (job.compression) note_lost_to_compression(texture, original, format, options, job);
  if (metadata.is_compressed && codec.holds_textures && !job.compression)
    job.loses("its block compression; --compress can write BC1, BC3, BC4 or BC5");
  if (metadata.framing && !codec.holds_framing) {
    if (metadata.framing->is_cropped()) job.loses("its display window");
    if (metadata.framing->pixel_aspect != 1) job.loses("its pixel aspect ratio");
  }
  fit_colour_tags(codec.tagging, original, format, job);
  if (metadata.stored_format && job.metadata.colour.has_usable_curve())
    recoding.curve = std::make_shared<CurveTable>(metadata.colour, format.transfer);
  for (const ImageView image : texture.images) job.images.emplace_back(image, format, recoding);
  return job;
}

}  // namespace

bool divides_by_alpha(const std::filesystem::path& path, Format format, const WriteOptions& options) {
  const Codec* codec = writer_for(path);
  return codec != nullptr &&
         alpha_change(*codec, format, file_format(*codec, format, options), options) == AlphaChange::divide;
}

Written write_texture(const std::filesystem::path& path, const Texture<ImageView>& texture,
                      const WriteOptions& options) {
  const Codec* codec = writer_for(path);
  if (codec == nullptr) cannot_write(path, "the name must end in " + writable_extensions());
  Written written;
  write_file(path, [&](std::ofstream& out) {
    try {
      WriteJob job = make_job(*codec, texture, options);
      codec->write(out, job);
      for (const std::string& warning : job.warnings)
        written.warnings.push_back(path.string() + " " + warning);
      written.error = job.error;
      const Format format = job.images.front().format();
      written.can_be_negative = is_float(format) && !is_packed(format) && !codec->has_unsigned_floats;
    } catch (const std::exception& error) {
      cannot_write(path, error.what());
    }
  });
  return written;
}

Background parse_background(std::string_view text) {
  static const std::map<std::string, std::string_view> named{
      {"black", "000000"}, {"grey", "808080"},  {"gray", "808080"}, {"white", "ffffff"},
      {"red", "ff0000"},   {"green", "008000"}, {"blue", "0000ff"}};
  const auto name = named.find(lower_case(text));
  const std::string_view digits =
      name != named.end() ? name->second : text.substr(text.starts_with('#') ? 1 : 0);
  const char* end = digits.data() + digits.size();
  unsigned rgb = 0;
  if (digits.size() != 6 || std::from_chars(digits.data(), end, rgb, 16).ptr != end)
    fail(ErrorCode::bad_request,
         "--background takes #RRGGBB, black, grey, white, red, green or blue, not '{}'", text);
  return {(rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0};
}

}  // namespace mipfold::io
