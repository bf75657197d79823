// The first three mip levels of any size, from one read.
//
// Texel i of level k lies within the 2^k source texels from i × 2^k, its own block, and the next block. So each
// input has two weights a level: in its own texel, and in the one before (its "spill"). A lane walks up two
// columns, four rows at a time, and keeps the spill of the rows below. Finished rows are added across the lanes
// in the same way. In a CASCADE, the inputs of levels 2 and 3 are the texels of the level before.
//
// sizes.xy: the source's. The table has six arrays for the columns, steps.x words each: own weights and spills
// for each level. Six for the rows, steps.z words each, start at word steps.y. steps.w: bands of 4 rows a group.

#define OWN(level) (2 * (level) - 2)
#define SPILL(level) (2 * (level) - 1)

float column_weight(IO, int array, int column) { return table_weight(io, array * steps.x + column); }
float row_weight(IO, int array, int row) { return table_weight(io, steps.y + array * steps.z + row); }
vec4 band_weights(IO, int array, int band) { return table_quad(io, ((steps.y + array * steps.z) >> 2) + band); }

// A lane's own weights in x and y, and its spills in z and w. It has two inputs, or one in a cascade.
vec4 lane_weights(IO, int level, int column) {
  if (level > TARGETS) return splat(0.0f);
  if (CASCADE == 1 && level > 1) {
    column >>= level - 2;
    return vec4(column_weight(io, OWN(level), column), 0.0f, column_weight(io, SPILL(level), column), 0.0f);
  }
  return vec4(column_weight(io, OWN(level), 2 * column), column_weight(io, OWN(level), 2 * column + 1),
              column_weight(io, SPILL(level), 2 * column), column_weight(io, SPILL(level), 2 * column + 1));
}

// The texel of `level` that starts at this lane, if one does.
vec4 sum_across(IO, int level, vec4 a, vec4 b, vec4 weights) {
  bool has_two = CASCADE == 0 || level == 1;
  vec4 spill = add_if_covered(empty_sum(), a, weights.z);
  if (has_two && level > 1) spill = add_if_covered(spill, b, weights.w);
  vec4 sum = add_if_covered(from_later_lane(io, spill, 1 << (level - 1)), a, weights.x);
  if (has_two) sum = add_if_covered(sum, b, weights.y);
  if (level == 3) sum = merge(sum, from_later_lane(io, sum, 2));
  if (level == 2 || (level == 3 && has_two)) sum = merge(sum, from_later_lane(io, sum, 1));
  return sum;
}

vec4 add_two(vec4 sum, vec4 a, vec4 b, float weight_a, float weight_b) {
  return add_if_covered(add_if_covered(sum, a, weight_a), b, weight_b);
}
#define ADD_BAND(sum, v, by) add_two(add_two(sum, v[0], v[1], by.x, by.y), v[2], v[3], by.z, by.w)

void run(IO) {
  int lane = lane_index();
  int column = group_index().x * (LANES - 4) + lane;
  vec4 across1 = lane_weights(io, 1, column);
  vec4 across2 = lane_weights(io, 2, column);
  vec4 across3 = lane_weights(io, 3, column);

  // For each of the lane's columns: the spills from below, and level 3's two sums over its two bands.
  vec4 below1[2], below2[2], own3[2], spill3[2];
  UNROLL for (int x = 0; x < 2; ++x) below1[x] = below2[x] = own3[x] = spill3[x] = empty_sum();

  int first = group_index().y * steps.w;
  int end = min(first + steps.w, ((sizes.y + 7) >> 3) * 2);
  // The two bands after the end belong to the next group, and are walked only for their spills.
  ROLLED for (int band = end + 1; band >= first; --band) {
    bool is_writer = band < end && lane < LANES - 4;
    vec4 v[2][4];
    UNROLL for (int y = 0; y < 4; ++y) {
      UNROLL for (int x = 0; x < 2; ++x) v[x][y] = fetch(io, min(ivec2(2 * column + x, 4 * band + y), sizes.xy - 1));
    }
    vec4 own1 = band_weights(io, OWN(1), band);
    vec4 spill1 = band_weights(io, SPILL(1), band);
    vec4 upper[2], lower[2], second[2];
    UNROLL for (int x = 0; x < 2; ++x) {
      UNROLL for (int y = 0; y < 4; ++y) v[x][y] = lift(v[x][y]);
      lower[x] = add_two(below1[x], v[x][2], v[x][3], own1.z, own1.w);
      upper[x] = add_if_covered(add_two(empty_sum(), v[x][0], v[x][1], own1.x, own1.y), v[x][2], spill1.z);
      below1[x] = add_if_covered(empty_sum(), v[x][0], spill1.x);
#if !CASCADE && TARGETS > 1
      vec4 own2 = band_weights(io, OWN(2), band);
      vec4 spill2 = band_weights(io, SPILL(2), band);
      second[x] = ADD_BAND(below2[x], v[x], own2);
      below2[x] = add_if_covered(add_two(empty_sum(), v[x][0], v[x][1], spill2.x, spill2.y), v[x][2], spill2.z);
#endif
#if !CASCADE && TARGETS > 2
      vec4 own = band_weights(io, OWN(3), band);
      vec4 spill = band_weights(io, SPILL(3), band);
      own3[x] = ADD_BAND(own3[x], v[x], own);
      spill3[x] = ADD_BAND(spill3[x], v[x], spill);
#endif
    }

    vec4 first_upper = sum_across(io, 1, upper[0], upper[1], across1);
    vec4 first_lower = sum_across(io, 1, lower[0], lower[1], across1);
    if (is_writer) {
      store(io, 0, ivec2(column, 2 * band), max(sizes.xy >> 1, 1), first_upper);
      store(io, 0, ivec2(column, 2 * band + 1), max(sizes.xy >> 1, 1), first_lower);
    }

#if TARGETS > 1
#if CASCADE
    second[0] = second[1] = add_two(below2[0], first_upper, first_lower, row_weight(io, OWN(2), 2 * band),
                                    row_weight(io, OWN(2), 2 * band + 1));
    below2[0] = add_if_covered(empty_sum(), first_upper, row_weight(io, SPILL(2), 2 * band));
#endif
    vec4 level2 = sum_across(io, 2, second[0], second[1], across2);
    if (is_writer && (lane & 1) == 0) store(io, 1, ivec2(column >> 1, band), max(sizes.xy >> 2, 1), level2);
#endif

#if TARGETS > 2
#if CASCADE
    own3[0] = add_if_covered(own3[0], level2, row_weight(io, OWN(3), band));
    spill3[0] = add_if_covered(spill3[0], level2, row_weight(io, SPILL(3), band));
#endif
    if ((band & 1) == 0) {
      vec4 level3 = sum_across(io, 3, own3[0], own3[1], across3);
      if (is_writer && (lane & 3) == 0) {
        store(io, 2, ivec2(column >> 2, band >> 1), max(sizes.xy >> 3, 1), level3);
        carry(io, ivec2(column >> 2, band >> 1), max(sizes.xy >> 3, 1), level3);
      }
      UNROLL for (int x = 0; x < 2; ++x) {
        own3[x] = spill3[x];
        spill3[x] = empty_sum();
      }
    }
#endif
  }
}
