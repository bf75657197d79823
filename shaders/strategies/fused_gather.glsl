// Several small levels at once. Each is a job that reads the unrounded sums of an earlier pass, so no level waits for
// another. Job n writes target n, if there is one, and the last job also writes unrounded sums for the next pass.
// The last job has the largest footprints, so it starts first. A team of lanes shares each texel, as in
// fused_block.glsl, and each job has its own size of team:
//
//   work-group   0                 1            2            3
//   job          2                 1            0            0
//   lanes        [0 … 255]         [0 … 63] …   [0 … 3] …    [0 … 3] …     [ ] is the team of one texel
//
// Arguments: source_size, the size of the grid of sums, and groups_across, the work-groups in a row of the dispatch.
// The table starts with a header of HEADER_SIZE words for each job, followed by the jobs' entries.

// Places in a header. All but the first take two words: x and y, or the start of the entries and their size.
#define FIRST_GROUP 0
#define TARGET_SIZE 1
#define LOG2_TEAM_SIZE 3
#define COLUMN_ENTRIES 5
#define ROW_ENTRIES 7

// With a wide filter the taps may wrap, and there is the argument image_size, the size of level 0.
ivec2 wrapped(IO, ivec2 at) {
#if NEIGHBOURS
  if (WIDE_FILTER == 1) return ivec2(texel_inside(at.x, source_size.x, EDGE_X), texel_inside(at.y, source_size.y, EDGE_Y));
#endif
  return at;
}

void run(IO) {
  int group = group_index().y * groups_across + group_index().x;
  int job = JOBS - 1;
  UNROLL for (int n = JOBS - 2; n >= 0; --n) {
    if (group >= table[n * HEADER_SIZE + FIRST_GROUP]) job = n;
  }
  int header = job * HEADER_SIZE;
  ivec2 size = ivec2(table[header + TARGET_SIZE], table[header + TARGET_SIZE + 1]);
  ivec2 shifts = ivec2(table[header + LOG2_TEAM_SIZE], table[header + LOG2_TEAM_SIZE + 1]);
  ivec2 team = ivec2(1 << shifts.x, 1 << shifts.y);
  int member = lane_index() & (team.x * team.y - 1);
  int index = ((group - table[header + FIRST_GROUP]) * LANES + lane_index()) >> (shifts.x + shifts.y);
  ivec2 at = ivec2(index % size.x, index / size.x);

  int columns = table[header + COLUMN_ENTRIES] + at.x * table[header + COLUMN_ENTRIES + 1];
  int rows = table[header + ROW_ENTRIES] + min(at.y, size.y - 1) * table[header + ROW_ENTRIES + 1];
  ivec2 first = ivec2(first_input(io, columns), first_input(io, rows));
  ivec2 count = ivec2(input_count(io, columns), input_count(io, rows));

  vec4 sum = empty_sum();
  NO_UNROLL for (int x = member & (team.x - 1); x < count.x; x += team.x) {
    vec4 column = empty_sum();
    NO_UNROLL for (int y = member >> shifts.x; y < count.y; y += BATCH * team.y) {
      vec4 parts[BATCH];
      float weights[BATCH];
      UNROLL for (int i = 0; i < BATCH; ++i) {
        int row = min(y + i * team.y, count.y - 1);
        parts[i] = load_sum(io, wrapped(io, first + ivec2(x, row)));
        weights[i] = input_weight(io, rows, row);
      }
      UNROLL for (int i = 0; i < BATCH; ++i) {
        if (y + i * team.y < count.y) column = add(column, parts[i], weights[i]);
      }
    }
    sum = add(sum, column, input_weight(io, columns, x));
  }
  if (HAS_TEAMS == 1) sum = team_total(io, sum, team.x * team.y);
  if (member != 0) return;
#if NEIGHBOURS
  if (BORROWS_COLOUR == 1 && is_inside(at, size))
    sum = with_borrowed_colour(io, sum, at, image_size, size, ivec2(0, 0));
#endif
  if (job < TARGETS) store(io, job, at, size, sum);
  if (job == JOBS - 1) store_sum(io, at, size, sum);
}
