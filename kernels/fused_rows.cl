// shaders/fused_strip.glsl for a CPU device, with the same arguments and table. One work-item does a whole
// strip: it streams rows into column sums that stay in the cache, and needs no barrier.

#if BUFFERS && IN_UNORM8 && CHANNELS > 2 && !OP_MIN && !OP_MAX && !OP_NORMAL
// add_texel() for eight texels at once, a channel to a vector. Compilers do not widen float4 code themselves.
typedef struct {
  float8 r, g, b, a;
} Planes;

float8 wide_channel(uint8 texels, int channel) {
  float8 x = convert_float8(as_int8(texels >> (uint)(8 * channel) & 255u)) * (1.0f / 255.0f);
  float8 q = x > SRGB_DECODE_START ? x - SRGB_DECODE_START : 0.0f;
  return IN_SRGB && channel < 3 ? SRGB_DECODE_CURVE(q) * q + x : x;
}

// Sums whole runs of eight columns, and returns how many columns that was.
int sum_wide(IO, int left, int width, int entry, vec4* sums) {
  Planes planes[SPAN / 8];
  for (int run = 0; run < width / 8; ++run) planes[run] = (Planes){0.0f, 0.0f, 0.0f, 0.0f};
  for (int done = 0; done < table[entry + 1]; done += BATCH) {
    global const uint* rows[BATCH];
    float weights[BATCH];
    UNROLL for (int i = 0; i < BATCH; ++i) {
      rows[i] = (global const uint*)source + (size_t)min(table[entry] + done + i, sizes.y - 1) * sizes.x + left;
      weights[i] = table_weight(io, entry + 2 + done + i);
    }
    for (int run = 0; run < width / 8; ++run) {
      Planes p = planes[run];
      UNROLL for (int i = 0; i < BATCH; ++i) {
        uint8 texels = vload8(run, rows[i]);
        float8 alpha = wide_channel(texels, 3);
        float8 weight = WEIGHTED ? alpha * weights[i] + CLEAR_WEIGHT * weights[i] : weights[i];
        p.r += wide_channel(texels, 0) * weight;
        p.g += wide_channel(texels, 1) * weight;
        p.b += wide_channel(texels, 2) * weight;
        p.a += WEIGHTED ? weight : alpha * weight;
      }
      planes[run] = p;
    }
  }
  for (int run = 0; run < width / 8; ++run) {
    const float* p = (const float*)&planes[run];
    UNROLL for (int i = 0; i < 8; ++i) sums[8 * run + i] = vec4(p[i], p[8 + i], p[16 + i], p[24 + i]);
  }
  return width / 8 * 8;
}
#else
int sum_wide(IO, int left, int width, int entry, vec4* sums) { return 0; }
#endif

void run(IO) {
  ivec2 corner = group_index() * ivec2(steps.w, 1);
  int end = min(corner.x + steps.w, sizes.z);
  int left = table[corner.x * steps.x];
  int width = table[(end - 1) * steps.x] + table[(end - 1) * steps.x + 1] - left;
  int entry = steps.y + corner.y * steps.z;

  vec4 sums[SPAN];
  int summed = sum_wide(io, left, width, entry, sums);
  for (int x = summed; x < width; ++x) sums[x] = empty_sum();
  for (int row = 0; row < table[entry + 1]; ++row) {
    float weight = table_weight(io, entry + 2 + row);
    for (int x = summed; x < width; ++x)
      sums[x] = add_texel(sums[x], fetch(io, ivec2(left + x, table[entry] + row)), weight);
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
