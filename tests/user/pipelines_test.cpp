// Several passes in one file, declared reductions, and the examples that use them.
#include "core/patterns.hpp"
#include "measure/conservative.hpp"
#include "measure/test_image.hpp"
#include "report/report.hpp"
#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "user/checked.hpp"
#include "user/fuzz_shader.hpp"

namespace mipfold::testing {
namespace {

std::vector<std::string> passes_of(const Choice& choice, Size size, const Target& target) {
  const Plan plan = make_plan(choice, make_task(size, srgba8, {target, choice.own_rules().over({})}), {});
  std::vector<std::string> all;
  all.reserve(plan.passes.size());
  for (const Pass& pass : plan.passes) all.push_back(describe(plan, pass));
  return all;
}

void expect_exact(const Choice& choice, const Image& image, const Request& request) {
  const Result result = verified(choice, image, request);
  EXPECT_EQ(result.reason, "");
  EXPECT_TRUE(result.is_exact()) << choice.name() << " " << to_string(image.format()) << " "
                                 << to_string(request.target);
}

TEST(Pipelines, SeparableLanczosIsExact) {
  const Choice choice = open_choice("example:separable.frag");
  EXPECT_THAT(passes_of(choice, {64, 32}, By{4}),
              ElementsAre("across: 64x32 to 16x32", "down: 16x32 to 16x8"));
  EXPECT_EQ(choice.name(), "example:separable.frag");
  const Image image = make_pattern("cutout", {61, 47});
  for (const Target& target : {Target{To{{9, 47}}}, Target{By{4}}, Target{Mips{}}})
    expect_exact(choice, image, {target});
  expect_exact(choice, random_image({33, 20}, parse_format("la16"), 1),
               {By{3}, {.edges = {Edge::wrap, Edge::mirror}}});

  std::string wrong = shader_text("example:separable.frag");
  wrong.replace(wrong.find("@filter lanczos3"), 16, "@filter mitchell");
  const Result result = verified(from_text("a.frag", wrong), image, {By{4}});
  EXPECT_EQ(exactness_text(result), "not exact to mitchell");
}

TEST(Pipelines, ADepthPyramidIsConservativeUnlessItSkipsTheOddTexels) {
  const Choice choice = open_choice("example:hiz.comp");
  expect_exact(choice, make_pattern("depth", {64, 32}), {Mips{}, {.filter = Filter::kaiser}});
  const Result odd = verified(choice, make_pattern("depth", {101, 75}), {Mips{}});
  EXPECT_EQ(odd.passes, 6);
  EXPECT_EQ(conservative_text(odd), "conservative");

  EXPECT_ERROR(TestImage(devices(), choice, box_filter, {8, 1}, By{2}), unsupported, "its @op is max");

  const Image row = image_of({5, 1}, parse_format("r32f"), {0, 0, 1, 0, 0});
  const Request request{To{{2, 1}}, {.op = Op::max}};
  EXPECT_THAT(Variant{choice}.samples(row, request), ElementsAre(1, 1));
  const Choice careless = open_choice("example:hiz.comp:whole_footprint=0");
  EXPECT_EQ(conservative_text(verified(careless, row, request)), "not conservative at 1 texel");
  const auto answer = reference::answer(row.view(), make_task(row.size(), row.format(), request));
  EXPECT_THAT(unsafe_texels(Variant{careless}.reduce(row, request).at(0).view(), answer[0]),
              ElementsAre(Offset{0, 0}));
}

TEST(Pipelines, AShaderIsCheckedAgainstTheOperationThatItDeclares) {
  const std::string mean = shader_text("example:mean.frag");
  const Image image = random_image({24, 18}, parse_format("rg8"), 2);
  expect_exact(from_text("a.frag", "// @op normal\n" + mean), image, {By{3}});
  EXPECT_EQ(verified(from_text("a.frag", "// @op min\n" + mean), image, {By{3}}).unsafe_count, 48U);
  EXPECT_THAT(verified(from_text("a.frag", mean), image, {By{3}, {.op = Op::min}}).reason,
              HasSubstr("// @op min"));
  EXPECT_THAT(notes_on_file(open_choice("example:hiz.comp"), {.op = Op::min}),
              ElementsAre(HasSubstr("--op min does not apply")));
}

// One channel in double precision, with a clamping bilinear sampler.
struct Plane {
  Size size;
  std::vector<double> values;

  [[nodiscard]] double tap(double x, double y) const {
    double sum = 0;
    for (const double row : {std::floor(y - 0.5), std::floor(y + 0.5)})
      for (const double column : {std::floor(x - 0.5), std::floor(x + 0.5)})
        sum += (1 - std::abs(column + 0.5 - x)) * (1 - std::abs(row + 0.5 - y)) *
               values[std::clamp(static_cast<int>(row), 0, size.height - 1) * size.width +
                      std::clamp(static_cast<int>(column), 0, size.width - 1)];
    return sum;
  }
  // `value` gets each new texel's centre, in this plane's texels.
  [[nodiscard]] Plane resized(Size to, const std::function<double(double, double)>& value) const {
    Plane made{to, {}};
    for (int y = 0; y < to.height; ++y)
      for (int x = 0; x < to.width; ++x)
        made.values.push_back(value((x + 0.5) * size.width / to.width, (y + 0.5) * size.height / to.height));
    return made;
  }
};

Plane bloom_of(const Plane& plane, double karis) {
  Plane half = plane.resized(mip_size(plane.size, 1), [&](double x, double y) {
    double sum = 0;
    double total = 0;
    for (const auto [dx, dy] : {Offset{0, 0}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}) {
      double block = 0;
      for (const int i : {-1, 1})
        for (const int j : {-1, 1}) block += plane.tap(x + dx + i, y + dy + j) / 4;
      const double weight = (dx == 0 ? 4 : 1) / (1 + karis * block);
      sum += block * weight;
      total += weight;
    }
    return sum / total;
  });
  if (area(half.size) == 1) return half;
  const Plane smaller = bloom_of(half, 0);
  const Plane tent = smaller.resized(half.size, [&](double x, double y) {
    double sum = 0;
    for (const int i : {-1, 0, 0, 1})
      for (const int j : {-1, 0, 0, 1}) sum += smaller.tap(x + i, y + j) / 16;
    return sum;
  });
  for (std::size_t i = 0; i < half.values.size(); ++i)
    half.values[i] = std::lerp(half.values[i], tent.values[i], 0.7);
  return half;
}

TEST(Pipelines, BloomGoesDownAndUpAsOnTheCpu) {
  Plane plane{{44, 28}, std::vector(44 * 28, 0.1)};
  plane.values[9 * 44 + 13] = 400;
  plane.values[27 * 44] = 30;
  const Image image = convert(image_of(plane.size, parse_format("r32f"), plane.values).view(),
                              parse_format("rgb32f"), Conversion::keep_numbers);
  for (const int karis : {0, 1}) {
    const std::vector<double> got =
        Variant{open_choice(fmt::format("example:bloom.frag:karis={}", karis))}.samples(image, {By{2}});
    const Plane wanted = bloom_of(plane, karis);
    ASSERT_EQ(got.size(), 3 * wanted.values.size());
    // The passes down are stored as halves, and a GPU's bilinear weights may have only 8 bits.
    for (std::size_t i = 0; i < got.size(); ++i) ASSERT_NEAR(got[i] / wanted.values[i / 3], 1, 0.02) << i;
  }
}

TEST_F(Cli, ExposureIsOneFloatThatReducePrints) {
  const Image image = make_pattern("zoneplate", {150, 131});
  double sum = 0;
  for (int y = 0; y < 131; ++y)
    for (int x = 0; x < 150; ++x)
      sum += std::log2(std::max(srgb_to_linear(texel_at(image.view(), x, y)[0]), 0x1p-16));
  const Outcome outcome =
      run("mipfold reduce pattern:zoneplate:150x131 --to 1x1 -s example:exposure.comp -o stops.exr");
  ASSERT_THAT(outcome.out, ::testing::StartsWith("0,0: ")) << outcome.err;
  EXPECT_NEAR(std::stod(outcome.out.substr(5)), sum / 150 / 131, 1e-4);
  EXPECT_THAT(samples_in("stops.exr"), ElementsAre(DoubleNear(sum / 150 / 131, 1e-4)));
  EXPECT_THAT(outcome.err, ::testing::Not(HasSubstr("warning")));
  EXPECT_EQ(run("mipfold reduce pattern:checker:4x2 --by 2 -o a.png").out,
            "0,0: 188 188 188 255\n1,0: 188 188 188 255\n");
}

TEST(Pipelines, ATeamMakesSeveralLevelsFromOneRead) {
  const Choice kernel = open_choice("example:pyramid.cl");
  EXPECT_THAT(passes_of(kernel, {80, 40}, Mips{}),
              ElementsAre("halve: 80x40 to 40x20 … 10x5", "halve: 10x5 to 5x2", "halve: 5x2 to 2x1",
                          "halve: 2x1 to 1x1"));
  const Image image = random_image({32, 32}, srgba8, 3);
  expect_exact(kernel, image, {Mips{}});
  const Choice shader = from_text("a.comp", shader_text("example:pyramid.cl"));
  expect_exact(shader, image, {Mips{}, {.coverage = 0.7}});
  expect_exact(shader, random_image({128, 192}, parse_format("rgba32f"), 4),
               {By{64}, {.alpha = Alpha::independent}});
}

TEST(Pipelines, CoverageFollowsAUsersPasses) {
  const Image image = make_pattern("foliage", {48, 48});
  const Request request{By{4}, {.alpha = Alpha::premultiplied, .coverage = 0.8}};
  expect_exact(open_choice("example:separable.frag"), image, {request.target, {.coverage = 0.8}});
  const Result result = verified(open_choice("example:mean.frag"), image, request);
  EXPECT_LT(result.distance.value().error, 1);
  const Variant mean{open_choice("example:mean.frag")};
  EXPECT_NE(mean.samples(image, request),
            mean.samples(image, {request.target, {.alpha = Alpha::premultiplied}}));
}

TEST(Pipelines, APassReadsAnyEarlierImageInItsOwnFormat) {
  const std::string text = R"(// @knob gain 2.0 0 9
    // @pass coarse size = source / 2, 1 format=srgba8
    void main() { write_light(target_texel(), vec4(0.5f, 7.0f, 0.0f, 0.2f)); }
    // @pass counts repeat=down size=1 format=r16f // It makes 2x1 and 1x1.
    void main() { write_light(target_texel(), splat(float(10 * pass_level + pass_index))); }
    // @pass last format=rgba32f
    void main() {
      ivec2 at = target_texel();
      vec4 coarse = read_coarse(at);
      write_light(at, vec4(read_light(at).x + read_counts(at).x / 100.0f, gain * read_source(ivec2(-1, 0)).x,
                           coarse.x + coarse.y + coarse.w, float(size_of_coarse.x * size_of_source.x)));
    }
    // @filter other)";
  const Image image = image_of({8, 1}, parse_format("r16f"), {1, 2, 3, 4, 5, 6, 7, 8});
  for (const Variant& variant :
       {Variant{from_text("a.frag", text)}, Variant{from_text("a.comp", text)},
        Variant{from_text("a.cl", text)}, Variant{from_text("b.cl", text), Variant::Kernels::gpu}})
    EXPECT_THAT(variant.samples(image, {By{4}, {.edges = {Edge::wrap, Edge::wrap}}}),
                Pointwise(DoubleNear(0.005), std::array{31.2, 16.0, 1.7, 32.0, 31.2, 16.0, 1.7, 32.0}))
        << variant;
}

TEST(Pipelines, AMistakeHasItsLine) {
  const std::string main = "\nvoid main() { write_light(target_texel(), read_light(target_texel())); }\n";
  for (const auto& [declaration, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"@pass", "write @pass NAME"},
           {"@pass size=target", "write @pass NAME"},
           {"@pass first", "declared twice"},
           {"@pass light", "another name"},
           {"@pass b sise=2", "the nearest is size"},
           {"@pass b size=64x64", "'64x64' is not a side"},
           {"@pass b size=source/0", "from 1 to"},
           {"@pass b size=1 size=2", "given twice"},
           {"@pass b format=rgba16g", "unknown format"},
           {"@pass b format=r32f", "needs // @filter other"},
           {"@pass b repeat=sideways", "once|down|up"},
           {"@pass b tile=8", "needs team"},
           {"@pass b team=64 levels=2", "needs repeat=down"},
           {"@pass b team=48", "power of two"},
           {"@pas b size=target", "the nearest is @pass"},
           {"@op minimum", "the nearest is 'min'"},
           {"@filter lanczos", "lanczos3"},
           {"@edge repeat", "wrap"}}) {
    const std::string text = fmt::format("// @pass first{0}// {1}{0}", main, declaration);
    EXPECT_THAT(error_of(ErrorCode::bad_file, [&] { from_text("a.comp", text); }),
                AllOf(HasSubstr("a.comp:3: "), HasSubstr(words)));
  }
  const Image image({8, 8}, srgba8);
  const auto reason = [&](const std::string& text) {
    return verified(from_text("a.comp", text), image, {By{2}}).reason;
  };
  EXPECT_THAT(reason("\n// @pass a size=source" + main), HasSubstr("a.comp:2: the last pass makes 8x8"));
  // Which limit it meets first depends on the device.
  EXPECT_THAT(reason("// @pass a size=16000" + main + "// @pass b" + main),
              ::testing::AnyOf(HasSubstr("too large"), HasSubstr("times as many as the source")));
  glDisable(GL_DEBUG_OUTPUT);
  EXPECT_THAT(reason("// @pass a" + main + "// @pass b\n\nvoid main() { read_c(ivec2(0)); }"),
              AllOf(HasSubstr("a.comp:5"), HasSubstr("read_c")));
  glEnable(GL_DEBUG_OUTPUT);
}

TEST(Pipelines, AVersion1FileKeepsTheNewerNamesForItself) {
  const std::string text = R"(// @opt for speed
    // @knob filter 0.25 0 1
    float level_count(float x) { return x; }
    void main() {
      float pass_index = filter, knob_filter = 0.5f;
      write_stored(target_texel(), splat(level_count(pass_index + knob_filter)));
    })";
  for (const char* name : {"a.frag", "a.cl"})
    EXPECT_THAT(Variant{from_text(name, text)}.samples(Image({4, 4}, parse_format("r32f")), {By{4}}),
                ElementsAre(0.75));
}

TEST(Pipelines, AFileThatIsCutShortIsPlannedOrRefused) {
  int planned = 0;
  int refused = 0;
  for (const char* name : {"example:bloom.frag", "example:pyramid.cl"}) {
    const std::string text = shader_text(name);
    const std::size_t start = text.rfind("@pass");
    for (std::size_t end = start; end < text.find('\n', start); ++end) {
      try {
        fuzz_shader(text.substr(0, end) + "\nvoid main() {}");
        ++planned;
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(planned, 10);
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace mipfold::testing
