// Up to six mip levels that halve evenly, from one read. A work-group owns a square tile, and keeps its values
// in Z order, so that each texel of the next level is four consecutive ones.
//
// Encoding a texel is a long chain of dependent instructions. So levels 3 to 6 are all summed first, each on
// lanes of its own, and then encoded together.
//
// sizes.xy: the input's.

#define THIRDS (LANES / 4)
#define FOURTHS (LANES / 16)
#define FIFTHS (LANES / 64)

// In shared memory, the four values of level 2 that belong together sit in four planes, padded so that neither
// writers nor readers meet in a bank. Level 4 follows.
#define SECOND(index, part) ((part) * (THIRDS + 2) + (index))
#define FOURTH(index) (LANES + 8 + (index))

void store_level(IO, int level, ivec2 in_tile, vec4 sum) {
  ivec2 at = group_index() * (TILE >> level) + in_tile;
  store(io, level - 1, at, sizes.xy >> level, sum);
  if (level == LEVELS) carry(io, at, sizes.xy >> level, sum);
}

vec4 first_level(IO, ivec2 in_tile) {
  ivec2 corner = group_index() * TILE + 2 * in_tile;
#if !WHOLE_TILES
  corner = min(corner, sizes.xy - 2);
#endif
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

// The mean of `count` texels of level 3.
vec4 mean_of_thirds(IO, int first, int count) {
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4 * count; ++i) sum = add(sum, staged[SECOND(first + (i >> 2), i & 3)], 0.25f / float(count));
  return sum;
}

// Level 5 for the lanes that follow level 4's, and level 6 for the one after those. `index` counts from level
// 4's first lane, and `sum` is level 4 there.
vec4 last_levels(IO, int index, vec4 sum) {
#if SUBGROUP
  if (shuffles_work() && THIRDS % 32 == 0) {
    if (index < 0 || index >= 32) return sum;
    vec4 fifth = add(empty_sum(), sum, 0.25f);
    fifth = merge(fifth, shuffle_xor(fifth, 1));
    fifth = merge(fifth, shuffle_xor(fifth, 2));
    vec4 sixth = add(empty_sum(), fifth, 0.25f);
    sixth = merge(sixth, shuffle_xor(sixth, 4));
    sixth = merge(sixth, shuffle_xor(sixth, 8));
    // Every fourth lane offers level 5, and lane 1 offers level 6.
    int from = index < FOURTHS + FIFTHS ? 4 * (index - FOURTHS) : 1;
    vec4 moved = shuffle_from(index == 1 ? sixth : fifth, (THIRDS + max(from, 0)) & (SUBGROUP - 1));
    return index < FOURTHS ? sum : moved;
  }
#endif
  if (index >= 0 && index < FOURTHS) staged[FOURTH(index)] = sum;
  sync_lanes();
  if (index < FOURTHS || index > FOURTHS + FIFTHS) return sum;
  int count = index < FOURTHS + FIFTHS ? 4 : FOURTHS;
  int first = index < FOURTHS + FIFTHS ? 4 * (index - FOURTHS) : 0;
  sum = empty_sum();
  for (int i = 0; i < count; ++i) sum = add(sum, staged[FOURTH(first + i)], count == 4 ? 0.25f : 0.0625f);
  return sum;
}

void run(IO) {
  int lane = lane_index();
  ivec2 place = z_order(lane);

  // All sixteen fetches come before the first store, so that they are in flight together.
  vec4 firsts[4];
#if X1 == 0
#define FIRST(i) (2 * place + ivec2(i & 1, i >> 1))
#else
#define FIRST(i) (place + ivec2(i & 1, i >> 1) * (TILE / 4))
#endif
  UNROLL for (int i = 0; i < 4; ++i) firsts[i] = first_level(io, FIRST(i));
  vec4 sum = empty_sum();
#if X1 == 0
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, firsts[i], 0.25f);
#else
  UNROLL for (int i = 0; i < 4; ++i) staged[FOURTH(FOURTHS) + (lane & 3) * (LANES + 2) + i * THIRDS + (lane >> 2)] = firsts[i];
  sync_lanes();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, staged[FOURTH(FOURTHS) + i * (LANES + 2) + lane], 0.25f);
#endif
  if (LEVELS > 2) staged[SECOND(lane >> 2, lane & 3)] = sum;
  UNROLL for (int i = 0; i < 4; ++i) store_level(io, 1, FIRST(i), firsts[i]);
  if (LEVELS > 1) store_level(io, 2, place, sum);

#if LEVELS > 2
  sync_lanes();
  int index = lane - THIRDS;
  if (index < 0) sum = mean_of_thirds(io, lane, 1);
  if (LEVELS > 3 && index >= 0 && index < FOURTHS) sum = mean_of_thirds(io, 4 * index, 4);
  if (LEVELS > 4) sum = last_levels(io, index, sum);
  if (index > FOURTHS + FIFTHS) return;
  int level = index < 0 ? 3 : index < FOURTHS ? 4 : index < FOURTHS + FIFTHS ? 5 : 6;
  // Each level's first lane is a multiple of its count, so the low bits of the place are the place in the level.
  if (level <= LEVELS) store_level(io, level, place & ((TILE >> level) - 1), sum);
#endif
}
