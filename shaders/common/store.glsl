// Writes a finished sum to a target image, or unrounded to a buffer that a later pass reads.

// With --coverage a pass runs twice: see shaders/strategies/coverage.glsl. It then has the argument first_level,
// which says which result its first target is.
#define COVERAGE_HISTOGRAM 1
#define COVERAGE_SCALE 2
// Places in `counters`.
#define COVERED_COUNTER 0
#define SCALE_COUNTER(level) (1 + (level))
#define FIRST_BIN(level) (32 + (level) * COVERAGE_BINS)

int coverage_bin(float alpha) {
  float place = alpha * float(COVERAGE_BINS - 1) + COVERAGE_BIN_OFFSET;
  return place > 0.0f && !is_nan(alpha) ? int(min(place, float(COVERAGE_BINS - 1))) : 0;
}

int mip_side(int side, int level) { return max(side >> level, 1); }
ivec2 mip_size(ivec2 size, int level) { return ivec2(mip_side(size.x, level), mip_side(size.y, level)); }

bool is_inside(ivec2 at, ivec2 size) { return WHOLE_TILES == 1 || (at.x < size.x && at.y < size.y); }

// What to write for a sum. `is_stored` says whether it will be written, and so counts towards the coverage.
vec4 stored_value(IO, int target, vec4 sum, bool is_stored) {
  vec4 value = resolve(sum);
#if HAS_COVERAGE
  if (COVERAGE == COVERAGE_HISTOGRAM) {
    int bin = coverage_bin(value.w);
    if (is_stored && bin > 0) add_to_counter(io, FIRST_BIN(first_level + target) + bin, 1u);
  } else if (COVERAGE == COVERAGE_SCALE) {
    float scale = uintBitsToFloat(counters[SCALE_COUNTER(first_level + target)]);
    float ceiling = max(value.w, 1.0f);
    if (COVERAGE_SCALES_COLOUR == 1) {
      sum.xyz *= value.w * scale > ceiling && !is_nan(value.w) ? ceiling / value.w : scale;
      value.xyz = OUT_FLOAT == 1 ? resolve(sum).xyz : min(resolve(sum).xyz, 1.0f);
    }
    if (!is_nan(value.w)) value.w = min(value.w * scale, ceiling);
  }
#endif
  return to_stored(value);
}

// Does nothing outside the target.
void store(IO, int target, ivec2 at, ivec2 size, vec4 sum) {
  if (TARGETS != 0 && is_inside(at, size)) write_texel(io, target, at, size.x, stored_value(io, target, sum, true));
}

void store_sum(IO, ivec2 at, ivec2 size, vec4 sum) {
  if (WRITES_SUMS == 1 && is_inside(at, size)) sums_out[at.y * size.x + at.x] = sum;
}

vec4 load_sum(IO, ivec2 at) { return used_channels(sums_in[at.y * source_size.x + at.x]); }
