// The last mip levels, each from the unrounded one before, in one work-group. The GPU is idle but for this,
// so all that counts is how few instructions lie between the start and the end: there is no table, every loop
// is rolled, and the levels are encoded together once all are summed.
//
// sizes.xy: the carry's. steps.x: 1; see ROLLED in the prelude. TAPS is 3 if any side is odd, and otherwise
// 2.

// The weights of inputs 2i, 2i + 1 and 2i + 2 in output i.
vec4 halving_weights(int inputs, int i) {
  if (inputs == 1) return vec4(1.0f, 0.0f, 0.0f, 0.0f);
  if (TAPS == 2) return splat(0.5f);
  int outputs = inputs >> 1;
  int odd = inputs & 1;
  return vec4(float(outputs - odd * i), float(outputs), float(odd * (i + 1)), 0.0f) * (1.0f / float(inputs));
}
float nth(vec4 v, int n) { return n == 0 ? v.x : n == 1 ? v.y : v.z; }

// From the carry if `start` is negative, and otherwise from the level that is staged there.
vec4 halve(IO, int start, ivec2 size, ivec2 at) {
  vec4 across = halving_weights(size.x, at.x);
  vec4 down = halving_weights(size.y, at.y);
  vec4 parts[TAPS * TAPS];
  UNROLL for (int i = 0; i < TAPS * TAPS; ++i) {
    ivec2 from = min(2 * at + ivec2(i % TAPS, i / TAPS), size - 1);
    parts[i] = start < 0 ? carried(io, from) : staged[start + from.y * size.x + from.x];
  }
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < TAPS * TAPS; ++i)
    sum = add_if_covered(sum, parts[i], nth(across, i % TAPS) * nth(down, i / TAPS));
  return sum;
}

void run(IO) {
  // The first level takes the first lanes. The later ones take them again, one level after another, so a lane
  // ends up with at most two texels.
  int lane = lane_index();
  int first_count = mip_size(sizes.xy, 1).x * mip_size(sizes.xy, 1).y;
  int later_level = -1;
  ivec2 first_at = ivec2(0, 0);
  ivec2 later_at = first_at;
  int before = -1;
  int start = 0;
  ROLLED for (int level = 0; level < TARGETS; level += steps.x) {
    ivec2 size = mip_size(sizes.xy, level + 1);
    int index = level == 0 ? lane : lane + first_count - start;
    if (index >= 0 && index < size.x * size.y) {
      int y = int((float(index) + 0.5f) * quick_reciprocal(float(size.x)));
      ivec2 at = ivec2(index - y * size.x, y);
      staged[start + index] = halve(io, before, mip_size(sizes.xy, level), at);
      if (level == 0) first_at = at;
      if (level > 0) later_at = at;
      if (level > 0) later_level = level;
    }
    before = start;
    start += size.x * size.y;
    sync_lanes();
  }
  ROLLED for (int turn = 0; turn < 2; turn += steps.x) {
    int level = turn == 0 ? (lane < first_count ? 0 : -1) : later_level;
    ivec2 at = turn == 0 ? first_at : later_at;
    if (level >= 0) store(io, level, at, mip_size(sizes.xy, level + 1), staged[turn * first_count + lane]);
  }
}
