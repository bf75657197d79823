// Reads every source texel once and writes as many bytes as the results hold, but reduces nothing. No strategy should
// be faster.
//
// Arguments: source_size; groups_across, the work-groups in a row; group_writes and total_writes, counted in vec4s.

void run(IO) {
  // The writes do not wait for the reads, as a reduction's must.
  int start = (group_index().y * groups_across + group_index().x) * group_writes;
  for (int i = start + lane_index(); i < min(start + group_writes, total_writes); i += LANES)
    sums_out[i] = splat(float(i));

  ivec2 group_size = ivec2(LANES_ACROSS, LANES / LANES_ACROSS);
  ivec2 first = group_index() * group_size * ivec2(SHARE_WIDTH, SHARE_HEIGHT) +
                ivec2(lane_index() % LANES_ACROSS, lane_index() / LANES_ACROSS);
  vec4 sum = splat(0.0f);
  UNROLL for (int y = 0; y < SHARE_HEIGHT; ++y) {
    UNROLL for (int x = 0; x < SHARE_WIDTH; ++x)
      sum += used_channels(fetch(io, min(first + ivec2(x, y) * group_size, source_size - 1)));
  }
  // Almost never true. It keeps the compiler from dropping the fetches.
  if (sum.x + sum.y + sum.z + sum.w == -12345.678f) sums_out[0] = sum;
}
