// A mip chain of any size, from one read of the source. It stores levels 1 to 3, and pieces of the later levels, which
// fused_pieces.glsl adds up. A work-group owns a strip of the source, and each lane walks up two of its columns, in
// bands of four rows.
//
// At an odd size the footprints drift. Texel i of level k starts within block i of 2^k source texels, and ends within
// the next block. So a source texel has two weights for each level: its "own" weight in the texel of its block, and its
// "spill" into the texel before. A lane keeps the spill from the band below, and gets that from the right by a shuffle:
//
//   source column   0 1   2 3   4 5   6 7   8 9   10 11   12 13   14 15
//   lane            0     1     2     3     4     5       6       7
//   has level 1     0     1     2     3     4     5       6       7
//   has level 2     0     0     1     1     2     2       3       3
//   has level 3     0     0     0     0     1     1       1       1
//
// The last HALO columns and rows belong to the next strips, and are read only for their spills. Where both sides are
// multiples of 8, nothing spills and HALO is 0.
//
// A piece is the part of a later level's texel that lies within the strip. The rows are cut into slices wherever any of
// those levels has an edge. When a slice is complete, each lane adds some of its columns to the piece that it owns.
//
// Arguments: source_size; strip_bands, the bands that a strip owns; and band_entries, where those start in the table.

#define OWN_LANES (LANES - HALO / 2)

// The table is read as vec4s. It starts with an entry for each lane of each strip.
#define PIECE_PLACES 0  // level << 8 | first lane + 1, pitch << 8 | last lane, the slot in the first row, and a weight.
#define END_WEIGHTS 1   // Of the two columns of the piece's first lane, and those of its last.
#define ACROSS(level) (1 + (level))  // The own weights of the lane's two columns, and their spills.
#define LANE_ENTRY_SIZE (HALO == 0 ? 2 : 5)
// Then each band has BAND_ENTRY_SIZE vec4s. They are loaded with its texels, one by each lane, into shared memory. If
// HALO is not 0, they start with the own weights of its rows and their spills, for each of the three levels. A part for
// each slice follows: the weights of the rows, and flags. Bit k says that the part completes a piece of level k.
#define OWN_ROWS(level) (BAND_ENTRY + 2 * (level) - 2)
#define SPILLING_ROWS(level) (OWN_ROWS(level) + 1)
#define FIRST_PART (BAND_ENTRY + (HALO == 0 ? 0 : 6))
#define LAST_PART_OF_BAND 1

// Shared memory starts with the places that from_lane() uses. Registers limit how many work-groups run at once, so what
// a lane needs only now and then is kept there too.
#define BAND_ENTRY LANES
#define SLICE(i, lane) (BAND_ENTRY + BAND_ENTRY_SIZE + (i) * LANES + ((lane) & (LANES - 1)))
#define KEPT(i) SLICE(5 * SHARES_SLICES + (i), lane_index())
#define KEPT_PIECE KEPT(0)
#define KEPT_PLACES KEPT(1)
#define KEPT_END_WEIGHTS KEPT(2)
#define KEPT_ACROSS3 KEPT(3)

// The lane's two columns.
STRUCT(Pair) {
  vec4 left;
  vec4 right;
};
STRUCT(Band) { Pair rows[4]; };

Pair empty_pair() {
  Pair pair;
  pair.left = empty_sum();
  pair.right = empty_sum();
  return pair;
}

Pair add_row(Pair sum, Pair row, float weight) {
  sum.left = add_if_covered(sum.left, row.left, weight);
  sum.right = add_if_covered(sum.right, row.right, weight);
  return sum;
}

Pair add_three_rows(Pair sum, Band band, vec4 weights) {
  return add_row(add_row(add_row(sum, band.rows[0], weights.x), band.rows[1], weights.y), band.rows[2], weights.z);
}
Pair add_band(Pair sum, Band band, vec4 weights) {
  return add_row(add_three_rows(sum, band, weights), band.rows[3], weights.w);
}

Band fetch_band(IO, int x, int band_index) {
  Band band;
  ivec2 corner = min(ivec2(x, 4 * band_index), source_size - ivec2(2, 4));
  UNROLL for (int y = 0; y < 4; ++y) {
    ivec2 left = HALO == 0 ? corner + ivec2(0, y) : min(ivec2(x, 4 * band_index + y), source_size - 1);
    ivec2 right = HALO == 0 ? corner + ivec2(1, y) : min(ivec2(x + 1, 4 * band_index + y), source_size - 1);
    band.rows[y].left = fetch(io, left);
    band.rows[y].right = fetch(io, right);
  }
  return band;
}

vec4 from_other(IO, vec4 value, int lane) { return from_lane(io, value, lane & (LANES - 1), LANES); }
vec4 from_neighbour(IO, vec4 value, int mask) { return from_lane_xor(io, value, mask, LANES); }

// The texel of `level` whose block has this lane's columns.
vec4 sum_across(IO, int level, Pair row, vec4 weights) {
  vec4 sum = add_if_covered(empty_sum(), row.left, weights.z);
  if (level > 1) sum = add_if_covered(sum, row.right, weights.w);
  sum = from_other(io, sum, lane_index() + (1 << (level - 1)));
  sum = add_if_covered(add_if_covered(sum, row.left, weights.x), row.right, weights.y);
  if (level > 1) sum = merge(sum, from_neighbour(io, sum, 1));
  if (level > 2) sum = merge(sum, from_neighbour(io, sum, 2));
  return sum;
}

vec4 mean_of_four(Pair upper, Pair lower) {
  vec4 sum = add(add(empty_sum(), upper.left, 0.25f), upper.right, 0.25f);
  return add(add(sum, lower.left, 0.25f), lower.right, 0.25f);
}

// One of another lane's five values of a slice. Shared memory is faster than shuffles, but GL has little of it.
vec4 of_slice(IO, int i, vec4 own, int lane) {
  return SHARES_SLICES == 1 ? shared_sums[SLICE(i, lane)] : from_other(io, own, lane);
}

// Adds the part of a slice that lies in this lane's piece. The lanes are grouped in runs of 8. No footprint of level 4 is
// narrower, so a piece is the end of one run, some whole runs, and the start of another.
vec4 grown_piece(IO, Pair slice) {
  int lane = lane_index();
  int x = 2 * (group_index().x * OWN_LANES + lane);
  // With this weight the sum of a whole slice cannot overflow.
  float weight = lane < OWN_LANES ? 0.5f / float(LANES) : 0.0f;
  slice.left = add_if_covered(empty_sum(), slice.left, x < source_size.x ? weight : 0.0f);
  slice.right = add_if_covered(empty_sum(), slice.right, x + 1 < source_size.x ? weight : 0.0f);
  vec4 run = merge(slice.left, slice.right);
  vec4 earlier = empty_sum();
  vec4 later = empty_sum();
  UNROLL for (int mask = 1; mask < 8; mask *= 2) {
    vec4 other = from_neighbour(io, run, mask);
    run = merge(run, other);
    if ((lane & mask) != 0) earlier = merge(earlier, other);
    if ((lane & mask) == 0) later = merge(later, other);
  }
  if (SHARES_SLICES == 1) {
    sync_lanes();
    shared_sums[SLICE(0, lane)] = slice.left;
    shared_sums[SLICE(1, lane)] = slice.right;
    shared_sums[SLICE(2, lane)] = earlier;
    shared_sums[SLICE(3, lane)] = later;
    shared_sums[SLICE(4, lane)] = run;
    sync_lanes();
  }

  // Lanes -1 and LANES wrap, and add nothing.
  vec4 places = shared_sums[KEPT_PLACES];
  vec4 ends = shared_sums[KEPT_END_WEIGHTS];
  int first = int(places.x);
  int last = int(places.y);
  vec4 sum = merge(of_slice(io, 3, later, first), of_slice(io, 2, earlier, last));
  sum = add_if_covered(sum, of_slice(io, 0, slice.left, first), ends.x);
  sum = add_if_covered(sum, of_slice(io, 1, slice.right, first), ends.y);
  sum = add_if_covered(sum, of_slice(io, 0, slice.left, last), ends.z);
  sum = add_if_covered(sum, of_slice(io, 1, slice.right, last), ends.w);
  UNROLL for (int i = 0; i < LANES / 8; ++i) {
    vec4 whole = of_slice(io, 4, run, 8 * i);
    if (i > first >> 3 && i < last >> 3) sum = merge(sum, whole);
  }
  return add(shared_sums[KEPT_PIECE], sum, places.z);
}

vec4 load_band_entry(IO, int band) {
  return table_vector(io, band_entries + band * BAND_ENTRY_SIZE + (lane_index() & (BAND_ENTRY_SIZE - 1)));
}

void run(IO) {
  int lane = lane_index();
  int column = group_index().x * OWN_LANES + lane;  // In level 1.
  int bands = ((source_size.y + 7) >> 3) * 2;
  int top = group_index().y * strip_bands;
  int end = min(top + strip_bands, bands);
  int bottom = min(end + HALO / 4, bands) - 1;
  Band next = fetch_band(io, 2 * column, bottom);
  vec4 next_entry = load_band_entry(io, bottom);

  int entry = (group_index().x * LANES + lane) * LANE_ENTRY_SIZE;
  vec4 across[4];
  UNROLL for (int level = 1; level <= 3; ++level)
    across[level] = HALO == 0 ? splat(0.0f) : table_vector(io, entry + ACROSS(level));

  if (HALO != 0) shared_sums[KEPT_ACROSS3] = across[3];
  shared_sums[KEPT_PIECE] = empty_sum();
  shared_sums[KEPT_END_WEIGHTS] = table_vector(io, entry + END_WEIGHTS);
  int piece_first = table[4 * (entry + PIECE_PLACES)];
  int piece_last = table[4 * (entry + PIECE_PLACES) + 1];
  int piece_level = piece_first >> 8;
  int pitch = piece_last >> 8;
  shared_sums[KEPT_PLACES] = vec4(float((piece_first & 255) - 1), float(piece_last & 255),
                                 table_float(io, 4 * (entry + PIECE_PLACES) + 3), 0.0f);
  // See fused_pieces.glsl for the slots.
  int last_row = (min(4 * end, source_size.y) * mip_side(source_size.y, piece_level) - 1) / source_size.y;
  int slot = table[4 * (entry + PIECE_PLACES) + 2] + (last_row + group_index().y) * pitch;

  Pair spill1 = empty_pair(), spill2 = empty_pair(), spill3 = empty_pair(), own3 = empty_pair(), slice = empty_pair();
  vec4 third = empty_sum(), held2 = empty_sum(), held3 = empty_sum();

  NO_UNROLL for (int y = bottom; y >= top; --y) {
    sync_lanes();
    if (lane < BAND_ENTRY_SIZE) shared_sums[BAND_ENTRY + lane] = next_entry;
    sync_lanes();
    Band band;
    UNROLL for (int i = 0; i < 4; ++i) {
      band.rows[i].left = to_sum(next.rows[i].left);
      band.rows[i].right = to_sum(next.rows[i].right);
    }

    bool has_parts = PIECES == 1 && y < end;
    NO_UNROLL for (int part = FIRST_PART; has_parts; part += 2) {
      slice = add_band(slice, band, shared_sums[part]);
      int flags = int(shared_sums[part + 1].x);
      if (flags > LAST_PART_OF_BAND) {
        vec4 piece = grown_piece(io, slice);
        slice = empty_pair();
        if (((flags >> piece_level) & 1) != 0) {
          sums_out[slot] = piece;
          piece = empty_sum();
          slot -= pitch;
        }
        shared_sums[KEPT_PIECE] = piece;
      }
      has_parts = (flags & LAST_PART_OF_BAND) == 0;
    }

    // These arrive while the rest is done. Earlier, or with a condition, they would take more registers.
    next_entry = load_band_entry(io, max(y - 1, top));
    next = fetch_band(io, 2 * column, max(y - 1, top));

    bool is_block_top = (y & 1) == 0;  // Of level 3.
    vec4 upper, lower, second;
    if (HALO == 0) {
      upper = mean_of_four(band.rows[0], band.rows[1]);
      lower = mean_of_four(band.rows[2], band.rows[3]);
      second = add(add(empty_sum(), upper, 0.25f), lower, 0.25f);
      second = merge(second, from_neighbour(io, second, 1));
      third = add(is_block_top ? third : empty_sum(), second, 0.25f);
      if (is_block_top) third = merge(third, from_neighbour(io, third, 2));
    } else {
      vec4 own = shared_sums[OWN_ROWS(1)];
      vec4 spill = shared_sums[SPILLING_ROWS(1)];
      Pair row = add_row(add_row(spill1, band.rows[2], own.z), band.rows[3], own.w);
      lower = sum_across(io, 1, row, across[1]);
      row = add_three_rows(empty_pair(), band, vec4(own.x, own.y, spill.z, 0.0f));
      upper = sum_across(io, 1, row, across[1]);
      spill1 = add_row(empty_pair(), band.rows[0], spill.x);

      second = sum_across(io, 2, add_band(spill2, band, shared_sums[OWN_ROWS(2)]), across[2]);
      spill2 = add_three_rows(empty_pair(), band, shared_sums[SPILLING_ROWS(2)]);

      own3 = add_band(own3, band, shared_sums[OWN_ROWS(3)]);
      spill3 = add_band(spill3, band, shared_sums[SPILLING_ROWS(3)]);
      third = held3;
      if (is_block_top) {
        third = sum_across(io, 3, own3, shared_sums[KEPT_ACROSS3]);
        own3 = spill3;
        spill3 = empty_pair();
      }
    }

    // Encoding takes as long for one lane as for all. So lanes that have the same texel take turns to hold it, until
    // each has a different row.
    if ((lane & 1) == (y & 1)) held2 = second;
    if (is_block_top && (lane & 3) == ((y >> 1) & 3)) held3 = third;
    // Outside any branch, the two encodings overlap with the sums above.
    ivec2 size = mip_size(source_size, 1);
    bool is_own = y < end && lane < OWN_LANES;
    bool has_upper = is_own && is_inside(ivec2(column, 2 * y), size);
    bool has_lower = is_own && is_inside(ivec2(column, 2 * y + 1), size);
    upper = stored_value(io, 0, upper, has_upper);
    lower = stored_value(io, 0, lower, has_lower);
    if (has_upper) write_texel(io, 0, ivec2(column, 2 * y), size.x, upper);
    if (has_lower) write_texel(io, 0, ivec2(column, 2 * y + 1), size.x, lower);
    if (is_own) {
      if (TARGETS > 1 && is_block_top) store(io, 1, ivec2(column >> 1, y + (lane & 1)), mip_size(source_size, 2), held2);
      ivec2 at = ivec2(column >> 2, (y >> 3) * 4 + (lane & 3));
      if (TARGETS > 2 && ((y & 7) == 0 || y == top) && 2 * at.y >= top && 2 * at.y < end) {
        store(io, 2, at, mip_size(source_size, 3), held3);
        if (PIECES == 0) store_sum(io, at, mip_size(source_size, 3), held3);
      }
    }
  }
}
