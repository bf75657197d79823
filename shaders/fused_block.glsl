// Whole power-of-two blocks. A team of lanes shares each block, and neighbouring lanes read neighbouring
// texels. sizes: the source's and the target's. steps.x: ROUND_HEIGHT again; see ROLLED in the prelude.

#define TEAM (TEAM_WIDTH * TEAM_HEIGHT)

void run(IO) {
  int team = lane_index() >> LOG2(TEAM);
  int member = lane_index() & (TEAM - 1);
  ivec2 at = group_index() * ivec2(TEAMS_ACROSS, LANES / TEAM / TEAMS_ACROSS) +
             ivec2(team & (TEAMS_ACROSS - 1), team >> LOG2(TEAMS_ACROSS));
  // A team beyond the edge repeats the last block, because it must still take part in the barriers.
  ivec2 first = min(at, sizes.zw - 1) * ivec2(BLOCK_WIDTH, BLOCK_HEIGHT) +
                ivec2(member & (TEAM_WIDTH - 1), member >> LOG2(TEAM_WIDTH));

  vec4 sum = empty_sum();
  ROLLED for (int top = 0; top < BLOCK_HEIGHT; top += ROUND_HEIGHT == BLOCK_HEIGHT ? BLOCK_HEIGHT : steps.x) {
    UNROLL for (int y = 0; y < ROUND_HEIGHT; y += TEAM_HEIGHT) {
      UNROLL for (int x = 0; x < BLOCK_WIDTH; x += TEAM_WIDTH)
        sum = add_texel(sum, fetch(io, first + ivec2(x, top + y)), 1.0f / float(BLOCK_WIDTH * BLOCK_HEIGHT));
    }
  }
  sum = team_total(io, sum, TEAM);
  if (member != 0) return;
  store(io, 0, at, sizes.zw, sum);
  carry(io, at, sizes.zw, sum);
}
