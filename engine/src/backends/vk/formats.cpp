#include "backends/vk/formats.hpp"

#include <array>

#include "core/fail.hpp"
#include "core/format.hpp"

namespace mipfold::vk {
namespace {

struct FormatRow {
  Channels channels;
  Encoding encoding;
  VkFormat storage;
  std::uint32_t spirv;
  VkFormat srgb = VK_FORMAT_UNDEFINED;
};

constexpr auto format_table = std::to_array<FormatRow>({
    {Channels::r, Encoding::unorm8, VK_FORMAT_R8_UNORM, 15, VK_FORMAT_R8_SRGB},
    {Channels::rg, Encoding::unorm8, VK_FORMAT_R8G8_UNORM, 13, VK_FORMAT_R8G8_SRGB},
    {Channels::rgba, Encoding::unorm8, VK_FORMAT_R8G8B8A8_UNORM, 4, VK_FORMAT_R8G8B8A8_SRGB},
    {Channels::r, Encoding::unorm16, VK_FORMAT_R16_UNORM, 14},
    {Channels::rg, Encoding::unorm16, VK_FORMAT_R16G16_UNORM, 12},
    {Channels::rgba, Encoding::unorm16, VK_FORMAT_R16G16B16A16_UNORM, 10},
    {Channels::r, Encoding::half, VK_FORMAT_R16_SFLOAT, 9},
    {Channels::rg, Encoding::half, VK_FORMAT_R16G16_SFLOAT, 7},
    {Channels::rgba, Encoding::half, VK_FORMAT_R16G16B16A16_SFLOAT, 2},
    {Channels::r, Encoding::float32, VK_FORMAT_R32_SFLOAT, 3},
    {Channels::rg, Encoding::float32, VK_FORMAT_R32G32_SFLOAT, 6},
    {Channels::rgba, Encoding::float32, VK_FORMAT_R32G32B32A32_SFLOAT, 1},
    {Channels::rgb, Encoding::r11g11b10f, VK_FORMAT_B10G11R11_UFLOAT_PACK32, 8},
    {Channels::rgba, Encoding::rgb10a2, VK_FORMAT_A2B10G10R10_UNORM_PACK32, 11},
});

const FormatRow& row_of(Format format) {
  const int channels = channel_count(device_format(format));
  for (const FormatRow& row : format_table)
    if (row.encoding == format.encoding && channel_count({row.channels, row.encoding}) == channels)
      return row;
  fail(ErrorCode::unsupported, "Vulkan has no {} images", to_string(format));
}

}  // namespace

VkFormat storage_format(Format format) { return row_of(format).storage; }
std::uint32_t spirv_format(Format format) { return row_of(format).spirv; }

std::optional<Format> format_of(VkFormat format) {
  if (format == VK_FORMAT_UNDEFINED) return std::nullopt;
  for (const FormatRow& row : format_table) {
    if (format == row.storage) return Format{row.channels, row.encoding, Transfer::linear};
    if (format == row.srgb) return Format{row.channels, row.encoding, Transfer::srgb};
  }
  return std::nullopt;
}

}  // namespace mipfold::vk
