// The passes that --coverage adds to a strategy's own. One clears the counters, and one counts the source texels that
// pass the alpha test. A third chooses each level's alpha scale, from the histogram that the strategy's pass has made.
//
// Arguments: source_size, and thread_count, the threads that have work.

#define STAGE_CLEAR 0
#define STAGE_COUNT 1
#define STAGE_CHOOSE 2

// The sign of a × b - c × d, which needs 64 bits.
int compare_products(uint a, uint b, uint c, uint d) {
  if (high_product(a, b) != high_product(c, d)) return high_product(a, b) < high_product(c, d) ? -1 : 1;
  return a * b == c * d ? 0 : a * b < c * d ? -1 : 1;
}

// The scale that lets every bin from `cut` up pass the alpha test.
float scale_at(int cut) {
  return COVERAGE_EDGE * float(COVERAGE_BINS - 1) / (float(cut) - COVERAGE_BIN_OFFSET);
}
float distance_from_one(float scale) { return max(scale - 1.0f, 1.0f - scale); }

// The lowest bin that passes the alpha test, and the number of texels that then pass.
STRUCT(Cut) {
  int bin;
  uint count;
};

// Shared memory holds floats, which cannot hold every count.
vec4 packed_cut(Cut cut) { return vec4(float(cut.bin), float(cut.count >> 16), float(cut.count & 0xffffu), 0.0f); }
Cut unpacked_cut(vec4 v) {
  Cut cut;
  cut.bin = int(v.x);
  cut.count = uint(v.y) << 16 | uint(v.z);
  return cut;
}

// `lower` has the lower bin, so its count is no smaller. It is nearer if the wanted count lies beyond the middle of the two.
Cut better_cut(IO, Cut best, Cut lower, uint texels) {
  uint out_of = uint(source_size.x * source_size.y);
  int farther = lower.count == best.count
                    ? 0
                    : compare_products(lower.count + best.count, out_of, 2u * texels, counters[COVERED_COUNTER]);
  bool is_nearer_one = distance_from_one(scale_at(lower.bin)) < distance_from_one(scale_at(best.bin));
  if (farther < 0 || (farther == 0 && is_nearer_one)) best = lower;
  return best;
}

// Each lane searches its share of the bins, from the highest down. The first lane then takes the best of their cuts.
void choose_scale(IO, int level, uint texels) {
  int lane = lane_index();
  int share = COVERAGE_BINS / LANES;
  int end = COVERAGE_BINS - lane * share;
  Cut cut;
  cut.bin = end;
  cut.count = 0u;
  for (int bin = end - share; bin < end; ++bin) cut.count += counters[FIRST_BIN(level) + bin];
  shared_sums[lane] = packed_cut(cut);
  sync_lanes();

  cut.count = 0u;
  for (int other = 0; other < lane; ++other) cut.count += unpacked_cut(shared_sums[other]).count;
  Cut best = cut;
  while (cut.bin > max(end - share, 1)) {
    cut.bin -= 1;
    cut.count += counters[FIRST_BIN(level) + cut.bin];
    best = better_cut(io, best, cut, texels);
  }
  shared_sums[LANES + lane] = packed_cut(best);
  sync_lanes();

  if (lane != 0) return;
  for (int other = 1; other < LANES; ++other) best = better_cut(io, best, unpacked_cut(shared_sums[LANES + other]), texels);
  int unscaled_bin = coverage_bin(COVERAGE_EDGE);
  bool one_is_as_good =
      (best.bin == unscaled_bin || best.bin == unscaled_bin + 1) && counters[FIRST_BIN(level) + unscaled_bin] == 0u;
  counters[SCALE_COUNTER(level)] = floatBitsToUint(one_is_as_good ? 1.0f : scale_at(best.bin));
}

void run(IO) {
  int thread = group_index().x * LANES + lane_index();
  if (STAGE == STAGE_CHOOSE) {
    // A work-group for each level. The table holds its index and its number of texels.
    choose_scale(io, table[2 * group_index().x], uint(table[2 * group_index().x + 1]));
  } else if (STAGE == STAGE_CLEAR) {
    if (thread < thread_count) counters[thread] = 0u;
  } else if (thread < thread_count) {
    uint covered = 0u;
    int top = group_index().y * COUNTED_ROWS;
    for (int y = top; y < min(top + COUNTED_ROWS, source_size.y); ++y) {
      float alpha = decode(fetch(io, ivec2(thread, y))).w;
      if (alpha >= COVERAGE_EDGE && !is_nan(alpha)) ++covered;
    }
    add_to_counter(io, COVERED_COUNTER, covered);
  }
}
