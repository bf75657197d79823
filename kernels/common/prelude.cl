// The OpenCL C side of the names in shaders/common/prelude.glsl, and the GLSL built-ins that the bodies use.
typedef float4 vec4;
typedef int2 ivec2;
#define vec4(x, y, z, w) ((float4)(x, y, z, w))
#define ivec2(x, y) ((int2)(x, y))
#define splat(x) ((float4)(x))
#define roundEven rint
#define precise
#define float(x) ((float)(x))
#define int(x) ((int)(x))
#define uint(x) ((uint)(x))
#define intBitsToFloat as_float
#define uintBitsToFloat as_float
#define floatBitsToUint as_uint
#define inversesqrt rsqrt
#define high_product mul_hi
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define STRUCT(name) typedef struct name name; struct name

#if !BUFFERS
#define SOURCE_TYPE read_only image2d_t
#define TARGET_TYPE write_only image2d_t
#else
#if IN_UNORM8
#define IN_SAMPLE uchar
#elif IN_UNORM16
#define IN_SAMPLE ushort
#elif IN_HALF
#define IN_SAMPLE half
#else
#define IN_SAMPLE float
#endif
#if OUT_UNORM8
#define OUT_SAMPLE uchar
#elif OUT_UNORM16
#define OUT_SAMPLE ushort
#elif OUT_HALF
#define OUT_SAMPLE half
#else
#define OUT_SAMPLE float
#endif
#define SOURCE_TYPE global const IN_SAMPLE* restrict
#define TARGET_TYPE global OUT_SAMPLE* restrict
#endif

#define TARGET_PARAMETER(n) TARGET_TYPE target##n,
#define TARGET_ARGUMENT(n) target##n,
#define KERNEL_PARAMETERS                                                                 \
  SOURCE_TYPE source, EACH_TARGET(TARGET_PARAMETER) global const int* restrict table,     \
      global const float4* restrict sums_in, global float4* restrict sums_out,          \
      global uint* counters, ARGUMENT_PARAMETERS
#define IO KERNEL_PARAMETERS, local float4* shared_sums
#define io source, EACH_TARGET(TARGET_ARGUMENT) table, sums_in, sums_out, counters, ARGUMENT_NAMES, shared_sums

vec4 table_vector(IO, int index) { return ((global const float4*)table)[index]; }
void add_to_counter(IO, int counter, uint amount) { atomic_add(counters + counter, amount); }

#if !NVIDIA
vec4 saturated_sum(vec4 x, float y) { return max(x + y, 0.0f); }  // Callers never go over 1.
// OpenCL promises no accuracy for its faster forms of these.
#define fast_log2 log2
#define fast_exp2 exp2
float fast_reciprocal(float x) { return 1.0f / x; }
#endif
vec4 exponent_part(vec4 x) { return as_float4(as_uint4(x) & 0x7f800000u); }

#if !BUFFERS

vec4 fetch(IO, ivec2 at) { return read_imagef(source, at); }
constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
vec4 fetch_bilinear(IO, float x, float y) { return read_imagef(source, bilinear, (float2)(x, y)); }
#if NVIDIA
// write_imagef there loads the image's channel order from memory and branches on it, for every texel.
#define WRITE_TARGET(n)                                                                                        \
  if (target == n)                                                                                             \
    __asm__ volatile("sust.p.2d.v4.b32.trap [%0, {%1, %2}], {%3, %4, %5, %6};" ::"l"(target##n), "r"(at.x),    \
                     "r"(at.y), "r"(as_int(value.x)), "r"(as_int(value.y)), "r"(as_int(value.z)),              \
                     "r"(as_int(value.w)));
#elif defined(__clang_major__) && __clang_major__ >= 11
// Without nomerge, LLVM merges these calls into one that selects its image, and devices get that wrong.
#define WRITE_TARGET(n) if (target == n) { __attribute__((nomerge)) write_imagef(target##n, at, value); }
#else
#define WRITE_TARGET(n) if (target == n) write_imagef(target##n, at, value);
#endif

#else

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)
#if CHANNELS == 1
#define WIDTH
#define WIDEN(v) vec4(v, 0.0f, 0.0f, 1.0f)
#elif CHANNELS == 2
#define WIDTH 2
#define WIDEN(v) ((float4)(v, 0.0f, 1.0f))
#else
#define WIDTH 4
#define WIDEN(v) (v)
#endif
#if OUT_CHANNELS == 1
#define OUT_WIDTH
#define NARROW(v) (v).x
#elif OUT_CHANNELS == 2
#define OUT_WIDTH 2
#define NARROW(v) (v).xy
#else
#define OUT_WIDTH 4
#define NARROW(v) (v)
#endif
#define IN_TEXEL JOIN(IN_SAMPLE, WIDTH)
#define OUT_TEXEL JOIN(OUT_SAMPLE, OUT_WIDTH)

vec4 fetch(IO, ivec2 at) {
  size_t index = (size_t)at.y * IMAGE_SIZE.x + at.x;
#if IN_HALF
  return WIDEN(JOIN(vload_half, WIDTH)(index, source));
#elif IN_FLOAT
  return WIDEN(((global const IN_TEXEL*)source)[index]);
#else
  float step = IN_UNORM8 ? 1.0f / 255.0f : 1.0f / 65535.0f;
  return WIDEN(JOIN(convert_float, WIDTH)(((global const IN_TEXEL*)source)[index]) * step);
#endif
}

void write_buffer(TARGET_TYPE buffer, size_t index, vec4 value) {
#if OUT_HALF
  JOIN(vstore_half, OUT_WIDTH)(NARROW(value), index, buffer);
#elif OUT_FLOAT
  ((global OUT_TEXEL*)buffer)[index] = NARROW(value);
#else
  float top = OUT_UNORM8 ? 255.0f : 65535.0f;
  // Saturating conversions are slow on CPU devices, and the value is in range already.
  ((global OUT_TEXEL*)buffer)[index] = JOIN(convert_, OUT_TEXEL)(NARROW(convert_int4(value * top + 0.5f)));
#endif
}
#define WRITE_TARGET(n) if (target == n) write_buffer(target##n, (size_t)at.y * width + at.x, value);

#endif

void write_texel(IO, int target, ivec2 at, int width, vec4 value) { EACH_TARGET(WRITE_TARGET) }

#if SLICED
ivec2 group_index() { return ivec2(int(get_global_id(0) / LANES), int(get_global_id(1))); }
#else
ivec2 group_index() { return ivec2(int(get_group_id(0)), int(get_group_id(1))); }
#endif
void sync_lanes() { barrier(CLK_LOCAL_MEM_FENCE); }

int lane_index() { return int(get_local_id(0)); }
ivec2 thread_texel() { return group_index() * 8 + ivec2(lane_index() & 7, lane_index() >> 3); }

void run(IO);
#if CHECKS_LOOPS
void check_loops(IO);
#endif
kernel __attribute__((reqd_work_group_size(LANES, 1, 1))) void reduce(KERNEL_PARAMETERS) {
  local float4 shared_sums[SHARED_SUMS ? SHARED_SUMS : 1];
  run(io);
#if CHECKS_LOOPS
  check_loops(io);
#endif
}
