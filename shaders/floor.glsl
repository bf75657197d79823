// The floor: reads every source texel once, writes as many bytes as the results hold, and reduces nothing.
// sizes.xy: the source's. steps.x: work-groups in a row. steps.y, steps.z: quads to write, a group and in
// all.

void run(IO) {
  ivec2 group_size = ivec2(LANES_ACROSS, LANES / LANES_ACROSS);
  ivec2 first = group_index() * group_size * ivec2(SHARE_WIDTH, SHARE_HEIGHT) +
                ivec2(lane_index() % LANES_ACROSS, lane_index() / LANES_ACROSS);
  vec4 sum = splat(0.0f);
  UNROLL for (int y = 0; y < SHARE_HEIGHT; ++y) {
    UNROLL for (int x = 0; x < SHARE_WIDTH; ++x)
      sum += used_channels(fetch(io, min(first + ivec2(x, y) * group_size, sizes.xy - 1)));
  }
  int start = (group_index().y * steps.x + group_index().x) * steps.y;
  for (int i = start + lane_index(); i < min(start + steps.y, steps.z); i += LANES) carry_out[i] = sum;
  // All but never true. It keeps the compiler from dropping the fetches of lanes that write nothing.
  if (sum.x + sum.y + sum.z + sum.w == -12345.678f) carry_out[0] = sum;
}
