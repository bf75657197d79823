#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "mipfold/request.hpp"

/// The words for an enumeration's values, as the command line, the viewer and its files all write them.
namespace mipfold {

/// Each enumeration has an overload of names_in, which gives them in its order.
constexpr std::array<std::string_view, 3> names_in(Color /*kind*/) { return {"auto", "srgb", "linear"}; }
constexpr std::array<std::string_view, 4> names_in(Alpha /*kind*/) {
  return {"auto", "straight", "premultiplied", "independent"};
}
constexpr std::array<std::string_view, 4> names_in(Op /*kind*/) { return {"mean", "min", "max", "normal"}; }
constexpr std::array<std::string_view, 2> names_in(NonFinite /*kind*/) { return {"keep", "zero"}; }

template <class Enum>
[[nodiscard]] std::string_view name_of(Enum value) {
  return names_in(Enum{}).at(static_cast<std::size_t>(value));
}

/// `what` is the flag or the key, for the message.
template <class Enum>
[[nodiscard]] Enum value_named(std::string_view what, std::string_view name) {
  const auto names = names_in(Enum{});
  const auto* found = std::ranges::find(names, name);
  if (found == names.end())
    fail(ErrorCode::bad_request, "{} cannot be '{}'; it takes {}", what, name, fmt::join(names, "|"));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace mipfold
