// The small levels, all at once, each straight from the carry, so that none waits for another. A team of
// lanes shares each output texel. Job n writes target n, if there is one, and the last job writes the next
// carry.
//
// sizes.xy: the carry's. steps.x: work-groups in a row. The table starts with a header for each job, and goes
// on with entries as in fused_strip.glsl.

#define FIRST_GROUP 0
#define TARGET_SIZE 1
#define TEAM_SHIFTS 3
#define COLUMN_ENTRIES 5
#define ROW_ENTRIES 7

void run(IO) {
  int group = group_index().y * steps.x + group_index().x;
  int job = JOBS - 1;
  UNROLL for (int n = JOBS - 2; n >= 0; --n) {
    if (group >= table[n * HEADER + FIRST_GROUP]) job = n;
  }
  int header = job * HEADER;
  ivec2 size = ivec2(table[header + TARGET_SIZE], table[header + TARGET_SIZE + 1]);
  ivec2 shifts = ivec2(table[header + TEAM_SHIFTS], table[header + TEAM_SHIFTS + 1]);
  ivec2 team = ivec2(1 << shifts.x, 1 << shifts.y);
  int member = lane_index() & (team.x * team.y - 1);
  int index = ((group - table[header + FIRST_GROUP]) * LANES + lane_index()) >> (shifts.x + shifts.y);
  ivec2 at = ivec2(index % size.x, index / size.x);

  int columns = table[header + COLUMN_ENTRIES] + at.x * table[header + COLUMN_ENTRIES + 1];
  int rows = table[header + ROW_ENTRIES] + min(at.y, size.y - 1) * table[header + ROW_ENTRIES + 1];
  ivec2 first = ivec2(table[columns], table[rows]);
  ivec2 count = ivec2(table[columns + 1], table[rows + 1]);

  vec4 sum = empty_sum();
  ROLLED for (int x = member & (team.x - 1); x < count.x; x += team.x) {
    vec4 column = empty_sum();
    ROLLED for (int y = member >> shifts.x; y < count.y; y += BATCH * team.y) {
      vec4 parts[BATCH];
      float weights[BATCH];
      UNROLL for (int i = 0; i < BATCH; ++i) {
        int row = min(y + i * team.y, count.y - 1);
        parts[i] = carried(io, first + ivec2(x, row));
        weights[i] = table_weight(io, rows + 2 + row);
      }
      UNROLL for (int i = 0; i < BATCH; ++i) {
        if (y + i * team.y < count.y) column = add(column, parts[i], weights[i]);
      }
    }
    sum = add(sum, column, table_weight(io, columns + 2 + x));
  }
#if TEAMS
  sum = team_total(io, sum, team.x * team.y);
#endif
  if (member != 0) return;
  if (job < TARGETS) store(io, job, at, size, sum);
  if (job == JOBS - 1) carry(io, at, size, sum);
}
