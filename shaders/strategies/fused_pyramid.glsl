// Mip levels that halve evenly, from one read of the source. A work-group owns a tile of TILE × TILE texels.
//
// Nearly all of the work is a short loop with no barrier. In each round a lane reads 2×4 texels and stores two texels
// of level 1. Two neighbouring lanes together have one texel of level 2, which goes to shared memory:
//
//   source, read by lane    level 1    level 2
//   0 0 1 1 2 2 3 3
//   0 0 1 1 2 2 3 3         0 1 2 3    0+1 2+3
//   0 0 1 1 2 2 3 3         0 1 2 3
//   0 0 1 1 2 2 3 3
//
// At BLOCK_LEVEL the tile is a block of 8×8 texels. The first 32 lanes take two each, and make three more levels by
// shuffles, while the other lanes store the levels up to the block's. The top half of a block is held by lanes:
//
//   0 1 2 3  8  9 10 11
//   0 1 2 3  8  9 10 11
//   4 5 6 7 12 13 14 15
//   4 5 6 7 12 13 14 15
//
// With CLIMBS, 8×8 tiles form a block again. Each leaves its sum in sums_out, and counts its arrival in the table. The
// last to arrive makes three more levels from that block, and so on up to 1×1. No work-group ever waits.
//
// Arguments: source_size; round_rows, the rows of level 2 in a round; and one, which is 1. See NO_UNROLL in the prelude
// for the last two.

#define LEVEL2_SIDE (TILE / 4)
#define BLOCK_LEVEL (LOG2(TILE) - 3)
#define BLOCK_LANES 32

// Shared memory holds level 2, after the places that from_lane() uses. Its rows are padded by one texel against bank
// conflicts. Without shuffles, the odd lanes' halves follow in a second copy.
#define LEVEL2_INDEX(at) (BLOCK_LANES + (at).y * (LEVEL2_SIDE + 1) + (at).x)
#define ODD_HALF_OFFSET (LEVEL2_SIDE * (LEVEL2_SIDE + 1))

void store_level(IO, int level, ivec2 at, vec4 sum) {
  store(io, level - 1, at, mip_size(source_size, level), sum);
  if (CLIMBS == 0 && level == TARGETS) store_sum(io, at, source_size >> level, sum);
}

vec4 level1(IO, ivec2 in_tile) {
  ivec2 corner = group_index() * TILE + 2 * in_tile;
  if (WHOLE_TILES == 0) corner = min(corner, source_size - 2);
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add_texel(sum, fetch(io, corner + ivec2(i & 1, i >> 1)), 0.25f);
  return sum;
}

// An even lane and the odd one after it each have half of a texel of level 2.
void share_level2(IO, ivec2 at, vec4 part) {
  bool is_odd = (lane_index() & 1) != 0;
#if SHUFFLES
  if (shuffles_work()) {
    part = merge(part, shuffle_xor(part, 1));
    if (!is_odd) shared_sums[LEVEL2_INDEX(at)] = part;
    return;
  }
  if (is_odd) shared_sums[LEVEL2_INDEX(at)] = part;
  sync_lanes();
  if (!is_odd) shared_sums[LEVEL2_INDEX(at)] = merge(part, shared_sums[LEVEL2_INDEX(at)]);
#else
  shared_sums[LEVEL2_INDEX(at) + (is_odd ? ODD_HALF_OFFSET : 0)] = part;
#endif
}

vec4 level2(IO, ivec2 at) {
  int index = LEVEL2_INDEX(at);
  return SUBGROUP != 0 ? shared_sums[index] : merge(shared_sums[index], shared_sums[index + ODD_HALF_OFFSET]);
}

vec4 level3(IO, ivec2 at) {
  vec4 sum = empty_sum();
  UNROLL for (int i = 0; i < 4; ++i) sum = add(sum, level2(io, 2 * at + ivec2(i & 1, i >> 1)), 0.25f);
  return sum;
}

vec4 in_tile_block(IO, ivec2 at) { return BLOCK_LEVEL == 2 ? level2(io, at) : level3(io, at); }

#if CLIMBS
// Whether this work-group is the last of `members` to leave its sum. Each side of the hand-over has a memory barrier
// between the counter and the sums, which are both coherent. The last resets the counter for the next run.
bool is_last_to_arrive(IO, int slot, vec4 sum, int counter, int members) {
  bool is_last = false;
  if (lane_index() == 0) {
    sums_out[slot] = sum;
    memoryBarrierBuffer();
    is_last = atomicAdd(table[counter], 1) == members - 1;
    if (is_last) table[counter] = 0;
  }
  is_last = from_lane(io, splat(float(is_last)), 0, BLOCK_LANES).x != 0.0f;
  if (is_last) memoryBarrierBuffer();
  return is_last;
}
#endif

void reduce_blocks(IO) {
  int lane = lane_index();
  ivec2 in_block = ivec2((lane & 3) | ((lane >> 1) & 4), ((lane >> 1) & 2) | ((lane >> 2) & 4));
  // Encoding is a long chain of dependent instructions, so different lanes encode the three levels at once.
  int step = lane >= BLOCK_LANES ? 0 : (lane & 1) == 0 ? 1 : (lane & 7) == 1 ? 2 : lane == 3 ? 3 : 0;
  vec4 upper = in_tile_block(io, in_block);
  vec4 lower = in_tile_block(io, in_block + ivec2(0, 1));
  ivec2 block = group_index();
  int first_slot = 0;  // Each level that is handed over has its own slots, and its counters at the same places.
  bool goes_on = true;
  NO_UNROLL for (int level = BLOCK_LEVEL; goes_on; level += 3 * one) {
    vec4 first = add(add(empty_sum(), upper, 0.25f), lower, 0.25f);
    first = merge(first, from_lane_xor(io, first, 1, BLOCK_LANES));
    vec4 second = add(empty_sum(), first, 0.25f);
    second = merge(second, from_lane_xor(io, second, 2, BLOCK_LANES));
    second = merge(second, from_lane_xor(io, second, 4, BLOCK_LANES));
    vec4 third = add(empty_sum(), second, 0.25f);
    third = merge(third, from_lane_xor(io, third, 8, BLOCK_LANES));
    third = merge(third, from_lane_xor(io, third, 16, BLOCK_LANES));
    ivec2 at = (8 * block + in_block) >> step;

    goes_on = false;
#if CLIMBS
    if (level + 3 < TARGETS) {
      ivec2 size = mip_size(source_size, level + 3);
      ivec2 corner = block & ~7;
      goes_on = is_last_to_arrive(io, first_slot + block.y * size.x + block.x, third,
                                  first_slot + corner.y * size.x + corner.x, min(size.x, 8) * min(size.y, 8));
      if (goes_on) {
        // A side under 8 repeats, which leaves its mean as it is.
        ivec2 from = (corner + in_block) & (size - 1);
        upper = sums_out[first_slot + from.y * size.x + from.x];
        lower = sums_out[first_slot + ((from.y + 1) & (size.y - 1)) * size.x + from.x];
      }
      first_slot += size.x * size.y;
      block >>= 3;
    }
#endif
    ivec2 size = mip_size(source_size, level + step);
    if (step != 0 && level + step <= TARGETS && at.x < size.x && at.y < size.y)
      store_level(io, max(level + step, BLOCK_LEVEL + 1), at, step == 1 ? first : step == 2 ? second : third);
  }
}

void run(IO) {
  int lane = lane_index();
  int x = lane & (2 * LEVEL2_SIDE - 1);
  NO_UNROLL for (int top = 0; top < LEVEL2_SIDE; top += round_rows) {
    int y = top + (lane >> LOG2(2 * LEVEL2_SIDE));
    vec4 upper = level1(io, ivec2(x, 2 * y));
    vec4 lower = level1(io, ivec2(x, 2 * y + 1));
    if (TARGETS > 1) share_level2(io, ivec2(x >> 1, y), add(add(empty_sum(), upper, 0.25f), lower, 0.25f));
    store_level(io, 1, group_index() * (TILE / 2) + ivec2(x, 2 * y), upper);
    store_level(io, 1, group_index() * (TILE / 2) + ivec2(x, 2 * y + 1), lower);
  }
  if (TARGETS == 1) return;
  sync_lanes();

  int first_lane = TARGETS > BLOCK_LEVEL && LANES > BLOCK_LANES ? BLOCK_LANES : 0;
  int level2_texels = LEVEL2_SIDE * LEVEL2_SIDE;
  int texels = level2_texels + (BLOCK_LEVEL == 3 && TARGETS > 2 ? 64 : 0);
  NO_UNROLL for (int i = lane - first_lane; i >= 0 && i < texels; i += (LANES - first_lane) * one) {
    if (i < level2_texels) {
      ivec2 at = ivec2(i & (LEVEL2_SIDE - 1), i >> LOG2(LEVEL2_SIDE));
      store_level(io, 2, group_index() * LEVEL2_SIDE + at, level2(io, at));
    } else {
      ivec2 at = ivec2(i & 7, (i >> 3) & 7);
      store_level(io, 3, group_index() * 8 + at, level3(io, at));
    }
  }
  if (TARGETS > BLOCK_LEVEL && (lane < BLOCK_LANES || !can_shuffle(BLOCK_LANES))) reduce_blocks(io);
}
