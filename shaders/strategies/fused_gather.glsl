// Several small levels at once. Each is a job of shaders/common/jobs.glsl that reads the unrounded sums of an earlier
// pass, so no level waits for another. Job n writes target n, if there is one, and the last job also writes unrounded
// sums for the next pass.
//
// Arguments: source_size, the size of the grid of sums, and groups_across, the work-groups in a row of the dispatch.

// Places in a header. Each has the start of the entries, and their size.
#define COLUMN_ENTRIES JOB_WORDS
#define ROW_ENTRIES (JOB_WORDS + 2)

// With a wide filter the taps may wrap, and there is the argument image_size, the size of level 0.
ivec2 wrapped(IO, ivec2 at) {
#if NEIGHBOURS
  if (WIDE_FILTER == 1) return ivec2(texel_inside(at.x, source_size.x, EDGE_X), texel_inside(at.y, source_size.y, EDGE_Y));
#endif
  return at;
}

void run(IO) {
  Job job = find_job(io, group_index().y * groups_across + group_index().x);
  ivec2 column_entries = table_pair(io, job.header + COLUMN_ENTRIES);
  ivec2 row_entries = table_pair(io, job.header + ROW_ENTRIES);
  int columns = column_entries.x + job.at.x * column_entries.y;
  int rows = row_entries.x + min(job.at.y, job.size.y - 1) * row_entries.y;
  ivec2 first = ivec2(first_input(io, columns), first_input(io, rows));
  ivec2 count = ivec2(input_count(io, columns), input_count(io, rows));

  vec4 sum = empty_sum();
  NO_UNROLL for (int x = job.member.x; x < count.x; x += job.team.x) {
    vec4 column = empty_sum();
    NO_UNROLL for (int y = job.member.y; y < count.y; y += BATCH * job.team.y) {
      vec4 parts[BATCH];
      float weights[BATCH];
      UNROLL for (int i = 0; i < BATCH; ++i) {
        int row = min(y + i * job.team.y, count.y - 1);
        parts[i] = load_sum(io, wrapped(io, first + ivec2(x, row)));
        weights[i] = input_weight(io, rows, row);
      }
      UNROLL for (int i = 0; i < BATCH; ++i) {
        if (y + i * job.team.y < count.y) column = add(column, parts[i], weights[i]);
      }
    }
    sum = add(sum, column, input_weight(io, columns, x));
  }
  if (HAS_TEAMS == 1) sum = team_total(io, sum, job.team.x * job.team.y);
  if (job.member.x + job.member.y != 0) return;
#if NEIGHBOURS
  if (BORROWS_COLOUR == 1 && is_inside(job.at, job.size))
    sum = with_borrowed_colour(io, sum, job.at, image_size, job.size, ivec2(0, 0));
#endif
  if (job.index < TARGETS) store(io, job.index, job.at, job.size, sum);
  if (job.index == JOBS - 1) store_sum(io, job.at, job.size, sum);
}
