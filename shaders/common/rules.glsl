// The rules of docs/rules.md, for every shader and kernel. A body only decides which thread reads which texel, and
// leaves the arithmetic to these functions.
//
// A "sum" is a partial result: a weighted sum of texels or, for min and max, the smallest or largest value so far.
// Its colour is linear, and multiplied by alpha if alpha is straight. Alpha is always in w. The weights of a
// footprint add up to 1, apart from rounding. Sums of float32 images are multiplied by SUM_SCALE, so that this
// rounding cannot make them overflow.

#define INFINITE uintBitsToFloat(0x7f800000u)

// IN_… describe the pass's input and OUT_… its targets. They differ only where a chain has wide scratch.

// Decoded sRGB values are kept multiplied by 12.92, so that the linear part of the curve needs no arithmetic.
float decode_one(float x) { return x <= SRGB_KNEE ? x : 12.92f * pow((x + 0.055f) * (1.0f / 1.055f), 2.4f); }
vec4 decode_srgb(vec4 v) {
  if (IN_UNORM8 == 0 || OUT_UNORM8 == 0) return vec4(decode_one(v.x), decode_one(v.y), decode_one(v.z), v.w);
  // This takes most of a fused kernel's instructions. engine/src/core/srgb_curves.hpp explains the polynomials.
  vec4 q = saturated_sum(v, -SRGB_DECODE_START);
  return SRGB_DECODE_CURVE(q) * q + v;
}

float encode_one(float x) {
  return x <= SRGB_KNEE ? x : 1.055f * pow(x * (1.0f / 12.92f), 1.0f / 2.4f) - 0.055f;
}
vec4 encode_srgb(vec4 v) {
  if (OUT_UNORM8 == 0) return vec4(encode_one(v.x), encode_one(v.y), encode_one(v.z), v.w);
#if BUFFERS
  vec4 root = sqrt(sqrt(max(v, SRGB_KNEE)));
  return min(v, SRGB_ENCODE_CURVE(root));
#else
  // The constant is log2(1.055) - log2(12.92) / 2.4.
  return min(v, fast_exp2(fast_log2(max(v, SRGB_KNEE)) * (1.0f / 2.4f) - 1.46089624f) - 0.055f);
#endif
}

// GLSL lets a compiler assume that no float is NaN, so these look at the bits.
float finite_or_zero(float x) { return (floatBitsToUint(x) & 0x7f800000u) == 0x7f800000u ? 0.0f : x; }
bool is_nan(float x) { return IN_FLOAT == 1 && (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u; }

// Channels that the format lacks become constants, so that the compiler drops their arithmetic.
vec4 used_channels(vec4 v) {
  return vec4(v.x, CHANNELS - HAS_ALPHA > 1 ? v.y : 0.0f, CHANNELS + OP_NORMAL > 2 ? v.z : 0.0f,
              HAS_ALPHA == 1 ? v.w : 0.0f);
}

vec4 decode(vec4 v) {
  if (HAS_ALPHA == 1 && CHANNELS == 2) v.w = v.y;
  if (ZERO_NON_FINITE == 1)
    v = vec4(finite_or_zero(v.x), finite_or_zero(v.y), finite_or_zero(v.z), finite_or_zero(v.w));
  if (SAMPLER_DECODES == 1) {
    v.xyz *= 12.92f;
  } else if (IN_SRGB == 1) {
    v.xyz = decode_srgb(v).xyz;
  } else if (OP_NORMAL == 1 && IN_FLOAT == 0 && OUT_UNORM8 == 0) {
    // Start from the stored integer. A fetch has a tiny bias, which shows in 16 bits where normals nearly cancel.
    v.xyz = (2.0f * roundEven(v.xyz * IN_MAX_CODES.xyz) - IN_MAX_CODES.xyz) * (1.0f / IN_MAX_CODES.xyz);
  } else if (OP_NORMAL == 1 && IN_FLOAT == 0) {
    v.xyz = 2.0f * v.xyz - 1.0f;
  }
  if (OP_NORMAL == 1 && CHANNELS == 2) v.z = sqrt(max(1.0f - v.x * v.x - v.y * v.y, 0.0f));
  return used_channels(v);
}

// Adding to -0 changes nothing, so the compiler may drop the first addition; with +0 it may not.
vec4 empty_sum() { return splat(OP_MIN == 1 ? INFINITE : OP_MAX == 1 ? -INFINITE : -0.0f); }

// min and max would drop a NaN, which must reach every texel that covers it. Without its sign, a NaN's bits are
// larger than any number's. One test for both values is faster than a test for each.
float min_or_max(float a, float b) {
  uint larger = max(floatBitsToUint(a) << 1, floatBitsToUint(b) << 1);
  float winner = OP_MIN == 1 ? min(a, b) : max(a, b);
  return IN_FLOAT == 1 && larger > 0xff000000u ? uintBitsToFloat(0x7fc00000u) : winner;
}

// These are functions of their own, because `precise` also binds whatever else a function does to its inputs.
vec4 merge_in_order(vec4 a, vec4 b) {
  precise vec4 total = a + b;
  return total;
}
vec4 add_in_order(vec4 sum, vec4 part, float weight) {
  precise vec4 total = part * weight + sum;
  return total;
}

vec4 merge(vec4 a, vec4 b) {
  if (OP_MIN == 1 || OP_MAX == 1)
    return used_channels(vec4(min_or_max(a.x, b.x), min_or_max(a.y, b.y), min_or_max(a.z, b.z), min_or_max(a.w, b.w)));
  return used_channels(KEEP_ORDER == 1 ? merge_in_order(a, b) : a + b);
}
vec4 add(vec4 sum, vec4 part, float weight) {
  if (OP_MIN == 1 || OP_MAX == 1) return merge(sum, part);
  // Otherwise a compiler may add the parts first and weight them afterwards, which can overflow.
  return used_channels(IN_FLOAT32 == 1 || KEEP_ORDER == 1 ? add_in_order(sum, part, weight) : part * weight + sum);
}

// One fetched texel as a sum.
vec4 to_sum(vec4 texel) {
  vec4 v = decode(texel);
  if (ALPHA_WEIGHTED == 1) {
    v.w += CLEAR_WEIGHT;
    v.xyz *= v.w;
  }
  return v * SUM_SCALE;
}

// add(sum, to_sum(texel), weight) in fewer instructions.
vec4 add_texel(vec4 sum, vec4 texel, float weight) {
  vec4 v = decode(texel);
  if (ALPHA_WEIGHTED == 1) {
    weight = v.w * weight + CLEAR_WEIGHT * weight;
    v.w = 1.0f;
  }
  return add(sum, v, weight * SUM_SCALE);
}

// For weights that may be 0. A texel outside the footprint must not win a min, or turn a sum into NaN.
#define ZERO_WEIGHTS_MATTER (OP_MIN == 1 || OP_MAX == 1 || (IN_FLOAT == 1 && ZERO_NON_FINITE == 0))
vec4 add_if_covered(vec4 sum, vec4 part, float weight) {
  return ZERO_WEIGHTS_MATTER && weight == 0.0f ? sum : add(sum, part, weight);
}
vec4 add_texel_if_covered(vec4 sum, vec4 texel, float weight) {
  return ZERO_WEIGHTS_MATTER && weight == 0.0f ? sum : add_texel(sum, texel, weight);
}

float clamp_if_finite(float x, float largest) {
  return (floatBitsToUint(x) & 0x7f800000u) != 0x7f800000u ? clamp(x, -largest, largest) : x;
}
float zero_if_negative(float x) { return finite_or_zero(x) < 0.0f ? 0.0f : x; }

// Undoes SUM_SCALE. A finite sum stays finite.
float unscaled(float x) { return clamp_if_finite(x, uintBitsToFloat(0x7f7fffffu) * SUM_SCALE) * (1.0f / SUM_SCALE); }

// Turns a finished sum into the values to store. They are not rounded yet, and alpha is still in w.
vec4 resolve(vec4 v) {
  if (ALPHA_WEIGHTED == 1) v.xyz *= OUT_UNORM8 == 1 ? fast_reciprocal(v.w) : SUM_SCALE / v.w;
  if (SCALES_SUMS == 1) v = vec4(unscaled(v.x), unscaled(v.y), unscaled(v.z), unscaled(v.w));
  // A fully transparent footprint sums to only about CLEAR_WEIGHT, and a float format would keep the difference.
  if (ALPHA_WEIGHTED == 1 && OUT_FLOAT == 1)
    v.w = v.w > 0.0f && v.w < 1.001f * CLEAR_WEIGHT && !is_nan(v.w) ? 0.0f : v.w - CLEAR_WEIGHT;
  if (IN_SRGB != OUT_SRGB) v.xyz *= OUT_SRGB == 1 ? 12.92f : 1.0f / 12.92f;
  if (OUT_SRGB == 1) {
    v.xyz = encode_srgb(v).xyz;
  } else if (OP_NORMAL == 1) {
    if (IN_FLOAT32 == 1 && dot(v.xyz, v.xyz) > 1e36f) v.xyz *= 1e-20f;  // So that the square cannot overflow.
    float square = dot(v.xyz, v.xyz);
    bool is_zero = square < MIN_NORMAL_LENGTH * MIN_NORMAL_LENGTH && !is_nan(square);
    v.xyz = is_zero ? vec4(0.0f, 0.0f, 1.0f, 0.0f).xyz : v.xyz * inversesqrt(square);
    if (OUT_FLOAT == 0) v.xyz = 0.5f * v.xyz + 0.5f;
  }
  return v;
}

// Rounds to the nearest value of the format, because hardware may store either neighbour.
vec4 to_stored(vec4 v) {
  if (HAS_ALPHA == 1 && CHANNELS == 2) v.y = v.w;
  if (HAS_ALPHA == 0) v.w = 1.0f;
  if (WIDE_FILTER == 1 && OUT_FLOAT == 0) {
    v = clamp(v, 0.0f, 1.0f);  // Negative lobes can leave the range.
  } else if (WIDE_FILTER == 1 && OUT_FLOAT32 == 0) {
    // An overshoot must not become infinity.
    vec4 top = 65536.0f - 32768.0f / (OUT_MAX_CODES + 1.0f);
    v = vec4(clamp_if_finite(v.x, top.x), clamp_if_finite(v.y, top.y), clamp_if_finite(v.z, top.z),
             clamp_if_finite(v.w, top.w));
  }
  if (ZERO_NEGATIVE == 1)
    v = vec4(zero_if_negative(v.x), zero_if_negative(v.y), zero_if_negative(v.z), zero_if_negative(v.w));
  // With buffers the prelude converts, and rounds as it does.
  if (BUFFERS == 1 || OUT_FLOAT32 == 1) return v;
  if (OUT_FLOAT == 0) return roundEven(v * OUT_MAX_CODES) * (1.0f / OUT_MAX_CODES);
  // OUT_MAX_CODES is the largest fraction here. These formats all have a 5-bit exponent.
  vec4 spacing = clamp(exponent_part(v), 1.0f / 16384.0f, 65536.0f) * (1.0f / (OUT_MAX_CODES + 1.0f));
  return roundEven(v / spacing) * spacing;
}
