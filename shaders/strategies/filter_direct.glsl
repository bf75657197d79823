// One thread reads every tap of one target texel, with any weights. With a wide filter, the `box` strategies are one
// pass of this and the `chain` strategies are many. In a separable pass, one axis has a single tap.
//
// Arguments, beyond those of common/filter.glsl:
//   column_entry_size             the table starts with an entry of this many words for each target column
//   row_entries, row_entry_size   where the entries of the target rows start, and their size
//
// Constants:
//   MAX_RUN      the most values to add one after another, since a long float32 sum loses its low bits
//   ONE_COLUMN   each target column reads one input column

vec4 sum_row(IO, int entry, int y) {
  int first = first_input(io, entry);
  if (ONE_COLUMN == 1) return input_sum(read_input(io, input_column(io, first), y));
  int count = input_count(io, entry);
  vec4 sum = empty_sum();
  for (int start = 0; start < count; start += MAX_RUN) {
    vec4 part = empty_sum();
    for (int i = start; i < min(start + MAX_RUN, count); ++i)
      part = add(part, input_sum(read_input(io, input_column(io, first + i), y)), input_weight(io, entry, i));
    sum = merge(sum, part);
  }
  return sum;
}

void run(IO) {
  ivec2 at = thread_texel();
  if (!is_inside(at, target_size)) return;
  int entry = row_entries + at.y * row_entry_size;
  int first = first_input(io, entry);
  int count = input_count(io, entry);
  vec4 sum = empty_sum();
  for (int start = 0; start < count; start += MAX_RUN) {
    vec4 part = empty_sum();
    for (int i = start; i < min(start + MAX_RUN, count); ++i)
      part = add(part, sum_row(io, at.x * column_entry_size, input_row(io, first + i)), input_weight(io, entry, i));
    sum = merge(sum, part);
  }
  store_filtered(io, at, sum);
}
