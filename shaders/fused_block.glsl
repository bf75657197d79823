// Whole power-of-two blocks. A team of lanes shares each block, and neighbouring lanes read neighbouring texels.
// sizes: the source's and the target's.

#define TEAM (TEAM_WIDTH * TEAM_HEIGHT)

void run(IO) {
  int team = lane_index() / TEAM;
  int member = lane_index() % TEAM;
  ivec2 at = group_index() * ivec2(TEAMS_ACROSS, LANES / TEAM / TEAMS_ACROSS) +
             ivec2(team % TEAMS_ACROSS, team / TEAMS_ACROSS);
  // A team beyond the edge repeats the last block, because it must still take part in the barriers.
  ivec2 first = min(at, sizes.zw - 1) * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT) +
#if X0 == 1
                z_order(member);
#else
                ivec2(member % TEAM_WIDTH, member / TEAM_WIDTH);
#endif

  vec4 sum = empty_sum();
  UNROLL for (int y = 0; y < BLOCK_HEIGHT; y += TEAM_HEIGHT) {
    UNROLL for (int x = 0; x < BLOCK_WIDTH; x += TEAM_WIDTH)
      sum = add_texel(sum, fetch(io, first + ivec2(x, y)), 1.0f / float(BLOCK_WIDTH * BLOCK_HEIGHT));
  }
  sum = team_total(io, sum, TEAM);
  if (member != 0) return;
  store(io, 0, at, sizes.zw, sum);
  carry(io, at, sizes.zw, sum);
}
