// Adds up the pieces that fused_walk.glsl left. Each level has a grid of slots. The piece of texel i that lies in strip s
// is in slot i + s, on each axis:
//
//   texel   |    0    |    1    |    2    |
//   strip   |  0  |  1  |  2  |  3  |  4  |
//   slot    |  0  | 1 |2|  3  |4| 5 |  6  |
//
// Each level is a job, with its own size of team, as in fused_gather.glsl.
//
// Arguments: source_size and strip_size. The table has a header for each job.

#define FIRST_GROUP 0
#define FIRST_SLOT 1
#define PITCH 2
#define TARGET_SIZE 4
#define LOG2_TEAM_SIZE 6
#define HEADER_SIZE 8

// The pieces that a lane loads at a time.
#define BATCH_WIDTH 2
#define BATCH_HEIGHT 2

void run(IO) {
  int group = group_index().x;
  int job = TARGETS - 1;
  UNROLL for (int n = TARGETS - 2; n >= 0; --n) {
    if (group >= table[n * HEADER_SIZE + FIRST_GROUP]) job = n;
  }
  int header = job * HEADER_SIZE;
  ivec2 size = ivec2(table[header + TARGET_SIZE], table[header + TARGET_SIZE + 1]);
  ivec2 shifts = ivec2(table[header + LOG2_TEAM_SIZE], table[header + LOG2_TEAM_SIZE + 1]);
  ivec2 team = ivec2(1 << shifts.x, 1 << shifts.y);
  int member = lane_index() & (team.x * team.y - 1);
  int index = ((group - table[header + FIRST_GROUP]) * LANES + lane_index()) >> (shifts.x + shifts.y);
  ivec2 at = ivec2(index % size.x, index / size.x);

  // A team beyond the last texel adds nothing, but must still take part in the barriers.
  ivec2 first = at + at * source_size / (size * strip_size);
  ivec2 last = at.y < size.y ? at + ((at + 1) * source_size - 1) / (size * strip_size) : ivec2(0, 0);
  vec4 sum = empty_sum();
  NO_UNROLL for (int y = first.y + (member >> shifts.x); y <= last.y; y += BATCH_HEIGHT * team.y) {
    NO_UNROLL for (int x = first.x + (member & (team.x - 1)); x <= last.x; x += BATCH_WIDTH * team.x) {
      vec4 pieces[BATCH_WIDTH * BATCH_HEIGHT];
      UNROLL for (int i = 0; i < BATCH_WIDTH * BATCH_HEIGHT; ++i) {
        ivec2 slot = ivec2(x, y) + ivec2(i % BATCH_WIDTH, i / BATCH_WIDTH) * team;
        pieces[i] = empty_sum();
        if (slot.x <= last.x && slot.y <= last.y)
          pieces[i] = sums_in[table[header + FIRST_SLOT] + slot.y * table[header + PITCH] + slot.x];
      }
      UNROLL for (int i = 0; i < BATCH_WIDTH * BATCH_HEIGHT; ++i) sum = merge(sum, pieces[i]);
    }
  }
  sum = team_total(io, sum, team.x * team.y);
  if (member == 0) store(io, job, at, size, sum);
}
