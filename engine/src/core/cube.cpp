#include "core/cube.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/fail.hpp"
#include "core/texels.hpp"

namespace mipfold {
namespace {

struct CubeAxis {
  int index;
  int sign;
};

// The directions of each face's x and y.
constexpr std::array<std::array<CubeAxis, 2>, cube_faces> face_axes{{{{{2, -1}, {1, -1}}},
                                                                     {{{2, 1}, {1, -1}}},
                                                                     {{{0, 1}, {2, 1}}},
                                                                     {{{0, 1}, {2, -1}}},
                                                                     {{{0, 1}, {1, -1}}},
                                                                     {{{0, -1}, {1, -1}}}}};

// The texel that stands at (x, y), outside the face. The point is in half texels from the cube's centre, so
// the cube spans -side to side.
const std::byte* texel_around(std::span<const Image> faces, int face, int x, int y) {
  const int side = faces.front().size().width;
  std::array place{2 * x + 1 - side, 2 * y + 1 - side};
  // No face lies beyond a corner, so the nearer of the two neighbours repeats its edge there.
  int& nearer = *std::ranges::min_element(place, {}, [](int value) { return std::abs(value); });
  nearer = std::clamp(nearer, 1 - side, side - 1);
  std::array<int, 3> point{};
  int normal = face / 2;
  point[normal] = face % 2 == 0 ? side : -side;
  for (int i = 0; i < 2; ++i) point[face_axes[face][i].index] = face_axes[face][i].sign * place[i];

  // Each step folds the overhang around one edge.
  const auto overhangs = [&](int value) { return std::abs(value) > side; };
  for (auto* far = std::ranges::find_if(point.data(), point.data() + 3, overhangs); far != point.data() + 3;
       far = std::ranges::find_if(point.data(), point.data() + 3, overhangs)) {
    point[normal] -= (point[normal] > 0 ? 1 : -1) * (std::abs(*far) - side);
    *far = *far > 0 ? side : -side;
    normal = static_cast<int>(far - point.data());
  }
  face = 2 * normal + (point[normal] > 0 ? 0 : 1);
  for (int i = 0; i < 2; ++i)
    place[i] = (face_axes[face][i].sign * point[face_axes[face][i].index] + side) / 2;
  return faces[face].view().row(place[1]) + texel_bytes(faces[face].format()) * place[0];
}

// The border is a whole number of texels in both the source and the target, so the face's footprints stay
// put.
int border_periods(const Axis& axis, Filter filter) {
  return ceil_div(static_cast<int>(std::ceil(shape_of(filter).radius)), axis.unit);
}

Image with_filter_border(std::span<const Image> faces, int face, const Axis& axis, Filter filter) {
  return face_with_border(faces, face, border_periods(axis, filter) * axis.step);
}

// Reduces a face that has that border, and cuts the border off.
Image reduce_face(Image source, const Axis& axis, const Rules& rules, const ImageReducer& reduce) {
  const int target_border = border_periods(axis, rules.filter) * axis.unit;
  const int side = axis.target + 2 * target_border;
  const Target target = axis.unit == 1 ? Target{By{axis.step}} : Target{To{{side, side}}};
  const auto results = reduce(source, make_task(source.size(), source.format(), {target, rules}));
  return copy_part(results.front().view(), target_border, target_border, {axis.target, axis.target}, {});
}

// Takes the steps that a carried level must not have had, and converts it to the task's format.
Image stored_level(Image level, const Task& task, const Rules& asked) {
  change_texels(level, [&](Texel& texel) {
    const double length = std::hypot(texel[0], texel[1], texel[2]);
    for (int c = 0; c < 3 && task.rules.op == Op::normal; ++c)
      texel[c] = length < min_normal_length ? static_cast<double>(c == 2) : texel[c] / length;
    for (double& value : texel)
      if (task.rules.negative == Negative::zero && value < 0 && std::isfinite(value)) value = 0;
  });
  return convert(level.view(), task.format, asked);
}

// Each mip level comes from the unrounded level before it, in floats. Its normals are not unit length yet.
std::vector<Image> cube_mips(std::span<const Image> faces, const Task& task, const Rules& asked,
                             const ImageReducer& reduce) {
  Format working{task.format.channels, Encoding::float32, Transfer::linear};
  Rules rules = asked;
  rules.negative = Negative::keep;
  if (asked.op == Op::normal) {
    rules = {.color = Color::linear,
             .alpha = Alpha::independent,
             .non_finite = asked.non_finite,
             .filter = asked.filter};
    if (working.channels == Channels::rg) working.channels = Channels::rgb;
  }
  std::vector<Image> results;
  std::vector<Image> before;
  for (const Footprint& footprint : task.levels) {
    const Axis axis = Axis::even(faces.front().size().width, footprint.x.target);
    std::vector<Image> level;
    for (int face = 0; face < cube_faces; ++face) {
      Image source = with_filter_border(faces, face, axis, asked.filter);
      if (source.format() != working) source = convert(source.view(), working, asked);
      level.push_back(reduce_face(std::move(source), axis, rules, reduce));
      results.push_back(stored_level(level.back(), task, asked));
    }
    before = std::move(level);
    faces = before;
  }
  return results;
}

std::vector<Image> reduce_cube(std::span<const Image> faces, const Task& task, const Rules& asked,
                               const ImageReducer& reduce) {
  if (task.rules.coverage)
    fail(ErrorCode::unsupported, "in a cube map, --coverage takes only the box filter");
  if (task.is_mips()) return cube_mips(faces, task, asked, reduce);
  const Axis& axis = task.levels.front().x;
  std::vector<Image> results(cube_faces);
  for (int face = 0; face < cube_faces; ++face)
    results[face] = reduce_face(with_filter_border(faces, face, axis, asked.filter), axis, asked, reduce);
  return results;
}

}  // namespace

Image face_with_border(std::span<const Image> faces, int face, int border) {
  const int side = faces[face].size().width;
  const std::size_t bytes = texel_bytes(faces[face].format());
  Image result({side + 2 * border, side + 2 * border}, faces[face].format());
  paste(faces[face].view(), result, border, border);
  for (int y = -border; y < side + border; ++y)
    for (int x = -border; x < side + border; ++x) {
      if (x == 0 && y >= 0 && y < side) x = side;
      std::memcpy(result.row(y + border) + bytes * (x + border), texel_around(faces, face, x, y), bytes);
    }
  return result;
}

std::vector<Image> reduce_slices(std::span<Image> slices, int faces, const Request& request,
                                 const ImageReducer& reduce) {
  const Task task = make_task(slices.front().size(), slices.front().format(), request);
  const std::size_t together = reads_across_faces(task, faces) ? cube_faces : 1;
  std::vector<Image> all(slices.size() * task.levels.size());
  for (std::size_t first = 0; first < slices.size(); first += together) {
    std::vector<Image> made = together == 1
                                  ? reduce(slices[first], task)
                                  : reduce_cube(slices.subspan(first, together), task, request.rules, reduce);
    for (std::size_t i = 0; i < made.size(); ++i)
      all.at(i / together * slices.size() + first + i % together) = std::move(made[i]);
  }
  return all;
}

}  // namespace mipfold
