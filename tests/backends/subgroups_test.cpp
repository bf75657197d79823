// The fused kernels' shuffles, at the widths that GPUs have. Software drivers have no subgroups or narrow
// ones, so shared memory between two barriers stands in for a shuffle.
#include <regex>

#include "measure/verify.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/replaced.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

// The subgroups are numbered backwards, since nothing promises that they follow the local indices.
constexpr const char* imitation = R"(
#define imitated_SubgroupSize uint(SUBGROUP)
#define imitated_NumSubgroups uint((LANES + SUBGROUP - 1) / SUBGROUP)
#define imitated_SubgroupID (imitated_NumSubgroups - 1u - gl_LocalInvocationIndex / uint(SUBGROUP))
#define imitated_SubgroupInvocationID (gl_LocalInvocationIndex % uint(SUBGROUP))
shared vec4 imitated_lanes[LANES];
vec4 imitated_Shuffle(vec4 value, uint lane) {
  barrier();  // llvmpipe 22 gives stale values without it, though the last barrier should do.
  imitated_lanes[gl_LocalInvocationIndex] = value;
  barrier();
  vec4 other = imitated_lanes[gl_LocalInvocationIndex - imitated_SubgroupInvocationID + lane];
  barrier();
  return other;
}
vec4 imitated_ShuffleXor(vec4 value, uint mask) { return imitated_Shuffle(value, imitated_SubgroupInvocationID ^ mask); }
)";

int imitated_programs = 0;

void give_imitated_source(GLuint shader, GLsizei /*count*/, const GLchar* const* texts,
                          const GLint* lengths) {
  std::string text(texts[0], lengths[0]);
  const std::size_t place = text.find("// Nothing promises that a work-group's subgroups");
  if (place != std::string::npos && text.find("#define SUBGROUP 0\n") == std::string::npos) {
    text = std::regex_replace(text.insert(place, imitation),
                              std::regex("#extension GL_KHR_shader_subgroup.*"), "");
    text = std::regex_replace(text, std::regex(R"(\b(?:gl_(?=Subgroup|NumSubgroups)|subgroup(?=Shuffle)))"),
                              "imitated_");
    ++imitated_programs;
  }
  const char* start = text.c_str();
  Replaced<glShaderSource>::real(shader, 1, &start, nullptr);
}

class Subgroups : public ::testing::TestWithParam<int> {};

TEST_P(Subgroups, TheFusedKernelsAreExactAtThisWidth) {
  const auto on = open_devices();  // Its programs must not outlive the imitation.
  SKIP_WITHOUT("a software renderer, which allows a barrier that only some lanes reach",
               on->info(Api::gl).processor == Processor::cpu);
  const Replaced<glShaderSource> imitating(give_imitated_source);
  imitated_programs = 0;
  Limits limits = on->gl().limits();
  limits.subgroup_lanes = GetParam();
  const auto check = [&](const char* name, const char* format, Size size, const Request& request) {
    Source source(*on, random_image(size, parse_format(format), 1));
    const Task task = make_task(size, parse_format(format), request);
    const auto job = make_job(source, make_plan(Choice::parse(name), task, limits));
    EXPECT_EQ(verify(*job, source, task).bug, "") << name << ", " << describe(task) << ", " << format;
  };
  check("compute.fused", "srgba8", {256, 128}, {By{32}});
  check("compute.fused", "srgba8", {256, 128}, {To{{1, 1}}});
  // No size here climbs. That repeats the imitation's barriers in only some lanes, which no driver allows.
  check("compute.fused", "srgba8", {1024, 512}, {Mips{}});
  check("compute.fused", "srgba8", {192, 128}, {Mips{}});
  check("compute.fused", "srgba8", {331, 277}, {Mips{}});
  check("compute.fused", "r32f", {200, 104}, {Mips{}, {.op = Op::max}});
  check("compute.fused:tile=32", "srgba8", {192, 128}, {Mips{}});
  check("compute.fused:odd=cascade", "srgba8", {131, 150}, {Mips{}});
  EXPECT_GE(imitated_programs, 4);
}

INSTANTIATE_TEST_SUITE_P(Imitated, Subgroups, ::testing::Values(16, 32, 64),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace mipfold::testing
