#include "io/write_image.hpp"

#include <map>
#include <sstream>

#include "core/fail.hpp"
#include "io/encoding.hpp"
#include "io/files.hpp"
#include "io/texture_layouts.hpp"

namespace mipfold::io {
namespace {

// The nearest that the type has.
Format stored_format(FileType type, Format format, const Rules& rules) {
  const bool is_grey = colour_count(format) == 1;
  if (is_float(format) && !holds_levels(type)) format.transfer = Transfer::srgb;
  if (!is_float(format) && rules.color == Color::srgb) format.transfer = Transfer::srgb;
  switch (type) {
    case FileType::png:
      return {format.channels == Channels::rg ? Channels::rgb : format.channels,
              format.encoding == Encoding::unorm8 ? Encoding::unorm8 : Encoding::unorm16, format.transfer};
    case FileType::jpeg: return {is_grey ? Channels::r : Channels::rgb, Encoding::unorm8, format.transfer};
    case FileType::hdr: return {Channels::rgb, Encoding::float32, Transfer::linear};
    case FileType::exr: {
      const bool fits_half = format.encoding == Encoding::unorm8 || format.encoding == Encoding::half ||
                             format.encoding == Encoding::r11g11b10f;
      return {format.channels, fits_half ? Encoding::half : Encoding::float32, Transfer::linear};
    }
    default:
      // A sampler acts on this tag, so it must say how the numbers were averaged.
      if (rules.color == Color::linear || rules.op == Op::normal) format.transfer = Transfer::linear;
      if (format.channels == Channels::grey_alpha || layout_for(type, format) == nullptr)
        format.channels = Channels::rgba;
      return format;
  }
}

// EXR is premultiplied, PNG is straight, and the texture files say which they are.
AlphaChange alpha_change(FileType type, Format format, const Saving& saving) {
  if (!alpha_channel(format) || holds_levels(type)) return AlphaChange::none;
  const Alpha alpha = saving.tags.applied_to(saving.rules).alpha;
  if (type == FileType::png && saving.tags.is_premultiplied && alpha == Alpha::premultiplied)
    return AlphaChange::divide;
  const bool is_straight =
      (alpha == Alpha::automatic || alpha == Alpha::straight) && saving.rules.op == Op::mean;
  return type == FileType::exr && !saving.tags.is_premultiplied && is_straight ? AlphaChange::multiply
                                                                               : AlphaChange::none;
}

std::vector<std::string> losses_between(Format from, Format to, FileType type, const Tags& tags) {
  std::vector<std::string> losses;
  if (alpha_channel(from) && !alpha_channel(to)) losses.emplace_back("its alpha");
  if (is_float(from) && !is_float(to))
    losses.push_back(fmt::format("its floats: it has {} bits, cut off at 0 and 1",
                                 to.encoding == Encoding::unorm8 ? 8 : 16));
  else if (from.encoding != Encoding::unorm8 && to.encoding == Encoding::unorm8)
    losses.emplace_back("depth: it has 8 bits");
  if (type == FileType::hdr && tags.type != type)
    losses.emplace_back("precision, and any negative value: Radiance has 8 bits and a shared exponent");
  if (type == FileType::jpeg && to.transfer == Transfer::linear)
    losses.emplace_back("the tag that says its numbers are linear");
  if (type == FileType::dds && to.transfer == Transfer::srgb && to.encoding != Encoding::unorm8)
    losses.emplace_back("its sRGB tag, which DDS has only for 8 bits");
  if (tags.png_gamma && type != FileType::png) losses.emplace_back("its gamma tag");
  return losses;
}

bool can_keep_profile(FileType type, Format format, std::string_view profile) {
  return (type == FileType::png || type == FileType::jpeg) && profile.size() > 20 &&
         profile.substr(16, 4) == (colour_count(format) == 1 ? "GRAY" : "RGB ");
}

void encode(FileType type, std::ofstream& out, Content& content) {
  switch (type) {
    case FileType::png: return encode_png(out, content);
    case FileType::jpeg: return encode_jpeg(out, content);
    case FileType::hdr: return encode_radiance(out, content);
    case FileType::exr: return encode_exr(out, content);
    case FileType::dds: return encode_dds(out, content);
    case FileType::ktx2: return encode_ktx2(out, content);
  }
}

}  // namespace

std::optional<FileType> type_of(const std::filesystem::path& path) {
  using enum FileType;
  static const std::map<std::string, FileType> types{{".png", png},  {".jpg", jpeg}, {".jpeg", jpeg},
                                                     {".hdr", hdr},  {".exr", exr},  {".dds", dds},
                                                     {".ktx2", ktx2}};
  const auto found = types.find(extension_of(path));
  return found != types.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::string> write_image(const std::filesystem::path& path, std::span<const ImageView> levels,
                                     const Saving& saving) {
  const auto type = type_of(path);
  if (!type)
    fail(ErrorCode::bad_file, "cannot write {}: mipfold writes {}", path.string(), written_extensions);
  const Format from = levels.front().format;
  const Format format = stored_format(*type, from, saving.rules);
  Content content{{}, saving.tags, saving.quality, losses_between(from, format, *type, saving.tags)};
  content.tags.is_premultiplied = saving.tags.applied_to(saving.rules).alpha == Alpha::premultiplied;
  if (!content.tags.profile.empty() && !can_keep_profile(*type, format, content.tags.profile)) {
    content.tags.profile.clear();
    content.losses.emplace_back("its colour profile");
  }
  for (const ImageView level : levels)
    content.levels.emplace_back(level, format, conversion_for(from, format, saving.rules),
                                alpha_change(*type, from, saving));
  write_file(path, [&](std::ofstream& out) {
    try {
      encode(*type, out, content);
    } catch (const std::exception& error) {
      fail(ErrorCode::bad_file, "cannot write {}: {}", path.string(), error.what());
    }
  });
  for (std::string& loss : content.losses) loss = fmt::format("{} loses {}", path.string(), loss);
  return content.losses;
}

std::string png_bytes(ImageView image) {
  std::ostringstream out;
  Content content{{Rows(image, image.format, Conversion::keep_numbers, AlphaChange::none)}, {}};
  encode_png(out, content);
  return std::move(out).str();
}

}  // namespace mipfold::io
