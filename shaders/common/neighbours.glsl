// What a wide filter finds outside the image, and the colour that a faint texel borrows from those around it.
// docs/filters.md defines both.

// The values of EDGE_X and EDGE_Y. The third is mirror.
#define EDGE_CLAMP 0
#define EDGE_WRAP 1

// `/` and `%` are not defined for negative numbers in GLSL.
int floor_div(int a, int b) { return a < 0 ? -1 - (-1 - a) / b : a / b; }

int texel_inside(int index, int count, int edge) {
  if (edge == EDGE_CLAMP) return clamp(index, 0, count - 1);
  if (index >= 0 && index < count) return index;
  int period = edge == EDGE_WRAP ? count : 2 * count;
  int place = index - floor_div(index, period) * period;
  return place < count ? place : period - 1 - place;
}

// The texel in which the footprint of target + n begins. A footprint is width / parts texels wide.
int footprint_start(int target, int n, int width, int parts, int shift) {
  if (width == parts) return target;
  if (parts == 1) return (target + n) * width + shift;
  uint begin = uint(target) * uint(width) + uint(shift);
  return int(begin / uint(parts)) + floor_div(int(begin % uint(parts)) + n * width, parts);
}

// The sum of 4×4 texels of the image, with weights of 1, 3, 3, 1. An o marks each, and T is the target texel:
//
//   o   o   o   o
//   o   o   o   o
//         T
//   o   o   o   o
//   o   o   o   o
vec4 sum_around(IO, ivec2 at, ivec2 width, ivec2 parts, ivec2 shift) {
  int columns[4];
  UNROLL for (int i = 0; i < 4; ++i)
    columns[i] = texel_inside(footprint_start(at.x, i - 1, width.x, parts.x, shift.x), IMAGE_SIZE.x, EDGE_X);
  vec4 sum = empty_sum();
  // The step is 1; see NO_UNROLL in the prelude.
  NO_UNROLL for (int row = 0; row < 4; row += 1 + (IMAGE_SIZE.y >> 30)) {
    int y = texel_inside(footprint_start(at.y, row - 1, width.y, parts.y, shift.y), IMAGE_SIZE.y, EDGE_Y);
    UNROLL for (int i = 0; i < 4; ++i) {
      vec4 part = to_sum(fetch(io, ivec2(columns[i], y)));
      float weight = (row == 0 || row == 3 ? 0.125f : 0.375f) * (i == 0 || i == 3 ? 0.125f : 0.375f);
      sum = add(sum, part, part.w < 0.0f ? -weight : weight);
    }
  }
  return sum;
}

// Whether a finished sum with straight alpha may have to borrow colour.
bool is_faint(vec4 sum) {
  float alpha = sum.w * (1.0f / SUM_SCALE);
  if (alpha >= MAX_FAINT_ALPHA || is_nan(alpha)) return false;
  vec4 size = max(sum, -sum);
  return !(alpha > 0.5f * CLEAR_WEIGHT && alpha < 2.0f * CLEAR_WEIGHT && size.x + size.y + size.z < MAX_CLEAR_SUM);
}

// The sum's alpha stays as it is.
vec4 with_borrowed_colour(IO, vec4 sum, ivec2 at, ivec2 width, ivec2 parts, ivec2 shift) {
  if (!is_faint(sum)) return sum;
  float alpha = sum.w * (1.0f / SUM_SCALE);
  vec4 around = sum_around(io, at, width, parts, shift);
  float limit = clamp(around.w * (1.0f / SUM_SCALE), MIN_FAINT_ALPHA, MAX_FAINT_ALPHA);
  if (alpha >= limit) return sum;
  vec4 borrowed = around / around.w;
  float own_share = max(2.0f * alpha / limit - 1.0f, 0.0f);
  vec4 blend = borrowed + own_share * (sum / (max(alpha, 0.5f * limit) * SUM_SCALE) - borrowed);
  // resolve() divides by this.
  float weight = max(alpha, -alpha) < CLEAR_WEIGHT ? CLEAR_WEIGHT * SUM_SCALE : sum.w;
  return vec4(blend.x * weight, blend.y * weight, blend.z * weight, weight);
}
