#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "plan/constants.hpp"

namespace mipfold::vk {

/// A module that cmake/spirv.cmake made of a shader body, and the names in it.
struct Spirv {
  std::vector<std::uint32_t> words;
  std::map<std::string, std::uint32_t> constant_ids{};
  std::map<std::string, std::uint32_t> argument_offsets{};  ///< In bytes.
};

/// The module of a launch, with its targets declared in this format. A module that left their format open
/// would need a feature that the caller may not have enabled.
[[nodiscard]] Spirv spirv_of(const std::string& body, const Constants& constants, Format targets);

}  // namespace mipfold::vk
