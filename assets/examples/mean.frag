// The exact area mean in one pass: a place to start from. docs/shaders.md lists every name that is used here.
//
//   mipfold view -s mean.frag -s compute.fused
//
// @version 1

void main() {
  // This fragment makes one texel of the target.
  ivec2 at = target_texel();

  // Its footprint runs from first to last. At a ratio that is not whole, it covers those at the edges in part.
  ivec2 first = first_texel(at);
  ivec2 last = last_texel(at);

  vec4 sum = vec4(0.0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      // read_light has decoded sRGB and multiplied by alpha, so a plain weighted sum is right.
      sum += read_light(ivec2(x, y)) * weight_of(at, ivec2(x, y));
    }
  }
  write_light(at, sum);
}
