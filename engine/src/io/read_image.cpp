#include "io/read_image.hpp"

#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "core/fail.hpp"
#include "core/geometry.hpp"
#include "core/patterns.hpp"
#include "io/files.hpp"

namespace mipfold::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view pattern_prefix = "pattern:";
constexpr std::size_t most_texels = 500'000'000;

// The "noise" of "pattern:noise:8x8".
std::string_view pattern_kind(std::string_view name) {
  name.remove_prefix(pattern_prefix.size());
  return name.substr(0, name.find(':'));
}

Size pattern_size(const std::string& name) {
  const auto colon = name.find(':', pattern_prefix.size());
  const Size size = colon == std::string::npos ? Size{2048, 2048} : parse_size(name.substr(colon + 1));
  check_size(name, size, ErrorCode::bad_request);
  return size;
}

}  // namespace

void check_size(std::string_view name, Size size, ErrorCode code) {
  if (area(size) > most_texels || std::max(size.width, size.height) > largest_side)
    fail(code, "{} is {}, over the limit of 500 megapixels and {} a side", name, to_string(size),
         largest_side);
}

Image read_image(const fs::path& path) {
  const std::string content = read_file(path);
  const auto refusal = [&](std::string_view cause) {
    return Error(ErrorCode::bad_file, fmt::format("cannot decode {}: {}", path.string(), cause));
  };
  if (content.empty()) throw refusal("the file is empty");
  if (content.size() > INT_MAX) throw refusal("the file is over 2 GiB");
  const auto* bytes = reinterpret_cast<const stbi_uc*>(content.data());
  const auto length = static_cast<int>(content.size());

  Size size;
  int count = 0;
  if (stbi_info_from_memory(bytes, length, &size.width, &size.height, &count) == 0)
    throw refusal("it is not a PNG, JPEG, BMP, TGA, GIF, PSD, PNM or HDR image of a kind that mipfold reads");
  check_size(path.string(), {size.width, std::abs(size.height)}, ErrorCode::bad_file);

  const auto load = [&](auto decode) -> void* {
    return decode(bytes, length, &size.width, &size.height, &count, 0);
  };
  const Encoding encoding = stbi_is_hdr_from_memory(bytes, length) != 0      ? Encoding::float32
                            : stbi_is_16_bit_from_memory(bytes, length) != 0 ? Encoding::unorm16
                                                                             : Encoding::unorm8;
  // Some versions of stb_image swap the bytes of these.
  if (encoding == Encoding::unorm16 && content.front() == 'P')
    throw refusal("16-bit PNM is not supported; save it as PNG");
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      encoding == Encoding::float32   ? load(stbi_loadf_from_memory)
      : encoding == Encoding::unorm16 ? load(stbi_load_16_from_memory)
                                      : load(stbi_load_from_memory),
      stbi_image_free);
  if (!pixels)
    throw refusal(fmt::format("it is damaged, cut short or of a rare kind ({})", stbi_failure_reason()));
  if (area(size) == 0) throw refusal("it has no pixels");

  constexpr std::array by_count{Channels::r, Channels::grey_alpha, Channels::rgb, Channels::rgba};
  Image image(size, {by_count.at(count - 1), encoding,
                     encoding == Encoding::float32 ? Transfer::linear : Transfer::srgb});
  std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
  return image;
}

bool is_pattern(std::string_view name) { return name.starts_with(pattern_prefix); }

std::string pattern_at(std::string_view name, Size size) {
  return fmt::format("{}{}:{}", pattern_prefix, pattern_kind(name), to_string(size));
}

Image open_image(const std::string& name) {
  return is_pattern(name) ? make_pattern(pattern_kind(name), pattern_size(name)) : read_image(name);
}

Image open_image(const std::string& name, std::optional<Format> format, const Rules& rules) {
  Image image = open_image(name);
  if (format && format != image.format()) return convert(image.view(), *format, rules);
  return image;
}

void check_image_name(const std::string& name) {
  if (is_pattern(name)) {
    static_cast<void>(pattern_named(pattern_kind(name)));
    pattern_size(name);
  } else if (std::error_code missing; !fs::is_regular_file(name, missing)) {
    fail(ErrorCode::bad_file, "cannot read {}: {}", name, missing ? missing.message() : "it is not a file");
  }
}

std::vector<std::string> warnings_on(const std::string& name, ImageView image, const Rules& rules) {
  std::vector<std::string> warnings;
  if (rules.non_finite == NonFinite::keep && has_non_finite(image))
    warnings.push_back(
        name +
        " holds NaN or infinity, which reaches the texels that cover it; --non-finite zero removes it");
  if (rules.coverage && !alpha_channel(image.format))
    warnings.push_back(name + " has no alpha, so --coverage changes nothing");
  return warnings;
}

std::vector<std::string> expand_folders(const std::vector<std::string>& names) {
  constexpr std::array known{".png", ".jpg", ".jpeg", ".bmp", ".tga", ".gif",
                             ".psd", ".pgm", ".ppm",  ".pnm", ".hdr"};
  std::vector<std::string> files;
  for (const std::string& name : names) {
    std::error_code error;
    if (!fs::is_directory(name, error)) {
      files.push_back(name);
      continue;
    }
    std::vector<std::string> inside;
    for (const auto& entry : fs::directory_iterator(name, error))
      if (!entry.is_directory() && std::ranges::count(known, extension_of(entry.path())) != 0)
        inside.push_back(entry.path().string());
    if (inside.empty())
      fail(ErrorCode::bad_file, "cannot read {}: {}", name,
           error ? error.message() : "the folder holds no images");
    std::ranges::sort(inside);
    files.insert(files.end(), inside.begin(), inside.end());
  }
  return files;
}

}  // namespace mipfold::io
