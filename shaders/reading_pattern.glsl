// A probe for the experiments: each thread takes the mean of texels that a table names, so that every way of
// reading is one and the same program. engine/src/lab/reading.cpp restates it on the CPU.
// sizes: the source's and the grid of threads. steps.xy: from one thread's first texel to the next one's.
// steps.z: the side of the square of threads that share a block. extra.x: fetches a thread. extra.z: 1.

void run(IO) {
  ivec2 at = own_texel();
  if (!is_inside(at, sizes.zw)) return;
  // Threads that run together, in squares of 8, take the same share of different blocks.
  ivec2 square = at / 8;
  ivec2 share = square - square / steps.z * steps.z;
  ivec2 origin = (at + (square / steps.z - square) * 8) * steps.xy;
  int start = (share.y * steps.z + share.x) * extra.x;
  float weight = 1.0f / float(extra.x);
  vec4 sum = empty_sum();
  // One entry ahead, so that a fetch need not wait for the table.
  ivec2 next = table_offset(io, start);
  ROLLED for (int i = 1; i <= extra.x; i += extra.z) {
    vec4 texel = fetch(io, origin + next);
    next = table_offset(io, start + i);
    sum = add_texel(sum, texel, weight);
  }
  store(io, 0, at, sizes.zw, sum);
}
