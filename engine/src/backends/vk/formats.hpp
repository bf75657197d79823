#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <optional>

#include "mipfold/image.hpp"

namespace mipfold::vk {

/// The format in which shaders read and write the stored numbers. It is never sRGB.
[[nodiscard]] VkFormat storage_format(Format format);
/// The same, as a value of SPIR-V's ImageFormat.
[[nodiscard]] std::uint32_t spirv_format(Format format);
/// Empty if mipfold cannot reduce an image of that format.
[[nodiscard]] std::optional<Format> format_of(VkFormat format);

}  // namespace mipfold::vk
