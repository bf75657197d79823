// A wide filter at any ratio. As in filter_halve.glsl, each lane walks down one input column.
//
// Segment m is the input rows from the first of target row m up to the first of target row m + 1. It adds to the REACH
// target rows up to m, whose unfinished sums stay in registers, and finishes the first of them. For REACH = 4 and a
// ratio of 2.5:
//
//   segment      0 0 0 1 1 2 2 2 3 3 4 4 4 5 5
//   partial[0]   x x x x x x x x X X                X is the segment that is being added.
//   partial[1]         x x x x x X X . . .
//   partial[2]             x x x X X . . . . .
//   partial[3]                   X X . . . . . . . .
//
// HELD_ROWS finished rows of SPAN columns meet in shared memory, where each lane adds up those of one target texel.
//
// Arguments, beyond those of common/filter.glsl:
//   batches                             a segment is read in this many batches of BATCH rows. The table starts with
//                                       the REACH weights of each of those rows.
//   column_entries, column_entry_size   where the entries of the target columns start, and their size
//   segment_starts                      where the table has the first row of each segment
//   group_size                          the target columns and rows of a work-group
//
// An entry here is [first input, number of inputs, 0, 0, weight 0, weight 1, …], padded to COLUMN_QUADS quads.

#define BATCH_QUADS ((BATCH * REACH + 3) / 4)

// A weight of -0 pads a segment, where a NaN must not count. A filter's own zeros are +0.
bool is_padding(float weight) { return ZERO_WEIGHTS_MATTER && floatBitsToUint(weight) == 0x80000000u; }

// `start` is where input column 0 would be in shared memory.
vec4 sum_across(IO, int entry, int start) {
  int first = start + first_input(io, entry);
  int count = input_count(io, entry);
  vec4 sum = empty_sum();
    // Each iteration waits for its weights, so it loads several quads.
  NO_UNROLL for (int done = 0; done < count; done += 4 * COLUMN_QUADS) {
    vec4 weights[COLUMN_QUADS];
    UNROLL for (int i = 0; i < COLUMN_QUADS; ++i) weights[i] = table_vector(io, ((entry + done) >> 2) + 1 + i);
    UNROLL for (int i = 0; i < 4 * COLUMN_QUADS; ++i) {
      if (done + i < count) sum = add(sum, shared_sums[first + done + i], quad_part(weights[i / 4], i % 4));
    }
  }
return sum;
}

void run(IO) {
  int lane = lane_index();
  ivec2 corner = group_index() * group_size;
  ivec2 end = min(corner + group_size, target_size);
  int left = first_input(io, column_entries + corner.x * column_entry_size);
  int x = input_column(io, left + lane);

  vec4 partial[REACH + 1];
  UNROLL for (int n = 0; n <= REACH; ++n) partial[n] = empty_sum();
  int segment = corner.y;
    // Each texel and weight is replaced by that of the next batch as soon as it is used, so no batch waits for memory.
  int y = table[segment_starts + segment];
  int next_start = table[segment_starts + segment + 1];
  int quad = segment * batches * BATCH_QUADS;
  vec4 texels[BATCH];
  vec4 weights[BATCH_QUADS];
  UNROLL for (int i = 0; i < BATCH; ++i) texels[i] = read_input(io, x, input_row(io, y + i));
  UNROLL for (int i = 0; i < BATCH_QUADS; ++i) weights[i] = table_vector(io, quad + i);

  NO_UNROLL for (int top = corner.y; top < end.y; top += HELD_ROWS) {
    NO_UNROLL for (; segment < min(top + HELD_ROWS, end.y) + REACH - 1; ++segment) {
      int start = next_start;
      next_start = table[segment_starts + segment + 2];
      UNROLL for (int n = 0; n < REACH; ++n) partial[n] = partial[n + 1];
      NO_UNROLL for (int batch = 1; batch <= batches; ++batch) {
        y = batch < batches ? y + BATCH : start;
        quad += BATCH_QUADS;
        UNROLL for (int i = 0; i < BATCH; ++i) {
          vec4 texel = input_sum(texels[i]);
          texels[i] = read_input(io, x, input_row(io, y + i));
          UNROLL for (int n = 0; n < REACH; ++n) {
            int word = i * REACH + n;
            float weight = quad_part(weights[word / 4], word % 4);
            if (!is_padding(weight)) partial[n] = add(partial[n], texel, weight);
            if (word % 4 == 3 || word == BATCH * REACH - 1) weights[word / 4] = table_vector(io, quad + word / 4);
          }
        }
      }
int row = segment - (REACH - 1) - top;
      if (row >= 0 && lane < SPAN) shared_sums[row * SPAN + lane] = partial[0];
    }
    sync_lanes();
    NO_UNROLL for (int index = lane; index < (end.x - corner.x) * HELD_ROWS; index += LANES) {
      int row = index & (HELD_ROWS - 1);
      ivec2 at = ivec2(corner.x + (index >> LOG2(HELD_ROWS)), top + row);
      if (at.y < end.y)
        store_filtered(io, at, sum_across(io, column_entries + at.x * column_entry_size, row * SPAN - left));
    }
    sync_lanes();
  }
}
