// The first three mip levels of any size, from one read.
//
// Texel i of level k lies within the 2^k source texels from i × 2^k, its own block, and the next block. So each
// source texel has two weights a level: in its own texel, and in the one before (its "spill"). A lane walks up
// two columns, eight rows at a time, and keeps the spill of the rows below. Finished rows are then added
// across the lanes in the same way.
//
// sizes.xy: the source's. steps.x: where the rows' weights start in the table. steps.y: blocks of 8 rows a group.
// The table has two quads a texel, own weights and spills, with level k in component k - 1.

#define PAIR 2

struct Block {
  vec4 own[7][PAIR];    // Four rows of level 1, two of level 2, one of level 3.
  vec4 spill[3][PAIR];  // For the last row of each level in the block above.
};
#if defined(__OPENCL_VERSION__)
typedef struct Block Block;
#endif

Block sum_block(IO, int left, int top) {
  vec4 texels[8][PAIR];
  UNROLL for (int y = 0; y < 8; ++y) {
    UNROLL for (int x = 0; x < PAIR; ++x) texels[y][x] = fetch(io, min(ivec2(left + x, top + y), sizes.xy - 1));
  }
  Block b;
  UNROLL for (int x = 0; x < PAIR; ++x) {
    UNROLL for (int row = 0; row < 7; ++row) b.own[row][x] = empty_sum();
    UNROLL for (int level = 0; level < 3; ++level) b.spill[level][x] = empty_sum();
  }
  UNROLL for (int y = 0; y < 8; ++y) {
    int entry = steps.x / 4 + 2 * min(top + y, sizes.y);
    vec4 own = table_quad(io, entry);
    vec4 spill = table_quad(io, entry + 1);
    UNROLL for (int x = 0; x < PAIR; ++x) {
      vec4 v = lift(texels[y][x]);
      b.own[y / 2][x] = add_if_covered(b.own[y / 2][x], v, own.x);
      b.own[4 + y / 4][x] = add_if_covered(b.own[4 + y / 4][x], v, own.y);
      b.own[6][x] = add_if_covered(b.own[6][x], v, own.z);
      // The last texel of a block never spills.
      if (y == 0) b.spill[0][x] = add_if_covered(b.spill[0][x], v, spill.x);
      if (y > 0 && y % 2 == 0) b.own[(y + 7) / 2 % 4][x] = add_if_covered(b.own[(y + 7) / 2 % 4][x], v, spill.x);
      if (y < 3) b.spill[1][x] = add_if_covered(b.spill[1][x], v, spill.y);
      if (y > 3 && y < 7) b.own[4][x] = add_if_covered(b.own[4][x], v, spill.y);
      if (y < 7) b.spill[2][x] = add_if_covered(b.spill[2][x], v, spill.z);
    }
  }
  return b;
}

// The texel of `level` that starts at this lane, if one does.
vec4 sum_across(IO, int level, vec4 a, vec4 b, vec4 weights) {
  vec4 spill = add_if_covered(empty_sum(), a, weights.z);
  if (level > 1) spill = add_if_covered(spill, b, weights.w);
  int lanes = 1 << (level - 1);
  vec4 sum = add_if_covered(add_if_covered(from_later_lane(io, spill, lanes), a, weights.x), b, weights.y);
  if (level > 2) sum = merge(sum, from_later_lane(io, sum, 2));
  if (level > 1) sum = merge(sum, from_later_lane(io, sum, 1));
  return sum;
}

void run(IO) {
  int lane = lane_index();
  int column = group_index().x * (LANES - 4) + lane;
  bool is_writer = lane < LANES - 4;

  int entry_a = 2 * min(2 * column, sizes.x);
  int entry_b = 2 * min(2 * column + 1, sizes.x);
  vec4 own_a = table_quad(io, entry_a);
  vec4 own_b = table_quad(io, entry_b);
  vec4 spill_a = table_quad(io, entry_a + 1);
  vec4 spill_b = table_quad(io, entry_b + 1);
  vec4 across1 = vec4(own_a.x, own_b.x, spill_a.x, spill_b.x);
  vec4 across2 = vec4(own_a.y, own_b.y, spill_a.y, spill_b.y);
  vec4 across3 = vec4(own_a.z, own_b.z, spill_a.z, spill_b.z);

  int first = group_index().y * steps.y;
  int end = min(first + steps.y, (sizes.y + 7) / 8);
  Block below = sum_block(io, 2 * column, 8 * end);
  for (int block = end - 1; block >= first; --block) {
    Block b = sum_block(io, 2 * column, 8 * block);
    UNROLL for (int x = 0; x < PAIR; ++x) {
      b.own[3][x] = merge(b.own[3][x], below.spill[0][x]);
      b.own[5][x] = merge(b.own[5][x], below.spill[1][x]);
      b.own[6][x] = merge(b.own[6][x], below.spill[2][x]);
    }
    below = b;

    UNROLL for (int row = 0; row < 4; ++row) {
      vec4 sum = sum_across(io, 1, b.own[row][0], b.own[row][1], across1);
      if (is_writer) store(io, 0, ivec2(column, 4 * block + row), max(sizes.xy >> 1, 1), sum);
    }
#if TARGETS > 1
    // Odd lanes take the lower row, so that both rows are encoded at once.
    vec4 upper = sum_across(io, 2, b.own[4][0], b.own[4][1], across2);
    vec4 lower = from_later_lane(io, sum_across(io, 2, b.own[5][0], b.own[5][1], across2), LANES - 1);
    if (is_writer)
      store(io, 1, ivec2(column / 2, 2 * block + (lane & 1)), max(sizes.xy >> 2, 1), (lane & 1) == 0 ? upper : lower);
#endif
#if TARGETS > 2
    vec4 third = sum_across(io, 3, b.own[6][0], b.own[6][1], across3);
    if (is_writer && (lane & 3) == 0) {
      store(io, 2, ivec2(column / 4, block), max(sizes.xy >> 3, 1), third);
      carry(io, ivec2(column / 4, block), max(sizes.xy >> 3, 1), third);
    }
#endif
  }
}
