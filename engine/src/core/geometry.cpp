#include "core/geometry.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/fail.hpp"
#include "core/numbers.hpp"

namespace mipfold {
namespace {

std::vector<Footprint> footprints_of(Size source, To to) {
  if (to.size.width < 1 || to.size.height < 1)
    fail(ErrorCode::bad_request, "cannot reduce to {}: each side must be at least 1", to_string(to.size));
  if (to.size.width > source.width || to.size.height > source.height)
    fail(ErrorCode::bad_request, "cannot reduce {} to {}: mipfold never enlarges", to_string(source),
         to_string(to.size));
  return {Footprint::even(source, to.size)};
}

std::vector<Footprint> footprints_of(Size source, Fit fit) {
  if (fit.side < 1) fail(ErrorCode::bad_request, "cannot fit into {} texels: the least is 1", fit.side);
  const std::int64_t longer = std::max(source.width, source.height);
  const std::int64_t side = std::min<std::int64_t>(fit.side, longer);
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>((2 * side * length + longer) / (2 * longer)));
  };
  return {Footprint::even(source, {scaled(source.width), scaled(source.height)})};
}

std::vector<Footprint> footprints_of(Size source, By by) {
  if (by.factor < 1) fail(ErrorCode::bad_request, "cannot reduce by {}: the least factor is 1", by.factor);
  return {{Axis::blocks(source.width, by.factor), Axis::blocks(source.height, by.factor)}};
}

std::vector<Footprint> footprints_of(Size source, Mips /*mips*/) {
  std::vector<Footprint> levels;
  for (int level = 1; level < mip_level_count(source); ++level)
    levels.push_back(Footprint::even(source, mip_size(source, level)));
  return levels;
}

}  // namespace

std::string to_string(Size size) { return fmt::format("{}x{}", size.width, size.height); }

std::string to_string(const Target& target) {
  if (const auto* to = std::get_if<To>(&target)) return "to " + to_string(to->size);
  if (const auto* fit = std::get_if<Fit>(&target)) return fmt::format("fit {}", fit->side);
  if (const auto* by = std::get_if<By>(&target)) return fmt::format("by {}", by->factor);
  return "mips";
}

Size parse_size(std::string_view text) {
  const auto side = [&](std::string_view digits) {
    while (digits.starts_with(' ')) digits.remove_prefix(1);
    while (digits.ends_with(' ')) digits.remove_suffix(1);
    const int value = parse_number<int>(digits).value_or(0);
    if (value < 1 || value > max_side)
      fail(ErrorCode::bad_request, "'{}' is not a size: write WIDTHxHEIGHT, each from 1 to {}", text,
           max_side);
    return value;
  };
  for (const std::string_view cross : {"x", "X", "×"})
    if (const std::size_t at = text.find(cross); at != std::string_view::npos)
      return {side(text.substr(0, at)), side(text.substr(at + cross.size()))};
  return {side(text), side("")};
}

Target parse_target(std::string_view text) {
  if (text == "mips") return Mips{};
  if (text.starts_with("to ")) return To{parse_size(text.substr(3))};
  const int number = parse_number<int>(text.substr(text.find(' ') + 1)).value_or(0);
  if (number > 0 && text.starts_with("by ")) return By{number};
  if (number > 0 && text.starts_with("fit ")) return Fit{number};
  fail(ErrorCode::bad_request, R"('{}' is not a target such as "by 32", "to 64x64", "fit 800" or "mips")",
       text);
}

Axis Axis::even(int source, int target) {
  const int common = std::gcd(source, target);
  return {source, target, source / common, target / common};
}

Axis Axis::blocks(int source, int factor) {
  const int step = std::min(source, factor);
  return {source, ceil_div(source, step), step, 1};
}

Size mip_size(Size base, int level) {
  return {std::max(1, base.width >> level), std::max(1, base.height >> level)};
}

int mip_level_count(Size base) {
  return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(base.width, base.height))));
}

std::vector<Footprint> footprints(Size source, const Target& target) {
  return std::visit([&](auto kind) { return footprints_of(source, kind); }, target);
}

}  // namespace mipfold
