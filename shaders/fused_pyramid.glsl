// Up to six mip levels that halve evenly, from one read. A work-group owns a square tile.
//
// Nearly all of the work is in a short loop with no barrier, in which a lane reads 2×4 texels and stores two
// of level 1. Encoding a texel is a long chain of dependent instructions, so levels 3 to 6 are all summed
// first, each on lanes of its own, and then encoded together.
//
// sizes.xy: the source's. steps.xy: the rows of level 2 in a round, and LANES; see ROLLED in the prelude.

#define SIDE (TILE / 4)  // Of level 2.
#define THIRDS (SIDE * SIDE / 4)
#define FOURTHS (THIRDS / 4)
#define FIFTHS (FOURTHS / 4)

// Shared memory holds level 4, and then level 2 with padded rows. Without shuffles, that is in two halves.
#define SECOND(at) (16 + (at).y * (SIDE + 1) + (at).x)
#define HALF_APART (SIDE * (SIDE + 1))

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
  UNROLL for (int i = 0; i < 4; ++i) sum = add_texel(sum, fetch(io, corner + ivec2(i & 1, i >> 1)), 0.25f);
  return sum;
}

// An even lane and the odd one after it each have half of a texel of level 2.
void stage_second(IO, ivec2 at, vec4 part) {
  bool is_odd = (lane_index() & 1) != 0;
#if SUBGROUP
  if (shuffles_work()) {
    part = merge(part, shuffle_xor(part, 1));
    if (!is_odd) staged[SECOND(at)] = part;
    return;
  }
  if (is_odd) staged[SECOND(at)] = part;
  sync_lanes();
  if (!is_odd) staged[SECOND(at)] = merge(part, staged[SECOND(at)]);
#else
  staged[SECOND(at) + (is_odd ? HALF_APART : 0)] = part;
#endif
}

vec4 second_level(IO, ivec2 at) {
  return SUBGROUP != 0 ? staged[SECOND(at)] : merge(staged[SECOND(at)], staged[SECOND(at) + HALF_APART]);
}

vec4 third_level(IO, ivec2 at) {
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, second_level(io, 2 * at + ivec2(i & 1, i >> 1)), 0.25f);
  return sum;
}

vec4 fourth_level(IO, ivec2 at) {
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, third_level(io, 2 * at + ivec2(i & 1, i >> 1)), 0.25f);
  return sum;
}

// Level 5 for the lanes that follow level 4's, and level 6 for the one after those. `index` counts from level
// 4's first lane, and `sum` is level 4 there.
vec4 last_levels(IO, int index, vec4 sum) {
#if SUBGROUP
  if (shuffles_work() && THIRDS % SUBGROUP == 0) {
    if (index < 0 || index >= SUBGROUP) return sum;
    vec4 fifth = add(empty_sum(), sum, 0.25f);
    fifth = merge(fifth, shuffle_xor(fifth, 1));
    fifth = merge(fifth, shuffle_xor(fifth, 2));
    vec4 sixth = add(empty_sum(), fifth, 0.25f);
    sixth = merge(sixth, shuffle_xor(sixth, 4));
    sixth = merge(sixth, shuffle_xor(sixth, 8));
    // Every fourth lane offers level 5, and lane 1 offers level 6.
    vec4 moved = shuffle_from(index == 1 ? sixth : fifth, index < FOURTHS + FIFTHS ? 4 * (index & 3) : 1);
    return index < FOURTHS ? sum : moved;
  }
#endif
  if (index >= 0 && index < FOURTHS) staged[index] = sum;
  sync_lanes();
  if (index < FOURTHS || index > FOURTHS + FIFTHS) return sum;
  int count = index < FOURTHS + FIFTHS ? 4 : FOURTHS;
  int first = index < FOURTHS + FIFTHS ? 4 * (index - FOURTHS) : 0;
  sum = empty_sum();
  for (int i = 0; i < count; ++i) sum = add(sum, staged[first + i], count == 4 ? 0.25f : 0.0625f);
  return sum;
}

// In Z order, each run of 4 or 16 indices is a square.
ivec2 z_order(int i) {
  return ivec2((i & 1) | (i >> 1 & 2) | (i >> 2 & 4), (i >> 1 & 1) | (i >> 2 & 2) | (i >> 3 & 4));
}

void run(IO) {
  int lane = lane_index();
  int x = lane & (2 * SIDE - 1);
  ROLLED for (int top = 0; top < SIDE; top += steps.x) {
    int y = top + (lane >> LOG2(2 * SIDE));
    vec4 upper = first_level(io, ivec2(x, 2 * y));
    vec4 lower = first_level(io, ivec2(x, 2 * y + 1));
    if (LEVELS > 1) stage_second(io, ivec2(x >> 1, y), add(add(empty_sum(), upper, 0.25f), lower, 0.25f));
    store_level(io, 1, ivec2(x, 2 * y), upper);
    store_level(io, 1, ivec2(x, 2 * y + 1), lower);
  }
#if LEVELS > 1
  sync_lanes();
  // The last lanes come first, because the first lanes have the later levels to do.
  ROLLED for (int i = LANES - 1 - lane; i < SIDE * SIDE; i += steps.y) {
    ivec2 at = ivec2(i & (SIDE - 1), i >> LOG2(SIDE));
    store_level(io, 2, at, second_level(io, at));
  }
#endif
#if LEVELS > 2
  int index = lane - THIRDS;
  int level = index < 0 ? 3 : index < FOURTHS ? 4 : index < FOURTHS + FIFTHS ? 5 : 6;
  // Each level's first lane is a multiple of its count, so the lane's low bits are its place in the level.
  ivec2 at = z_order(lane) & ((TILE >> level) - 1);
  vec4 sum = empty_sum();
  if (level == 3) sum = third_level(io, at);
  if (level == 4 && LEVELS > 3) sum = fourth_level(io, at);
  if (LEVELS > 4) sum = last_levels(io, index, sum);
  if (level <= LEVELS && index <= FOURTHS + FIFTHS) store_level(io, level, at, sum);
#endif
}
