// Up to six mip levels that halve evenly, from one read. A work-group owns a square tile, and keeps its values
// in Z order, so that each texel of the next level is four consecutive ones.
// sizes.xy: the input's.

void store_level(IO, int level, ivec2 in_tile, vec4 sum) {
  ivec2 at = group_index() * (TILE >> level) + in_tile;
  store(io, level - 1, at, sizes.xy >> level, sum);
  if (level == LEVELS) carry(io, at, sizes.xy >> level, sum);
}

vec4 first_level(IO, ivec2 in_tile) {
  ivec2 corner = min(group_index() * TILE + 2 * in_tile, sizes.xy - 2);
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) {
#if CARRY_IN
    sum = add(sum, carried(io, corner + ivec2(i & 1, i >> 1)), 0.25f);
#else
    sum = add_texel(sum, fetch(io, corner + ivec2(i & 1, i >> 1)), 0.25f);
#endif
  }
  return sum;
}

// `count` values wait at `base` for the next level. The four that belong together sit in four planes, padded
// so that neither writers nor readers meet in a bank.
void stage(IO, int base, int count, int index, vec4 sum) {
  staged[base + (index & 3) * (count / 4 + 2) + (index >> 2)] = sum;
}
vec4 staged_mean(IO, int base, int count, int index) {
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, staged[base + i * (count / 4 + 2) + index], 0.25f);
  return sum;
}

#if SUBGROUP
vec4 shuffled_mean(vec4 sum, int stride) {
  sum = add(empty_sum(), sum, 0.25f);
  sum = merge(sum, shuffle_xor(sum, stride));
  return merge(sum, shuffle_xor(sum, 2 * stride));
}
#endif

void run(IO) {
  int lane = lane_index();
  ivec2 place = z_order(lane);

  // All sixteen fetches come before the first store, so that they are in flight together.
  vec4 firsts[4];
#if X1 == 1
#define FIRST(i) (2 * place + ivec2(i & 1, i >> 1))
#else
#define FIRST(i) (place + ivec2(i & 1, i >> 1) * (TILE / 4))
#endif
  UNROLL for (int i = 0; i < 4; ++i) firsts[i] = first_level(io, FIRST(i));
  UNROLL for (int i = 0; i < 4; ++i) store_level(io, 1, FIRST(i), firsts[i]);
#if LEVELS > 1
  int base = 0;
  int index = lane;
#if X1 == 0
  UNROLL for (int i = 0; i < 4; ++i) stage(io, 0, 4 * LANES, i * LANES + lane, firsts[i]);
  sync_lanes();
  vec4 sum = staged_mean(io, 0, 4 * LANES, lane);
  base = 4 * LANES + 8;
#elif X1 == 1
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, firsts[i], 0.25f);
#else
  bool odd = (lane & 1) != 0;
  bool high = (lane & 2) != 0;
  vec4 upper = merge(odd ? firsts[1] : firsts[0], shuffle_xor(odd ? firsts[0] : firsts[1], 1));
  vec4 lower = merge(odd ? firsts[3] : firsts[2], shuffle_xor(odd ? firsts[2] : firsts[3], 1));
  vec4 sum = add(empty_sum(), merge(high ? lower : upper, shuffle_xor(high ? upper : lower, 2)), 0.25f);
  index = (lane & 3) * (LANES / 4) + (lane >> 2);
#endif
  store_level(io, 2, z_order(index), sum);

  // Each level moves to the first lanes, so that whole subgroups can skip the encoding.
  UNROLL for (int level = 3; level <= LEVELS; ++level) {
    int count = LANES >> (2 * (level - 3));
#if SUBGROUP
    if (count <= 16 && shuffles_work()) {
      if (lane >= SUBGROUP) return;
      int stride = 16 / count;
      sum = shuffled_mean(sum, stride);
      if (lane < 16 && (lane & (4 * stride - 1)) == 0) store_level(io, level, z_order(lane / (4 * stride)), sum);
      continue;
    }
#endif
    if (lane < count) stage(io, base, count, level == 3 ? index : lane, sum);
    sync_lanes();
    if (lane < count / 4) {
      sum = staged_mean(io, base, count, lane);
      store_level(io, level, place, sum);
    }
    base += count + 8;
  }
#endif
}
