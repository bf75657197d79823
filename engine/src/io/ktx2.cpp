#include <bit>
#include <map>
#include <numeric>
#include <sstream>

#include "core/geometry.hpp"
#include "io/encoding.hpp"
#include "io/orientation.hpp"
#include "io/texture_layouts.hpp"

namespace mipfold::io {
namespace {

constexpr std::string_view ktx2_mark = "\xabKTX 20\xbb\r\n\x1a\n";
constexpr std::uint32_t ktx2_header_bytes = 80;
constexpr std::uint32_t ktx2_level_bytes = 24;
constexpr std::uint32_t ktx2_linear = 1;
constexpr std::uint32_t ktx2_srgb = 2;

using Ktx2Values = std::map<std::string, std::string>;

std::uint64_t joined(std::uint32_t low, std::uint32_t high) { return std::uint64_t{high} << 32 | low; }

Ktx2Values read_values(Decoding& in, std::uint64_t start, std::uint64_t length) {
  Ktx2Values values;
  for (in.seek(start); in.position() + 4 <= start + length;
       in.seek(ceil_div<std::uint64_t>(in.position(), 4) * 4)) {
    const std::uint32_t count = in.words<1>().front();
    in.expect(count);
    const std::uint64_t end = in.position() + count;
    std::string pair(std::min(count, 64U), '\0');  // The two that matter are short.
    in.read(std::as_writable_bytes(std::span(pair)));
    const std::string key = pair.substr(0, pair.find('\0'));
    if (key == "KTXorientation" || key == "KTXswizzle")
      values[key] = pair.substr(std::min(key.size() + 1, pair.size()), 4);
    in.seek(end);
  }
  return values;
}

void follow_swizzle(std::string_view swizzle, Format& format) {
  if (swizzle == "rrrg" && format.channels == Channels::rg) {
    format.channels = Channels::grey_alpha;
    return;
  }
  constexpr std::array<std::string_view, 5> harmless{"r001 rrr1", "rg01", "", "rgb1", ""};
  if (swizzle != "rgba" &&
      harmless.at(static_cast<std::size_t>(format.channels)).find(swizzle) == std::string_view::npos)
    refuse("it is a KTX2 whose channels are swizzled in a way that mipfold does not follow");
}

// The data format descriptor, which restates the format one sample at a time.
std::vector<std::uint32_t> descriptor_of(Format format, bool is_premultiplied) {
  const auto count = static_cast<std::uint32_t>(channel_count(format));
  const bool is_srgb = format.transfer == Transfer::srgb;
  constexpr std::uint32_t rgb_in_bt709 = 0x0101;
  std::vector<std::uint32_t> words{
      28 + 16 * count,
      0,
      2 | (24 + 16 * count) << 16,
      rgb_in_bt709 | (is_srgb ? ktx2_srgb : ktx2_linear) << 16 | (is_premultiplied ? 1U : 0U) << 24,
      0,
      static_cast<std::uint32_t>(texel_bytes(format)),
      0};
  std::uint32_t offset = 0;
  for (std::uint32_t c = 0; c < count; ++c) {
    const std::uint32_t bits = format.encoding == Encoding::rgb10a2 ? (c == 3 ? 2 : 10)
                               : format.encoding == Encoding::r11g11b10f
                                   ? (c == 2 ? 10 : 11)
                                   : static_cast<std::uint32_t>(8 * texel_bytes(format) / count);
    const bool is_signed = is_float(format) && !is_packed(format);
    // Alpha is channel 15, and is marked as linear among sRGB ones.
    const std::uint32_t type = (c < 3     ? c
                                : is_srgb ? 0x1f
                                          : 0xf) |
                               (is_float(format) ? 0x80 : 0) | (is_signed ? 0x40 : 0);
    words.insert(words.end(), {offset | (bits - 1) << 16 | type << 24, 0,
                               is_signed ? std::bit_cast<std::uint32_t>(-1.0F) : 0,
                               is_float(format) ? std::bit_cast<std::uint32_t>(1.0F) : (1U << bits) - 1});
    offset += bits;
  }
  return words;
}

std::string values_bytes(const Ktx2Values& values) {
  std::ostringstream out;
  for (const auto& [key, value] : values) {
    const auto length = static_cast<std::uint32_t>(key.size() + value.size() + 2);
    put_words(out, {&length, 1});
    out << key << '\0' << value << '\0' << std::string(-length % 4, '\0');
  }
  return std::move(out).str();
}

}  // namespace

void read_ktx2(Decoding& in) {
  in.seek(ktx2_mark.size());
  const auto [vulkan, type_size, width, height, depth, layers, faces, levels, scheme] = in.words<9>();
  const auto [descriptor_at, descriptor_length, values_at, values_length] = in.words<4>();
  const Size size = Decoding::checked(width, std::max(height, 1U));
  if (depth > 1 || layers > 1 || faces > 1)
    refuse("it is a cube map, an array or a volume, and mipfold reads files of one 2D image");
  if (vulkan == 0 || scheme != 0)
    refuse("it is a KTX2 in Basis Universal or with supercompression, which mipfold does not read");
  const TextureLayout* known = layout_numbered(FileType::ktx2, vulkan);
  if (known == nullptr) refuse("it is a KTX2 whose format, VkFormat {}, mipfold does not read", vulkan);
  TextureLayout layout = *known;

  in.seek(ktx2_header_bytes);
  std::uint64_t start = 0;
  for (std::uint32_t level = 0; level < std::max(levels, 1U); ++level) {
    const auto entry = in.words<6>();
    const std::uint64_t at = joined(entry[0], entry[1]);
    const std::uint64_t length = joined(entry[2], entry[3]);
    if (at > in.size() || length > in.size() - at) refuse(cut_short);
    if (level == 0 && length != layout.bytes_of(size))
      refuse("it is a damaged KTX2: its first level has {} bytes, not {}", length, layout.bytes_of(size));
    if (level == 0) start = at;
  }

  in.seek(descriptor_at);
  const std::uint32_t colour = descriptor_length >= 16 ? in.words<4>().back() : 0;
  // 16 bits have no sRGB format, so only the descriptor can say it.
  if ((colour >> 16 & 255) == ktx2_srgb && !is_float(layout.format) && !is_packed(layout.format))
    layout.format.transfer = Transfer::srgb;
  in.file.tags = {.type = FileType::ktx2, .is_premultiplied = (colour >> 24 & 1) != 0};
  Ktx2Values values = read_values(in, values_at, values_length);
  if (values.contains("KTXswizzle")) follow_swizzle(values["KTXswizzle"], layout.format);

  in.seek(start);
  layout.read(in, size);
  const std::string& way = values["KTXorientation"];
  Orientation{way.starts_with('l'), way.size() > 1 && way[1] == 'u'}.turn(in.file.image);
}

void encode_ktx2(std::ostream& out, Content& content) {
  const Format format = content.levels.front().format();
  const Size size = content.levels.front().size();
  const auto count = static_cast<std::uint32_t>(content.levels.size());
  const auto descriptor = descriptor_of(format, content.tags.is_premultiplied && alpha_channel(format));
  Ktx2Values pairs{{"KTXorientation", "rd"}, {"KTXwriter", "mipfold"}};
  if (format.channels == Channels::r && format.transfer == Transfer::srgb) pairs["KTXswizzle"] = "rrr1";
  const std::string values = values_bytes(pairs);
  const auto texel = static_cast<std::uint32_t>(texel_bytes(format));
  const std::uint32_t descriptor_at = ktx2_header_bytes + ktx2_level_bytes * count;
  const std::uint32_t values_at = descriptor_at + descriptor.front();

  // The smallest level comes first, and each starts on a whole texel and a whole word.
  std::vector<std::uint64_t> paddings(count);
  std::vector<std::array<std::uint64_t, 3>> index(count);
  const std::uint64_t alignment = std::lcm(texel, 4U);
  for (std::uint64_t level = count, end = values_at + values.size(); level-- > 0;) {
    const std::uint64_t length = area(content.levels[level].size()) * texel;
    index[level] = {ceil_div(end, alignment) * alignment, length, length};
    paddings[level] = index[level][0] - end;
    end = index[level][0] + length;
  }

  out << ktx2_mark;
  put_words(out, std::array<std::uint32_t, 9>{layout_for(FileType::ktx2, format)->vulkan,
                                              is_packed(format) ? texel : texel / channel_count(format),
                                              static_cast<std::uint32_t>(size.width),
                                              static_cast<std::uint32_t>(size.height), 0, 0, 1, count, 0});
  put_words(out, std::array<std::uint32_t, 8>{descriptor_at, descriptor.front(), values_at,
                                              static_cast<std::uint32_t>(values.size())});
  for (const auto& entry : index)
    for (const std::uint64_t number : entry)
      put_words(out,
                std::array{static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32)});
  put_words(out, descriptor);
  out << values;
  for (std::size_t level = count; level-- > 0;) {
    out << std::string(paddings[level], '\0');
    content.levels[level].write_all(out);
  }
}

}  // namespace mipfold::io
