// One thread averages one footprint. The `box` strategies are one pass of this, and the `chain` strategies are many.
//
// Arguments, from add_box_pass() in engine/src/plan/basic.cpp:
//   source_size, target_size   the size of this pass's input and output
//   footprint_step, unit       a footprint is footprint_step / unit source texels wide and high
//   taps                       the columns and rows of taps that cover any footprint
//   one                        1; see NO_UNROLL in the prelude
//
// Constants:
//   WHOLE_BLOCK                every footprint is a whole number of texels, so all weights are equal
//   FIXED_COLUMNS, FIXED_ROWS  `taps`, where its loop is unrolled; otherwise 0
//   BATCH                      the taps in one iteration of the inner loop
//   PARTIAL_BATCH              a row is not a whole number of batches
//   SUM_COUNT, SUM_TREE        the `sum` knob: how many running sums a row has, and whether a batch is added pairwise
//   ORDER_TABLE                the `order` knob: the table says which texel each tap reads
//   MAX_RUN                    the most values to add one after another, or 0 if the footprint is smaller than that
//   SINGLE_THREAD              one thread makes every texel, for cl.task

// A bilinear tap covers 2×2 texels.
#define TAP_SIDE (BILINEAR + 1)

STRUCT(Footprint) {
  ivec2 begin, end;  // In 1 / unit of a texel.
  ivec2 first_texel;
  float inverse_area;
};

int tap_columns(IO) { return FIXED_COLUMNS > 0 ? FIXED_COLUMNS : taps.x; }
int tap_rows(IO) { return FIXED_ROWS > 0 ? FIXED_ROWS : taps.y; }

// How much of a texel's width and height lies within the footprint.
ivec2 overlap(IO, Footprint f, ivec2 texel) {
  return WHOLE_BLOCK == 1 ? ivec2(1, 1) : max(min(f.end, (texel + 1) * unit) - max(f.begin, texel * unit), ivec2(0, 0));
}

// Keep this to one call of add_texel(). With one in each branch, an unrolled batch is six times slower from NVIDIA's
// GL compiler, although only one of the branches can run.
vec4 add_tap(IO, Footprint f, vec4 sum, int x, int y) {
  if (PARTIAL_BATCH == 1 && x >= tap_columns(io)) return sum;
  ivec2 at = f.first_texel + TAP_SIDE * (ORDER_TABLE == 1 ? table_offset(io, y * tap_columns(io) + x) : ivec2(x, y));
  ivec2 covered = overlap(io, f, at);
  if (covered.x == 0 || covered.y == 0) return sum;
#if BUFFERS
  vec4 texel = fetch(io, at);
#else
  vec4 texel;
  if (BILINEAR == 1) {
    // The tap moves towards the next texel by that texel's share of the two.
    ivec2 next = overlap(io, f, at + 1);
    covered += next;
    texel = fetch_bilinear(io, float(at.x) + (0.5f + float(next.x) / float(covered.x)),
                           float(at.y) + (0.5f + float(next.y) / float(covered.y)));
  } else {
    texel = fetch(io, at);
  }
#endif
  return add_texel(sum, texel, float(covered.x) * float(covered.y) * f.inverse_area);
}

// Adds up the taps from `left` up to `right` in row y. GLSL has no way to demand unrolling, so EACH_IN_BATCH(F)
// writes a batch out as F(0) F(1) … F(BATCH - 1).
vec4 sum_row(IO, Footprint f, int left, int right, int y) {
  vec4 sums[4];
  sums[0] = sums[1] = sums[2] = sums[3] = empty_sum();
  NO_UNROLL for (int x = left; x < right; x += FIXED_COLUMNS > 0 ? BATCH : BATCH * one) {
    if (SUM_TREE == 1) {
      // The taps come first, then the sums of their pairs, and so on. The last pair is the tree's root and the row's sum.
      vec4 tree[2 * BATCH];
      tree[2 * BATCH - 1] = sums[0];
#define READ_TAP(n) tree[n] = add_tap(io, f, empty_sum(), x + n, y);
#define ADD_PAIR(n) tree[BATCH + n] = merge(tree[2 * n], tree[2 * n + 1]);
      EACH_IN_BATCH(READ_TAP)
      EACH_IN_BATCH(ADD_PAIR)
      sums[0] = tree[2 * BATCH - 1];
    } else {
#define ADD_TAP(n) sums[n % SUM_COUNT] = add_tap(io, f, sums[n % SUM_COUNT], x + n, y);
      EACH_IN_BATCH(ADD_TAP)
    }
  }
  return SUM_COUNT == 4 ? merge(merge(sums[0], sums[1]), merge(sums[2], sums[3])) : sums[0];
}

// A long float32 sum loses its low bits. So each row has a sum of its own, and a large footprint is added in runs of
// MAX_RUN taps and MAX_RUN rows. A small footprint is one run, and the compiler drops the loops over runs.
int run_count(int count) { return MAX_RUN > 0 ? (count - 1) / max(MAX_RUN, 1) + 1 : 1; }
int run_end(int index, int count) { return MAX_RUN > 0 ? min((index + 1) * MAX_RUN, count) : count; }

vec4 sum_whole_row(IO, Footprint f, int y) {
  vec4 row = empty_sum();
  for (int i = 0; i < run_count(tap_columns(io)); ++i)
    row = merge(row, sum_row(io, f, i * MAX_RUN, run_end(i, tap_columns(io)), y));
  return row;
}

vec4 sum_rows(IO, Footprint f, int top, int bottom) {
  vec4 sum = empty_sum();
  if (FIXED_ROWS > 0) {
    UNROLL for (int y = 0; y < FIXED_ROWS; ++y) sum = merge(sum, sum_whole_row(io, f, y));
  } else {
    NO_UNROLL for (int y = top; y < bottom; y += one) sum = merge(sum, sum_whole_row(io, f, y));
  }
  return sum;
}

void reduce_texel(IO, ivec2 at) {
  Footprint f;
  f.begin = at * footprint_step;
  if (WHOLE_BLOCK == 1) {
    f.end = f.begin + footprint_step;
    f.first_texel = f.begin;
    f.inverse_area = 1.0f / float(TAP_SIDE * TAP_SIDE * tap_columns(io) * tap_rows(io));
  } else {
    f.end = min(f.begin + footprint_step, source_size * unit);
    f.first_texel = f.begin / unit;
    f.inverse_area = 1.0f / (float(f.end.x - f.begin.x) * float(f.end.y - f.begin.y));
  }
  vec4 sum = empty_sum();
  for (int i = 0; i < run_count(tap_rows(io)); ++i)
    sum = merge(sum, sum_rows(io, f, i * MAX_RUN, run_end(i, tap_rows(io))));
  store(io, 0, at, target_size, sum);
}

void run(IO) {
#if SINGLE_THREAD
  for (int y = 0; y < target_size.y; ++y) {
    for (int x = 0; x < target_size.x; ++x) reduce_texel(io, ivec2(x, y));
  }
#else
  if (is_inside(thread_texel(), target_size)) reduce_texel(io, thread_texel());
#endif
}
