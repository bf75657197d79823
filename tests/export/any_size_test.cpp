// `mipfold export --lang`, built with nothing of mipfold and run at several sizes.
#include <fmt/format.h>

#include "reference/compare.hpp"
#include "support/cli.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

constexpr const char* cases_start = R"(#include <iostream>
#include "out/reduce.hpp"
struct Case {
  Case(exported::Plan its_plan, const char* file) : plan(its_plan), sizes(plan.targets) {
    sizes.insert(sizes.begin(), plan.source);
    source = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  }
  exported::Plan plan;
  std::vector<exported::Size> sizes;
  std::string source;
};
using exported::make_plan, exported::Size;
inline std::vector<Case> cases() { return {)";

// glslang needs to be told what Direct3D's root constants and typed views are.
constexpr const char* hlsl_to_spirv =
    "for shader in hlsl/*.hlsl; do sed -e 's/^cbuffer.*/[[vk::push_constant]] cbuffer Arguments/' -e "
    "'s/^RWTexture2D/[[spv::format_rgba8]] &/' "
    "$shader >in.hlsl && glslangValidator --quiet -V -D -S comp -e main in.hlsl -o out/$(basename $shader "
    ".hlsl).spv || exit; done";

struct SizedCase {
  Size size;
  Target target = Mips{};
  std::optional<int> levels{};  // With level 0.
};

class ExportAnySize : public Cli {
 protected:
  void SetUp() override {
    SKIP_WITHOUT("glslangValidator, spirv-cross, and a compiler with the headers of GL, OpenCL and Vulkan",
                 run("command -v glslangValidator && command -v spirv-cross && c++ -E -x c++ -include "
                     "EGL/egl.h -include "
                     "CL/cl.h -include vulkan/vulkan.h /dev/null >/dev/null")
                         .status == 0);
  }

  static std::string call_for(const SizedCase& one) {
    const auto text = [](Size size) { return fmt::format("Size{{{}, {}}}", size.width, size.height); };
    if (const auto* to = std::get_if<To>(&one.target)) return text(one.size) + ", " + text(to->size);
    if (const auto* by = std::get_if<By>(&one.target))
      return fmt::format("{}, {}", text(one.size), by->factor);
    return one.levels ? fmt::format("{}, {}", text(one.size), *one.levels) : text(one.size);
  }

  void build(const std::string& language, const std::string& flags) {
    const std::string host = language == "hlsl" ? "vulkan" : language;
    expect_done(fmt::format("rm -rf out hlsl && mipfold export --lang {} {} -o out", host, flags));
    if (language == "hlsl")
      expect_done(fmt::format("mipfold export --lang hlsl {} -o hlsl && cp hlsl/plan.hpp out && {}", flags,
                              hlsl_to_spirv));
    if (language == "vulkan")
      expect_done(
          "for shader in out/*.comp; do glslangValidator --quiet --target-env vulkan1.1 $shader -o "
          "${shader%.comp}.spv || exit; done");
    expect_done(fmt::format("c++ -std=c++17 -Wall -I. -x c++ '{}/export/hosts/{}.cpp.in' {}",
                            tests_folder().string(), host,
                            host == "glsl"     ? "-lEGL -lOpenGL"
                            : host == "opencl" ? "-lOpenCL"
                                               : "-lvulkan"));
  }

  void expect_exact(const std::string& language, const std::string& flags, const Rules& rules,
                    const std::vector<SizedCase>& cases) {
    SCOPED_TRACE(language + " " + flags);
    std::string list;
    std::vector<std::pair<std::string, reference::Level>> answers;
    for (const SizedCase& one : cases) {
      const Image image = random_image(one.size, srgba8, 5);
      const std::string name = fmt::format("{} {}", to_string(one.size), to_string(one.target));
      write(name, {reinterpret_cast<const char*>(image.bytes().data()), image.bytes().size()});
      list += fmt::format("{{make_plan({}), \"{}\"}}, ", call_for(one), name);
      Task task = make_task(one.size, srgba8, {one.target, rules});
      if (one.levels) task.levels.resize(*one.levels - 1);
      for (reference::Level& level : reference::answer(image.view(), task))
        answers.emplace_back(name, std::move(level));
    }
    write("cases.hpp", cases_start + list + "}; }\n");
    build(language, flags);
    const Outcome outcome = run("./a.out");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    ASSERT_EQ(outcome.out.find("Validation"), std::string::npos) << outcome.out.substr(0, 2000);
    std::span bytes = std::as_bytes(std::span(outcome.out));
    for (const auto& [name, level] : answers) {
      ASSERT_GE(bytes.size(), 4 * area(level.size));
      EXPECT_LE(reference::compare({level.size, srgba8, bytes.data()}, level).tolerances, 1)
          << name << ", " << to_string(level.size);
      bytes = bytes.subspan(4 * area(level.size));
    }
    EXPECT_TRUE(bytes.empty());
  }
};

TEST_F(ExportAnySize, AChainIsExactAtEachSizeInEachLanguage) {
  for (const char* language : {"glsl", "vulkan", "hlsl"})
    expect_exact(language, "--mips", {},
                 {{{1, 1}},
                  {{3, 2}},
                  {{200, 104}},
                  {{131, 77}},
                  {{4099, 3}},
                  {{99, 70}, Mips{}, 4},
                  {{64, 72}, Mips{}, 6}});
  expect_exact("opencl", "--mips", {}, {{{3, 2}}, {{131, 77}}});
}

TEST_F(ExportAnySize, KeepsTheRules) {
  const Rules kaiser{.filter = Filter::kaiser, .edges = {Edge::wrap, Edge::mirror}};
  expect_exact("vulkan", "--mips --filter kaiser --edge wrap,mirror", kaiser,
               {{{280, 138}}, {{75, 50}, Mips{}, 3}});
  expect_exact("opencl", "--by 2 -s cl.fused:filter=mitchell", {.filter = Filter::mitchell},
               {{{75, 50}, By{4}}, {{9, 7}, To{{9, 3}}}});
  expect_exact("hlsl", "--mips --coverage 0.5", {.coverage = 0.5}, {{{3, 2}}, {{75, 50}}});
  expect_exact("glsl", "--by 2 --op max", {.op = Op::max},
               {{{700, 50}, By{8}}, {{601, 77}, To{{250, 30}}}, {{331, 200}, To{{3, 2}}}, {{5, 5}, By{1}}});
}

TEST_F(ExportAnySize, IsTheSameTextAtEveryResolution) {
  expect_done(
      "mipfold export pattern:noise:192x108 --mips --lang vulkan -o a && "
      "mipfold export pattern:noise:127x72 --mips --lang vulkan -o b && diff -r a b");
  expect_refused("export --lang glsl -s example:bloom.frag -o c", 1, "Without it");
  expect_refused("export --lang metal -o c", 2, "glsl|vulkan|hlsl|opencl");
  EXPECT_THAT(run("program=$(command -v mipfold) && PATH=. $program export --lang hlsl -o c").err,
              HasSubstr("needs glslangValidator"));
}

}  // namespace
}  // namespace mipfold::testing
