// shaders/fused_strip.glsl for a CPU device, with the same arguments and table. One work-item does a whole
// strip: it streams a few rows at a time into column sums that stay in the cache, and needs no barrier.

void run(IO) {
  ivec2 corner = group_index() * ivec2(steps.w, 1);
  int end = min(corner.x + steps.w, sizes.z);
  int left = table[corner.x * steps.x];
  int width = table[(end - 1) * steps.x] + table[(end - 1) * steps.x + 1] - left;

  vec4 sums[SPAN];
  for (int x = 0; x < width; ++x) sums[x] = empty_sum();
  int entry = steps.y + corner.y * steps.z;
  for (int done = 0; done < table[entry + 1]; done += BATCH) {
    int rows[BATCH];
    float weights[BATCH];
    UNROLL for (int i = 0; i < BATCH; ++i) {
      rows[i] = min(table[entry] + done + i, sizes.y - 1);
      weights[i] = table_weight(io, entry + 2 + done + i);
    }
    for (int x = 0; x < width; ++x) {
      vec4 sum = sums[x];
      UNROLL for (int i = 0; i < BATCH; ++i)
        sum = add_texel_if_covered(sum, fetch(io, ivec2(left + x, rows[i])), weights[i]);
      sums[x] = sum;
    }
  }

  for (int x = corner.x; x < end; ++x) {
    int first = table[x * steps.x] - left;
    vec4 sum = empty_sum();
    for (int i = 0; i < table[x * steps.x + 1]; ++i)
      sum = add(sum, sums[first + i], table_weight(io, x * steps.x + 2 + i));
    store(io, 0, ivec2(x, corner.y), sizes.zw, sum);
    carry(io, ivec2(x, corner.y), sizes.zw, sum);
  }
}
