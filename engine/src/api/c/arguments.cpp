#include "api/c/arguments.hpp"

#include <array>
#include <cstdint>

#include "core/format.hpp"
#include "core/names.hpp"

namespace mipfold::c {
namespace {

std::size_t index_below(std::size_t count, std::int32_t value, std::string_view field) {
  if (value < 0 || static_cast<std::size_t>(value) >= count)
    fail(ErrorCode::bad_request, "{} cannot be {}", field, value);
  return value;
}

// The C enums of the rules have the order of the C++ ones.
template <class Enum>
Enum rule_of(std::int32_t value, std::string_view field) {
  return static_cast<Enum>(index_below(names_in(Enum{}).size(), value, field));
}

}  // namespace

Method method_of(const mipfold_method* given) {
  if (given == nullptr) return {};
  const auto method = read_struct<mipfold_method>(given, "the method");
  return {{.color = rule_of<Color>(method.color, "color"),
           .alpha = rule_of<Alpha>(method.alpha, "alpha"),
           .op = rule_of<Op>(method.op, "op"),
           .coverage = method.coverage != 0 ? std::optional(method.coverage) : std::nullopt,
           .non_finite = rule_of<NonFinite>(method.non_finite, "non_finite"),
           .filter = rule_of<Filter>(method.filter, "filter"),
           .edges = {rule_of<Edge>(method.edge_x, "edge_x"), rule_of<Edge>(method.edge_y, "edge_y")},
           .negative = rule_of<Negative>(method.negative, "negative")},
          method.strategy != nullptr ? method.strategy : "auto"};
}

CallersImage image_of(const void* given, std::string_view name) {
  constexpr std::array channels{Channels::rgba, Channels::rgb, Channels::rg, Channels::r,
                                Channels::grey_alpha};
  const auto image = read_struct<mipfold_image>(given, name);
  if (static_cast<std::ptrdiff_t>(image.row_bytes) < 0)
    fail(ErrorCode::bad_request, "{} has a negative row_bytes; its rows must go from top to bottom", name);
  return {image.data,
          image.row_bytes,
          {image.width, image.height},
          {channels[index_below(channels.size(), image.channels, "channels")],
           static_cast<Encoding>(index_below(encodings().size(), image.encoding, "encoding"))}};
}

std::vector<CallersImage> levels_of(const mipfold_image* given, std::size_t count) {
  if (count == 0) fail(ErrorCode::bad_request, "there is no source");
  std::vector levels{image_of(given, "level 0")};
  // The array has the caller's size of struct.
  const auto* bytes = reinterpret_cast<const std::byte*>(given);
  for (std::size_t level = 1; level < count; ++level)
    levels.push_back(image_of(bytes + level * given->struct_size, fmt::format("level {}", level)));
  return levels;
}

}  // namespace mipfold::c
