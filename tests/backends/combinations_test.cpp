// Seeded combinations of strategy, transport, rules, format, target, tiles and cube maps. Each must be exact,
// or be refused for one of the reasons below. MIPFOLD_COMBINATIONS sets how many are drawn for each
// transport.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "core/cube.hpp"
#include "core/names.hpp"
#include "core/numbers.hpp"
#include "runtime/choices.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {
namespace {

enum class Layout { whole, tiles, cube };

struct Combination {
  std::string strategy;
  Format format;
  Size size;
  Request request;
  Layout layout = Layout::whole;
  unsigned seed = 0;
};

Combination draw_combination(unsigned seed) {
  std::mt19937 random(seed);
  const auto up_to = [&](int max) { return static_cast<int>(random() % max) + 1; };
  const auto one_of = [&]<class Value>(std::initializer_list<Value> values) {
    return std::data(values)[random() % values.size()];
  };
  const auto any = [&]<class Enum>(Enum kind) { return static_cast<Enum>(random() % names_in(kind).size()); };

  Combination one{.strategy = one_of({"compute.fused", "cl.fused", "vk.fused", "cpu.simd", "frag.box",
                                      "cl.box", "vk.box", "example:separable.frag", "example:team.cl"}),
                  .format = parse_format(one_of({"srgba8", "srgba8", "rgba8", "srgb8", "rg8", "sla8",
                                                 "rgba16", "rgba16f", "r32f", "r11g11b10f"})),
                  .size = {up_to(120) + 1, up_to(120)},
                  .layout = one_of({Layout::whole, Layout::tiles, Layout::cube}),
                  .seed = seed};
  if (one.layout == Layout::cube) one.size.width = one.size.height = 47 + up_to(20);
  const Size target{up_to(one.size.width), up_to(one.size.height)};
  one.request.target = one_of({Target{Mips{}}, Target{By{up_to(7)}},
                               one.layout == Layout::cube ? Target{Fit{target.width}} : Target{To{target}}});

  Rules& rules = one.request.rules;
  rules.edges = {any(Edge{}), any(Edge{})};
  rules.alpha = any(Alpha{});
  rules.negative = any(Negative{});
  if (alpha_channel(one.format) && up_to(3) == 1) rules.coverage = 0.1 * up_to(9);
  if (one.strategy.starts_with("example:")) {
    rules = open_choice(one.strategy).own_rules().over(rules);
  } else {
    rules.op = one_of({Op::mean, Op::mean, Op::mean, Op::normal, Op::normal, Op::min, Op::max});
    if (rules.op == Op::mean || rules.op == Op::normal) rules.filter = any(Filter{});
  }
  return one;
}

bool is_good_reason(const Combination& one, std::string_view reason) {
  const auto says = [&](std::string_view words) { return mentions(reason, words); };
  const Rules& rules = one.request.rules;
  const bool is_users = one.strategy.starts_with("example:");
  const bool is_opencl = one.strategy.starts_with("cl.") || one.strategy.ends_with(".cl");
  return (is_opencl && is_packed(one.format) && says("OpenCL")) ||
         (rules.op == Op::normal && says("normal") && says("channels")) ||
         (rules.coverage && rules.op != Op::mean && says("coverage")) ||
         (!one.strategy.ends_with(".fused") && says("cuts loops short")) ||
         (one.layout == Layout::cube && rules.coverage && says("takes only the box filter")) ||
         (one.layout == Layout::tiles &&
          ((rules.coverage && says("needs the whole image")) ||
           (is_users && says("read across their edges")) || says("one footprint is larger than a tile") ||
           says("only the fused strategies")));
}

std::vector<Image> checked_results(Devices& on, const Combination& one, const Image& image,
                                   const Task& task) {
  Source source(on, image);
  const Choice choice = open_choice(one.strategy);
  Limits small = on.limits(choice.strategy().api, task.format);
  small.max_side = 64;
  const auto job = one.layout == Layout::tiles ? make_tiled_job(source, task, choice, small)
                                               : prepare(source, task, choice).job;
  const Verification verification = verify(*job, source, task);
  EXPECT_EQ(verification.bug, "");
  // That example takes its weights from GLSL's sin(), which is too coarse for the bounds of these formats.
  const bool is_coarse =
      one.strategy == "example:separable.frag" &&
      (task.format.encoding == Encoding::unorm16 || task.format.encoding == Encoding::float32);
  EXPECT_LE(verification.distance.tolerances, is_coarse ? 100 : 1)
      << "it is off by " << verification.distance.error;
  std::vector<Image> results(task.levels.size());
  for (int level = 0; level < std::ssize(results); ++level) results[level] = job->read(result_surface(level));
  return results;
}

void check_cube(Devices& on, const Combination& one, const Task& task) {
  std::vector<Image> faces(cube_faces);
  for (int face = 0; face < cube_faces; ++face)
    faces[face] = random_image(one.size, one.format, one.seed + face);
  const std::vector<Image> results =
      reduce_slices(faces, cube_faces, one.request,
                    [&](Image& image, const Task& own) { return checked_results(on, one, image, own); });
  // The middle of a face is too far from its neighbours to be changed by them.
  const auto answer = reference::answer(faces.front().view(), task);
  constexpr int min_side = 12;
  for (std::size_t level = 0; level < answer.size() && answer[level].size.width >= min_side; ++level) {
    const int middle = answer[level].size.width / 2;
    const Texel made = texel_at(results.at(level * cube_faces).view(), middle, middle);
    const Texel expected = answer[level].value(middle * answer[level].size.width + middle);
    for (int c = 0; c < channel_count(one.format) && !is_float(one.format); ++c)
      EXPECT_NEAR(made[c], std::clamp(expected[c], 0.0, 1.0), 1.0 / 255) << "level " << level + 1;
  }
}

// Returns whether it ran.
bool check_combination(Devices& on, const Combination& one) {
  const Rules& rules = one.request.rules;
  SCOPED_TRACE(fmt::format("seed {}: {}, {} {} {}, layout {}, {} {} {}, coverage {}", one.seed, one.strategy,
                           to_string(one.format), to_string(one.size), to_string(one.request.target),
                           static_cast<int>(one.layout), name_of(rules.op), name_of(rules.filter),
                           name_of(rules.alpha), rules.coverage.value_or(0)));
  try {
    const Task task = make_task(one.size, one.format, one.request);
    if (one.layout == Layout::cube)
      check_cube(on, one, task);
    else
      checked_results(on, one, random_image(one.size, one.format, one.seed), task);
    return true;
  } catch (const Error& error) {
    EXPECT_TRUE(is_good_reason(one, error.what())) << error.what();
    return false;
  }
}

TEST(Combinations, EachIsExactOrRefusedWithAReason) {
  const char* asked = std::getenv("MIPFOLD_COMBINATIONS");
  const unsigned count = parse_number<unsigned>(asked != nullptr ? asked : "").value_or(12);
  unsigned seed = 0;
  unsigned ran = 0;
  for (const TransportKind transport : transport_kinds) {
    // Where OpenCL cannot use a transport, these run over the ones that the APIs choose.
    auto on = open_devices({.transport = transport});
    if (!on->try_open(Api::cl) || !on->try_open(Api::vk)) {
      on.reset();
      on = open_devices();
    }
    for (unsigned i = 0; i < count; ++i) ran += check_combination(*on, draw_combination(++seed)) ? 1 : 0;
  }
  fmt::print("{} of {} combinations ran\n", ran, seed);
  EXPECT_GT(ran, seed / 2);
}

TEST(Combinations, ACubesNormalsBecomeUnitLengthOnlyWhenTheyAreStored) {
  for (const char* format : {"rgba8", "rg8"})
    EXPECT_TRUE(check_combination(devices(), {"cpu.simd",
                                              parse_format(format),
                                              {50, 50},
                                              {Mips{}, {.op = Op::normal, .filter = Filter::kaiser}},
                                              Layout::cube}));
}

}  // namespace
}  // namespace mipfold::testing
