// Each part of the card turns one classic fault into something that shows at 64×64.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/patterns.hpp"

namespace mipfold {
namespace {

constexpr double pi = std::numbers::pi;

struct Place {
  int x, y;     // In texels.
  double u, v;  // From 0 to 1 across the part.
};

Texel grey(double value) { return {value, value, value, 1}; }

Texel hue(double turn, double strength) {
  const auto channel = [&](double offset) {
    return strength * std::clamp(0.5 + std::cos(2 * pi * (turn - offset)), 0.0, 1.0);
  };
  return {channel(0), channel(1.0 / 3), channel(2.0 / 3), 1};
}

// Aliasing: whatever is not flat grey outside the middle rings is false.
Texel rings(double radius, int side) {
  return grey(linear_to_srgb(0.5 + 0.5 * std::cos(pi * side * radius * radius * radius * 4)));
}

// Gamma: the lines and the solid disc give off the same light, so the disc must vanish.
Texel gamma_target(Place at) {
  if (std::hypot(at.u - 0.5, at.v - 0.5) < 0.3) return grey(linear_to_srgb(0.5));
  return grey(at.y % 2);
}

// Dropped rows and columns: one-texel lines at a prime spacing.
Texel fine_lines(Place at) {
  if (at.x % 37 == 0 || at.y % 37 == 0) return grey(1);
  return (at.x + at.y) % 23 == 0 ? Texel{1, 0.7, 0.2, 1} : Texel{0.04, 0.09, 0.2, 1};
}

Texel star(Place at) {
  if (std::hypot(at.u - 0.5, at.v - 0.5) > 0.47) return grey(0.12);
  return std::sin(10 * std::atan2(at.v - 0.5, at.u - 0.5)) > 0 ? Texel{1, 0.55, 0.1, 1}
                                                               : Texel{0.05, 0.3, 0.7, 1};
}

}  // namespace

// Fringes: the clear texels between the petals are green, and none of that may show.
Texel flower(double u, double v) {
  const double radius = std::hypot(u - 0.5, v - 0.5);
  const double angle = std::atan2(v - 0.5, u - 0.5);
  if (radius < 0.08) return {1, 0.8, 0.15, 1};
  const bool petal = radius < 0.3 + 0.17 * std::cos(7 * angle) && std::cos(84 * angle) > -0.6;
  return petal ? Texel{0.95, 0.15 + radius * 0.5, 0.35 + radius, 1} : Texel{0, 1, 0, 0};
}

Texel test_card(int x, int y, Size size) {
  const double u = (x + 0.5) / size.width;
  const double v = (y + 0.5) / size.height;
  const double radius = std::hypot(u - 0.5, v - 0.5);
  if (radius < 0.25) return rings(radius, std::max(size.width, size.height));
  if (radius < 0.258) return grey(0.05);
  if (radius < 0.32) return hue(std::atan2(v - 0.5, u - 0.5) / (2 * pi), 1);

  const int column = static_cast<int>(u * 4);
  const int row = static_cast<int>(v * 4);
  const Place at{x, y, u * 4 - column, v * 4 - row};
  if (column == 0 && row == 0) return flower(at.u, at.v);
  if (column == 3 && row == 0) return star(at);
  if (column == 0 && row == 3) return gamma_target(at);
  if (column == 3 && row == 3) return flower(at.v, at.u);
  if (v < 0.125) return hue(std::floor((u - 0.25) * 16) / 8, 0.9);
  if (v > 0.875) return grey((u - 0.25) * 2);
  return fine_lines(at);
}

}  // namespace mipfold
