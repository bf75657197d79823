// Wrong on purpose: it averages the numbers as they are stored. In sRGB, black and white then make 128 where they
// should make 188, so fine bright detail darkens. It ignores alpha too.
//
// @version 1

void main() {
  ivec2 at = target_texel();
  ivec2 first = first_texel(at);
  ivec2 last = last_texel(at);
  vec4 sum = vec4(0.0);
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) sum += read_stored(ivec2(x, y)) * weight_of(at, ivec2(x, y));
  }
  write_stored(at, sum);
}
