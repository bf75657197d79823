// Brian Karis's average for bloom chains: a texel counts less the brighter it is, so that one very bright texel
// does not flicker through every level as it moves. Try it on a float image, and move the source.
//
// @version 1
// @repeat 2
// @filter other
//
// At 0 it is the plain mean.
// @knob strength 1.0 0.0 8.0

void main() {
  ivec2 at = target_texel();
  ivec2 first = first_texel(at);
  ivec2 last = last_texel(at);

  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      vec4 light = read_light(ivec2(x, y));
      float luminance = max(dot(light.rgb, vec3(0.2126, 0.7152, 0.0722)), 0.0);
      float weight = weight_of(at, ivec2(x, y)) / (1.0 + strength * luminance);
      sum += light * weight;
      total += weight;
    }
  }
  write_light(at, sum / total);
}
