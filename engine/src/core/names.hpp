#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>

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
constexpr std::array<std::string_view, 7> names_in(Filter /*kind*/) {
  return {"box", "triangle", "gaussian", "mitchell", "catmull-rom", "lanczos3", "kaiser"};
}
constexpr std::array<std::string_view, 3> names_in(Edge /*kind*/) { return {"clamp", "wrap", "mirror"}; }
constexpr std::array<std::string_view, 2> names_in(Negative /*kind*/) { return {"keep", "zero"}; }

template <class Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  return names_in(Enum{}).at(static_cast<std::size_t>(value));
}

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string upper_case(std::string_view text);
[[nodiscard]] std::string replace_all(std::string text, std::string_view from, std::string_view to);
/// Ignores case.
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);
/// Whether a user's `wanted` is this device's number, or a part of its name.
[[nodiscard]] bool names_device(std::string_view wanted, std::size_t number, std::string_view name);

/// A swap of two neighbouring letters counts as one edit.
[[nodiscard]] std::size_t edits_between(std::string_view a, std::string_view b);

/// The closest match to a mistyped name. There must be at least one row.
template <class Rows, class Name = std::identity>
[[nodiscard]] std::string_view nearest_name(std::string_view typed, const Rows& rows, Name name = {}) {
  // An abbreviation of a name, or a name with something appended, is a close match.
  const auto distance = [&](const auto& row) {
    const std::string_view known = std::invoke(name, row);
    const bool is_part = std::min(known.size(), typed.size()) > 2 &&
                         (known.find(typed) != std::string_view::npos || typed.starts_with(known));
    return std::min(2 * edits_between(typed, known), is_part ? 3 : std::string_view::npos);
  };
  return std::invoke(name, *std::ranges::min_element(rows, {}, distance));
}

/// mipfold's word for what other programs call `name`.
template <class Enum>
[[nodiscard]] std::string_view resolve_alias(Enum /*kind*/, std::string_view name) {
  return name;
}
[[nodiscard]] inline std::string_view resolve_alias(Filter /*kind*/, std::string_view name) {
  if (name == "bilinear" || name == "linear" || name == "tent") return "triangle";
  if (name == "bicubic" || name == "cubic") return "catmull-rom";
  return name == "area" || name == "average" ? "box" : name;
}

/// `what` is the flag or the key, for the message.
template <class Enum>
[[nodiscard]] Enum value_named(std::string_view what, std::string_view name) {
  const auto names = names_in(Enum{});
  const auto* found = std::ranges::find(names, name);
  if (found == names.end())
    fail(ErrorCode::bad_request, "{} cannot be '{}'; the nearest is '{}', of {}", what, name,
         nearest_name(resolve_alias(Enum{}, name), names), fmt::join(names, "|"));
  return static_cast<Enum>(found - names.begin());
}

}  // namespace mipfold
