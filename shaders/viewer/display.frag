#version 450 core
// Shows a texture, or its difference from another. Shrinking for the screen takes a tent filter in linear light,
// which aliases far less than the means being compared, and of differences it takes the largest. Enlarging repeats
// texels.

layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform sampler2D other;
uniform vec4 placement;  // Texel coordinates are pixel coordinates × zw + xy.
uniform vec2 extent;     // The image's size, in texels.
uniform float shift;     // How far the image is rolled to the right, in texels.
uniform int channels;    // The image's mipfold::Channels.
uniform int shown;       // The viewer's Channel: 0 for all, or 1 to 4 for one alone.
uniform bool is_premultiplied;
uniform bool ignores_alpha;
uniform bool is_light;  // Floats are linear, and integers are shown as sRGB.
uniform float brightness;
uniform float heat_scale;  // The difference that is shown brightest; 0 shows the image.
uniform vec3 heat_stops[5];
// The polynomial of engine/src/core/srgb_curves.hpp, and where it starts.
uniform vec4 curve;
uniform float curve_start;
uniform mat3 to_srgb;  // From the primaries of the image.
layout(location = 0) out vec4 colour;

const int alpha = 4;
const int max_taps = 128;

vec3 to_light(vec3 v) {
  vec3 q = max(v - curve_start, 0);
  return (v + q * (curve.x + q * (curve.y + q * (curve.z + q * curve.w)))) / 12.92;
}
vec3 to_screen(vec3 v) {
  return mix(1.055 * pow(v, vec3(1 / 2.4)) - 0.055, v * 12.92, lessThan(v, vec3(0.0031308)));
}

// Tests the bits, because GLSL lets a compiler assume that no float is NaN.
bvec4 is_nan(vec4 v) { return greaterThan(floatBitsToUint(v) & 0x7fffffffu, uvec4(0x7f800000u)); }

vec4 as_rgba(vec4 v) {
  v = channels == 0 ? vec4(v.rrr, 1) : channels == 1 ? vec4(v.rg, 0, 1) : channels == 2 ? v.rrrg : channels == 4 ? v : vec4(v.rgb, 1);
  return shown == 0 ? v : vec4(vec3(v[shown - 1]), 1);
}

vec4 premultiplied(vec4 texel) {
  vec4 v = max(as_rgba(mix(texel, vec4(0), is_nan(texel))), 0.0);
  v.a = ignores_alpha ? 1 : min(v.a, 1);
  vec3 light = (is_light || shown == alpha ? v.rgb : to_light(v.rgb)) * brightness;
  // The limit keeps infinity from becoming NaN.
  return vec4(clamp(to_srgb * min(light, 1e6), 0.0, 1.0) * (is_premultiplied ? 1 : v.a), v.a);
}

// Returns a fraction of heat_scale. Floats are compared relative to their size.
float difference(vec4 texel, vec4 wanted) {
  vec4 a = as_rgba(texel);
  vec4 b = as_rgba(wanted);
  vec4 apart = abs(a - b) / (is_light ? max(abs(b), 1.0 / 16384) : vec4(1));
  apart = mix(apart, vec4(heat_scale), is_nan(apart));
  ivec4 same_bits = ivec4(equal(floatBitsToUint(a), floatBitsToUint(b)));
  apart = mix(apart, vec4(0), bvec4(same_bits | (ivec4(is_nan(a)) & ivec4(is_nan(b)))));
  return max(max(apart.x, apart.y), max(apart.z, apart.w)) / heat_scale;
}

void main() {
  vec2 middle = gl_FragCoord.xy * placement.zw + placement.xy;
  if (any(lessThan(middle, vec2(0))) || any(greaterThanEqual(middle, extent))) {
    colour = vec4(0);
    return;
  }
  ivec2 size = textureSize(image, 0);
  vec2 reach = mix(vec2(0), placement.zw * (heat_scale > 0 ? 0.5 : 1), greaterThan(placement.zw, vec2(1)));
  // The tent filter reads texels whose centres it covers. A heat map reads every texel that the pixel touches.
  vec2 inset = heat_scale > 0 ? vec2(0) : min(reach, 0.5);
  vec2 rolled = vec2(shift, 0);
  ivec2 first = ivec2(floor(max(middle - reach + inset, 0) - rolled));
  ivec2 last = max(first, ivec2(floor(min(middle + reach - inset, vec2(size) - 0.001) - rolled)));
  ivec2 stride = (last - first) / max_taps + 1;
  vec2 slope = mix(vec2(0), 1 / reach, greaterThan(reach, vec2(0)));

  vec4 sum = vec4(0);
  float total = 0;
  float worst = 0;
  for (int y = first.y; y <= last.y; y += stride.y) {
    for (int x = first.x; x <= last.x; x += stride.x) {
      ivec2 at = ivec2(x < 0 ? x + size.x : x, y);
      vec4 texel = texelFetch(image, at, 0);
      vec2 tent = max(1 - abs(vec2(x, y) + 0.5 + rolled - middle) * slope, 1e-6);
      if (heat_scale > 0)
        worst = max(worst, difference(texel, texelFetch(other, at, 0)));
      else
        sum += premultiplied(texel) * (tent.x * tent.y);
      total += tent.x * tent.y;
    }
  }
  if (heat_scale > 0) {
    float place = min(worst, 0.9999) * 4;
    colour = vec4(mix(heat_stops[int(place)], heat_stops[int(place) + 1], fract(place)), 1);
    return;
  }
  sum /= total;
  ivec2 square = ivec2(gl_FragCoord.xy) / 10;
  vec3 light = sum.rgb + (1 - sum.a) * ((square.x + square.y) % 2 == 0 ? 0.08 : 0.13);
  // Alpha is averaged and shown as it is stored. Otherwise a source would look more opaque than its exact result.
  colour = vec4(shown == alpha ? light : to_screen(light), 1);
}
