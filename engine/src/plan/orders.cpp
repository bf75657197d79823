#include "plan/orders.hpp"

#include <algorithm>
#include <bit>

namespace mipfold {
namespace {

std::int64_t morton_place(Offset at, int side) {
  std::int64_t place = 0;
  for (int half = side / 2; half > 0; half /= 2)
    place = 4 * place + ((at.y & half) != 0 ? 2 : 0) + ((at.x & half) != 0 ? 1 : 0);
  return place;
}

// The curve visits the quadrants in a U. The first and the last are mirrored in a diagonal, so that the ends
// of neighbouring quadrants meet.
std::int64_t hilbert_place(Offset at, int side) {
  std::int64_t place = 0;
  for (int half = side / 2; half > 0; half /= 2) {
    const int quadrant = at.x < half ? (at.y < half ? 0 : 1) : (at.y < half ? 3 : 2);
    place = 4 * place + quadrant;
    at = {at.x % half, at.y % half};
    if (quadrant == 0) at = {at.y, at.x};
    if (quadrant == 3) at = {half - 1 - at.y, half - 1 - at.x};
  }
  return place;
}

}  // namespace

std::vector<Offset> reading_order(Knobs::Order order, Size block) {
  std::vector<Offset> offsets;
  for (int y = 0; y < block.height; ++y)
    for (int x = 0; x < block.width; ++x) offsets.push_back({x, y});
  const auto side =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::max(block.width, block.height))));
  if (order == Knobs::Order::columns) std::ranges::stable_sort(offsets, {}, &Offset::x);
  if (order == Knobs::Order::morton || order == Knobs::Order::hilbert) {
    const auto place = order == Knobs::Order::morton ? morton_place : hilbert_place;
    std::ranges::sort(offsets, {}, [&](Offset at) { return place(at, side); });
  }
  return offsets;
}

std::vector<std::int32_t> offset_table(std::span<const Offset> offsets) {
  std::vector<std::int32_t> table;
  for (const auto& [x, y] : offsets) table.push_back(y << 16 | x);
  return table;
}

}  // namespace mipfold
