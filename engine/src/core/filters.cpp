#include "core/filters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/names.hpp"

namespace mipfold {
namespace {

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

// The Mitchell-Netravali family.
double cubic(double b, double c, double x) {
  x = std::abs(x);
  if (x < 1) return ((12 - 9 * b - 6 * c) * x * x * x + (12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
  return (-(b + 6 * c) * x * x * x + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6;
}

// By its series, because libc++ has no std::cyl_bessel_i.
double bessel_i0(double x) {
  double sum = 1;
  double term = 1;
  for (int k = 1; term > 1e-17; ++k) {
    term *= x * x / (4 * k * k);
    sum += term;
  }
  return sum;
}

// In the order of Filter.
constexpr auto wide_filters = std::to_array<FilterShape>({
    {name_of(Filter::triangle), 1, [](double x) { return 1 - std::abs(x); }},
    {name_of(Filter::gaussian), 2, [](double x) { return std::exp(-2 * x * x) - std::exp(-8.0); }},
    {name_of(Filter::mitchell), 2, [](double x) { return cubic(1.0 / 3, 1.0 / 3, x); }, true},
    {name_of(Filter::catmull_rom), 2, [](double x) { return cubic(0, 0.5, x); }, true},
    {name_of(Filter::lanczos3), 3, [](double x) { return sinc(x) * sinc(x / 3); }, true},
    {name_of(Filter::kaiser), 3,
     [](double x) { return sinc(x) * bessel_i0(4 * std::sqrt(std::max(0.0, 1 - x * x / 9))); }, true},
});
static_assert(1 + wide_filters.size() == names_in(Filter{}).size());

}  // namespace

const FilterShape& shape_of(Filter filter) {
  return filter == Filter::box ? box_filter : wide_filters.at(static_cast<std::size_t>(filter) - 1);
}

int texel_inside(int index, int count, Edge edge) {
  if (index >= 0 && index < count) return index;
  if (edge == Edge::clamp) return index < 0 ? 0 : count - 1;
  const int period = edge == Edge::wrap ? count : 2 * count;
  const int place = (index % period + period) % period;
  return place < count ? place : period - 1 - place;
}

Edges parse_edges(std::string_view what, std::string_view text) {
  const std::size_t comma = text.find(',');
  const auto x = value_named<Edge>(what, text.substr(0, comma));
  return {x, comma == std::string_view::npos ? x : value_named<Edge>(what, text.substr(comma + 1))};
}

std::string to_string(Edges edges) {
  if (edges.x == edges.y) return std::string(name_of(edges.x));
  return fmt::format("{},{}", name_of(edges.x), name_of(edges.y));
}

}  // namespace mipfold
