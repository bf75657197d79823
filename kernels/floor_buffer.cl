// shaders/floor.glsl for a CPU device: each work-item streams one run of the source's bytes. steps.x: bytes
// in a source row. steps.y, steps.z: quads to write, an item and in all. steps.w: rows an item.

void run(IO) {
  int item = group_index().x;
  size_t begin = (size_t)item * steps.w * steps.x;
  size_t end = (size_t)min((item + 1) * steps.w, sizes.y) * steps.x;
  global const uchar* bytes = (global const uchar*)source;
  uint16 wide = 0;
  for (size_t i = begin / 64; i < end / 64; ++i) wide ^= ((global const uint16*)bytes)[i];
  uint4 bits = wide.lo.lo ^ wide.lo.hi ^ wide.hi.lo ^ wide.hi.hi;
  for (size_t i = end / 64 * 64; i < end; ++i) bits.x ^= bytes[i];
  for (int i = item * steps.y; i < min((item + 1) * steps.y, steps.z); ++i) carry_out[i] = as_float4(bits);
  if (all(bits == 0x12345678u)) carry_out[0] = as_float4(bits);
}
