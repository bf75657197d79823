#version 450 core
// Shows a texture over a checkerboard. A screen pixel is the mean, in linear light, of the texels that it
// covers, so that shrinking for the screen does not add artefacts to those being compared. Enlarging repeats
// texels.

layout(binding = 0) uniform sampler2D image;
layout(location = 0) uniform vec4 placement;  // Texel coordinates are pixel coordinates × zw + xy.
layout(location = 1) uniform vec2 extent;     // Where the picture ends, in texels.
layout(location = 2) uniform int channels;    // In the order of mipfold::Channels.
layout(location = 3) uniform bool is_light;   // Floats hold light; integers hold what a screen shows.
layout(location = 0) out vec4 colour;

const int most_taps = 64;

vec3 to_light(vec3 v) {
  return mix(pow((v + 0.055) / 1.055, vec3(2.4)), v / 12.92, lessThan(v, vec3(0.04045)));
}
vec3 to_screen(vec3 v) {
  return mix(1.055 * pow(v, vec3(1 / 2.4)) - 0.055, v * 12.92, lessThan(v, vec3(0.0031308)));
}

vec4 premultiplied(ivec2 at) {
  vec4 v = clamp(texelFetch(image, at, 0), 0.0, 1.0);
  v = channels == 0 ? vec4(v.rrr, 1) : channels == 2 ? v.rrrg : channels == 4 ? v : vec4(v.rgb, 1);
  return vec4((is_light ? v.rgb : to_light(v.rgb)) * v.a, v.a);
}

void main() {
  vec2 middle = gl_FragCoord.xy * placement.zw + placement.xy;
  if (any(lessThan(middle, vec2(0))) || any(greaterThanEqual(middle, extent))) {
    colour = vec4(0);
    return;
  }
  vec2 reach = mix(vec2(0), placement.zw / 2, greaterThan(placement.zw, vec2(1)));
  ivec2 first = max(ivec2(floor(middle - reach)), 0);
  ivec2 last = min(ivec2(floor(middle + reach)), textureSize(image, 0) - 1);
  ivec2 stride = (last - first) / most_taps + 1;

  vec4 sum = vec4(0);
  float total = 0;
  for (int y = first.y; y <= last.y; y += stride.y) {
    for (int x = first.x; x <= last.x; x += stride.x) {
      vec2 overlap = max(min(vec2(x, y) + 1, middle + reach) - max(vec2(x, y), middle - reach), 1e-6);
      sum += premultiplied(ivec2(x, y)) * overlap.x * overlap.y;
      total += overlap.x * overlap.y;
    }
  }
  sum /= total;
  ivec2 square = ivec2(gl_FragCoord.xy) / 10;
  colour = vec4(to_screen(sum.rgb + (1 - sum.a) * ((square.x + square.y) % 2 == 0 ? 0.08 : 0.13)), 1);
}
