// The GLSL side of the names that every shader body may use. kernels/common/prelude.cl gives OpenCL C the same
// names, so one body compiles as a fragment shader, a compute shader and a kernel.
//
// In Vulkan most constants get their values after the compiler has run, so test them with `if`. See cmake/spirv.cmake.
#if SHUFFLES
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
#if BINDLESS
#extension GL_ARB_bindless_texture : require
#endif
#if VULKAN
#extension GL_EXT_control_flow_attributes : require
#elif UNROLL_ALL
// Arrays stay in registers only if every loop over them is unrolled. Other compilers ignore this.
#pragma optionNV(unroll all)
#endif

// OpenCL has no global resources, so a function that needs them takes IO and is given io. GLSL needs neither.
#define IO int io
#if VULKAN
#define UNROLL [[unroll]]
#define NO_UNROLL [[dont_unroll]]
#else
#define UNROLL
// With a cold cache the code must be loaded from memory too, so a short loop beats a long unrolled one. GL has no
// way to forbid unrolling. So such a loop takes its step from an argument, which hides its count from the compiler.
#define NO_UNROLL
#endif
// A vec4 with four equal components. In OpenCL C, vec4() must be given all four.
#define splat vec4
#define STRUCT(name) struct name

#if VULKAN
// The other APIs get these from engine/src/plan/program_text.cpp.
#define BUFFERS 0
#define HAS_COVERAGE 1
#define EACH_IN_BATCH(F) UNROLL for (int in_batch = 0; in_batch < BATCH; ++in_batch) { F(in_batch) }
#define IN_MAX_CODES vec4(IN_MAX_CODES_0, IN_MAX_CODES_1, IN_MAX_CODES_2, IN_MAX_CODES_3)
#define OUT_MAX_CODES vec4(OUT_MAX_CODES_0, OUT_MAX_CODES_1, OUT_MAX_CODES_2, OUT_MAX_CODES_3)
// It has four terms or seven.
vec4 SRGB_DECODE_CURVE(vec4 x) {
  vec4 rest = splat(SRGB_DECODE_CURVE_3);
  if (SRGB_DECODE_CURVE_4 != 0.0f) rest += x * (SRGB_DECODE_CURVE_4 + x * (SRGB_DECODE_CURVE_5 + x * SRGB_DECODE_CURVE_6));
  return SRGB_DECODE_CURVE_0 + x * (SRGB_DECODE_CURVE_1 + x * (SRGB_DECODE_CURVE_2 + x * rest));
}

const ivec2 origins[1] = ivec2[](ivec2(0));
layout(binding = 4) uniform sampler2D source;
#else
// Where each image starts within its texture: the source, then the targets.
uniform ivec2 origins[1 + TARGETS];
layout(binding = 0) uniform sampler2D source;
#endif

#if CLIMBS
// The work-groups of one dispatch pass sums to each other, and count in the table.
layout(std430, binding = 0) coherent restrict buffer Table { int table[]; };
layout(std430, binding = 2) coherent restrict buffer SumsOut { vec4 sums_out[]; };
#else
layout(std430, binding = 0) restrict readonly buffer Table { int table[]; };
layout(std430, binding = 2) restrict writeonly buffer SumsOut { vec4 sums_out[]; };
#endif
layout(std430, binding = 0) readonly buffer TableVectors { vec4 mipfold_table_vectors[]; };
layout(std430, binding = 1) restrict readonly buffer SumsIn { vec4 sums_in[]; };
layout(std430, binding = 3) restrict buffer Counters { uint counters[]; };

// Four words of the table, from word 4 × index on, in one load.
vec4 table_vector(IO, int index) { return mipfold_table_vectors[index]; }

#if FETCHES_BY_SAMPLER
// A sampler object turns off the decoding of sRGB, which texelFetch need not obey.
vec4 fetch(IO, ivec2 at) {
  return textureLod(source, (vec2(at + origins[0]) + 0.5f) * (1.0f / vec2(textureSize(source, 0))), 0.0f);
}
#else
vec4 fetch(IO, ivec2 at) { return texelFetch(source, at + origins[0], 0); }
#endif
// x and y are in texels. The centre of the first texel is 0.5.
vec4 fetch_bilinear(IO, float x, float y) {
  return textureLod(source, (vec2(x, y) + vec2(origins[0])) / vec2(textureSize(source, 0)), 0.0f);
}
void add_to_counter(IO, int counter, uint amount) { atomicAdd(counters[counter], amount); }

vec4 saturated_sum(vec4 x, float y) { return clamp(x + y, 0.0f, 1.0f); }
// These three are accurate enough only for 8-bit results.
#define fast_log2 log2
#define fast_exp2 exp2
float fast_reciprocal(float x) { return 1.0f / x; }

vec4 exponent_part(vec4 x) { return uintBitsToFloat(floatBitsToUint(x) & 0x7f800000u); }
uint high_product(uint a, uint b) {
  uint high, low;
  umulExtended(a, b, high, low);
  return high;
}

#if FRAGMENT

layout(location = 0) out vec4 colour;
ivec2 thread_texel() { return ivec2(gl_FragCoord.xy) - origins[1]; }
void write_texel(IO, int target, ivec2 at, int width, vec4 value) { colour = value; }

#else

#if VULKAN
layout(local_size_x_id = 0) in;  // That is LANES.
shared vec4 shared_sums[SHARED_SUMS > 0 ? SHARED_SUMS : 1];
#else
layout(local_size_x = LANES) in;
#if SHARED_SUMS
shared vec4 shared_sums[SHARED_SUMS];
#endif
#endif

#if SLICED
uniform ivec2 mipfold_first_group;
#endif
#if SLICED || VULKAN
ivec2 group_index() { return mipfold_first_group + ivec2(gl_WorkGroupID.xy); }
#else
ivec2 group_index() { return ivec2(gl_WorkGroupID.xy); }
#endif

#if SHUFFLES
// Nothing promises that a work-group's subgroups are full, or how they map to local indices.
bool shuffles_work() { return gl_SubgroupSize == SUBGROUP && gl_NumSubgroups * SUBGROUP == LANES; }
int lane_index() {
  return int(shuffles_work() ? gl_SubgroupID * SUBGROUP + gl_SubgroupInvocationID : gl_LocalInvocationIndex);
}
vec4 shuffle_xor(vec4 value, int mask) { return subgroupShuffleXor(value, uint(mask)); }
vec4 shuffle_from(vec4 value, int lane) { return subgroupShuffle(value, uint(lane)); }
#else
int lane_index() { return int(gl_LocalInvocationIndex); }
#endif

// For passes in which each thread makes one texel, in work-groups of 8×8.
ivec2 thread_texel() { return group_index() * 8 + ivec2(lane_index() & 7, lane_index() >> 3); }

// barrier() orders shared memory too, so a memory barrier as well would only cost time.
void sync_lanes() { barrier(); }

#if VULKAN
// The format is replaced when the pipeline is made. Only constants index the array, since a variable needs a feature.
layout(binding = 5, rgba8) restrict writeonly uniform image2D targets[TARGETS > 0 ? TARGETS : 1];
#define WRITE_TARGET(n) if (n < TARGETS && target == n) imageStore(targets[n < TARGETS ? n : 0], at, value);
#define EACH_TARGET(F) F(0) F(1) F(2) F(3) F(4) F(5) F(6) F(7) F(8) F(9) F(10) F(11) F(12) F(13) F(14) F(15)
#else
#if BINDLESS
layout(bindless_image) restrict writeonly uniform image2D targets[TARGETS];
#elif TARGETS
layout(binding = 0) restrict writeonly uniform image2D targets[TARGETS];
#endif
#define WRITE_TARGET(n) if (target == n) imageStore(targets[n], at + origins[1 + n], value);
#endif
void write_texel(IO, int target, ivec2 at, int width, vec4 value) { EACH_TARGET(WRITE_TARGET) }

#endif

void run(IO);
#if CHECKS_LOOPS
void check_loops(IO);
#endif
void main() {
  run(0);
#if CHECKS_LOOPS
  check_loops(0);
#endif
}
