// Sobel's edge filter on the reduced image: the gradient over the 3×3 target texels round this one.
//
// @version 1
// @filter other
// @knob gain 1.0 0.0 8.0

// OpenCL has no global images, so a function that reads takes IO first, and is given io.
vec4 mean_at(IO, ivec2 wanted) {
  ivec2 at = clamp(wanted, ivec2(0, 0), target_size - 1);
  ivec2 first = first_texel(at);
  ivec2 last = last_texel(at);
  vec4 sum = splat(0.0f);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) sum += read_light(ivec2(x, y)) * weight_of(at, ivec2(x, y));
  }
  return sum;
}

void main() {
  ivec2 at = target_texel();
  vec4 across = splat(0.0f);
  vec4 down = splat(0.0f);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      // The middle row and column count twice.
      vec4 light = mean_at(io, at + ivec2(x, y)) * (x == 0 || y == 0 ? 0.5f : 0.25f);
      across += light * float(x);
      down += light * float(y);
    }
  }
  vec4 edge = gain * sqrt(across * across + down * down);
  write_light(at, vec4(edge.x, edge.y, edge.z, 1.0f));
}
