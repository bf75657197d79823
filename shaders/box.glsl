// One thread takes the area mean of one footprint. `box` is one pass of this, and `chain` is many. sizes: the
// input's and the target's. steps: a footprint is steps.xy long, counted in 1 / steps.zw of a texel.

// The length that texel i shares with [begin, end).
float overlap(int i, int unit, int begin, int end) {
  return float(min(end, (i + 1) * unit) - max(begin, i * unit));
}

// Long float32 sums lose their low bits, so a wide footprint is added up in runs.
#if RUN
#define RUNS(name, first, last) for (int name = first; name <= last; name += RUN)
#define RUN_END(name, last) min(name + RUN - 1, last)
#else
#define RUNS(name, first, last) int name = first;
#define RUN_END(name, last) last
#endif

vec4 row_mean(IO, int y, int begin, int end) {
  int last = (end - 1) / steps.z;
  float scale = 1.0f / float(end - begin);
  vec4 row = empty_sum();
  RUNS(left, begin / steps.z, last) {
    vec4 part = empty_sum();
    for (int x = left; x <= RUN_END(left, last); ++x)
      part = add_texel(part, fetch(io, ivec2(x, y)), overlap(x, steps.z, begin, end) * scale);
    row = merge(row, part);
  }
  return row;
}

void run(IO) {
  ivec2 at = own_texel();
  if (!is_inside(at, sizes.zw)) return;
  vec4 sum = empty_sum();
#if BLOCK_WIDTH
  ivec2 corner = at * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT);
  for (int y = 0; y < BLOCK_HEIGHT; ++y) {
    vec4 row = empty_sum();
    for (int x = 0; x < BLOCK_WIDTH; ++x)
      row = add_texel(row, fetch(io, corner + ivec2(x, y)), 1.0f / float(BLOCK_WIDTH * BLOCK_HEIGHT));
    sum = merge(sum, row);
  }
#else
  ivec2 begin = at * steps.xy;
  ivec2 end = min(begin + steps.xy, sizes.xy * steps.zw);
  int last = (end.y - 1) / steps.w;
  float scale = 1.0f / float(end.y - begin.y);
  RUNS(top, begin.y / steps.w, last) {
    vec4 part = empty_sum();
    for (int y = top; y <= RUN_END(top, last); ++y)
      part = add(part, row_mean(io, y, begin.x, end.x), overlap(y, steps.w, begin.y, end.y) * scale);
    sum = merge(sum, part);
  }
#endif
  store(io, 0, at, sizes.zw, sum);
}
