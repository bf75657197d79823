// Any ratio. Each lane sums one source column over each of ROWS target rows, so that neighbouring lanes read
// neighbouring texels. The column sums then meet in shared memory.
//
// sizes: the source's and the target's. The table has an entry for each target column, steps.x words long,
// and from word steps.y one for each target row, steps.z long: the first input, the count, and the weights.
// steps.w: target columns a work-group. extra.xyz: 1, BATCH and LANES; see ROLLED in the prelude.

void run(IO) {
  int lane = lane_index();
  ivec2 corner = group_index() * ivec2(steps.w, ROWS);
  int columns = min(steps.w, sizes.z - corner.x);
  int left = table[corner.x * steps.x];
  int last = (corner.x + columns - 1) * steps.x;
  int right = table[last] + table[last + 1];

  if (left + lane < right) {
    ROLLED for (int row = 0; row < ROWS; row += extra.x) {
      int entry = steps.y + min(corner.y + row, sizes.w - 1) * steps.z;
      int top = table[entry];
      int count = table[entry + 1];
      vec4 sum = empty_sum();
      ROLLED for (int done = 0; done < count; done += extra.y) {
        vec4 texels[BATCH];
        UNROLL for (int i = 0; i < BATCH; ++i)
          texels[i] = fetch(io, ivec2(left + lane, min(top + done + i, sizes.y - 1)));
        UNROLL for (int i = 0; i < BATCH; ++i)
          sum = add_texel_if_covered(sum, texels[i], table_weight(io, entry + 2 + done + i));
      }
      staged[row * SPAN + lane] = sum;
    }
  }
  sync_lanes();

  ROLLED for (int output_index = lane; output_index < columns * ROWS; output_index += extra.z) {
    int row = output_index / columns;
    ivec2 at = corner + ivec2(output_index - row * columns, row);
    int entry = at.x * steps.x;
    int first = row * SPAN + table[entry] - left;
    int count = table[entry + 1];
    vec4 sum = empty_sum();
    for (int i = 0; i < count; ++i) sum = add(sum, staged[first + i], table_weight(io, entry + 2 + i));
    store(io, 0, at, sizes.zw, sum);
    carry(io, at, sizes.zw, sum);
  }
}
