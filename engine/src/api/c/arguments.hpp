#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "mipfold/mipfold.h"
#include "mipfold/prepared.hpp"

/// Reads the structs of the C API. All of these throw Error for what they cannot take.
namespace mipfold::c {

/// The caller's struct may be from a newer header, if it sets none of the newer fields. When a struct gains a
/// field, this must take its older sizes too.
template <class Struct>
[[nodiscard]] Struct read_struct(const void* given, std::string_view name) {
  if (given == nullptr) fail(ErrorCode::bad_request, "{} is NULL", name);
  std::size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  constexpr std::size_t max_size = 1024;
  if (size < sizeof(Struct) || size > max_size)
    fail(ErrorCode::bad_request, "{} has a struct_size of {}; set it to the size of the struct", name, size);
  const auto newer = std::span(static_cast<const std::byte*>(given), size).subspan(sizeof(Struct));
  if (std::ranges::any_of(newer, [](std::byte value) { return value != std::byte{0}; }))
    fail(ErrorCode::unsupported, "{} sets a field that this version of mipfold does not have", name);
  Struct known{};
  std::memcpy(&known, given, sizeof known);
  return known;
}

[[nodiscard]] Method method_of(const mipfold_method* given);

struct CallersImage {
  void* data = nullptr;
  std::size_t row_bytes = 0;
  Size size{};
  Format format{};
};
[[nodiscard]] CallersImage image_of(const void* given, std::string_view name);
/// There is at least one.
[[nodiscard]] std::vector<CallersImage> levels_of(const mipfold_image* given, std::size_t count);

}  // namespace mipfold::c
