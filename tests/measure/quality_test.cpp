// Scores, rules for one strategy, and the errors beside the worst one.
#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "measure/pass_trace.hpp"
#include "measure/rms_error.hpp"
#include "measure/scores.hpp"
#include "report/report.hpp"
#include "support/cli.hpp"
#include "user/user_shader.hpp"

namespace mipfold::testing {
namespace {

Response response_of(const Choice& choice, Size size, const Request& request) {
  const Task task = make_task(size, srgba8, request);
  Scorer scorer(devices(), {.asked = choice, .used = choice, .rules = task.rules}, task);
  while (!scorer.is_done()) scorer.advance();
  return scorer.response();
}

Response filter_response(Filter filter, int ratio) {
  return response_of(Choice::parse("cpu.loop"), {64, 64}, {By{ratio}, {.filter = filter}});
}

double mean_between(double from, double to, const std::function<double(double)>& value) {
  constexpr int count = 2000;
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += value(std::lerp(from, to, (i + 0.5) / count));
  return sum / count;
}

// The gain of the mean of n neighbouring texels.
double box_gain(int n, double frequency) {
  const double angle = std::numbers::pi * frequency;
  return std::abs(std::sin(angle) / (n * std::sin(angle / n)));
}

Choice shader_of(const std::string& body) {
  return Choice(user_strategy("test.frag",
                              "void main() { ivec2 at = target_texel(); write_stored(at, " + body + "); }"));
}

TEST(Scores, ABoxAndATriangleHaveTheirClosedForms) {
  // At an odd ratio, a triangle is a box applied twice.
  for (const auto& [filter, power] : {std::pair(Filter::box, 1), {Filter::triangle, 2}}) {
    const auto gain = [power = power](double frequency) { return std::pow(box_gain(5, frequency), power); };
    const Response response = filter_response(filter, 5);
    const Scores scores = response.scores.value();
    EXPECT_NEAR(scores.sharpness, mean_between(0, 0.5, gain), 5e-4);
    EXPECT_NEAR(scores.aliasing, mean_between(0.5, 2, gain), 5e-4);
    EXPECT_EQ(scores.ringing, 0);
    EXPECT_FALSE(response.diagonal.empty());
    for (const auto& [frequency, measured] : response.diagonal)
      EXPECT_NEAR(measured, std::pow(gain(frequency / std::numbers::sqrt2), 2), 1e-4) << frequency;
  }
}

TEST(Scores, CatmullRomRingsByTheAreaOfItsLobe) {
  EXPECT_NEAR(filter_response(Filter::catmull_rom, 16).scores.value().ringing, 1.0 / 24, 2e-4);
}

TEST(Scores, AliasingEndsAtTheSourcesLimitAndADriverIsScoredToo) {
  // Halving has the gain cos(πf / 2), and the source holds nothing above f = 1.
  const Scores scores = response_of(Choice::parse("gl.mipmap"), {64, 64}, {Mips{}}).scores.value();
  EXPECT_NEAR(scores.sharpness, 2 * std::numbers::sqrt2 / std::numbers::pi, 1e-3);
  EXPECT_NEAR(scores.aliasing, (4 - 2 * std::numbers::sqrt2) / std::numbers::pi, 1e-3);
}

TEST(Scores, EachSideCountsForHalfAndAnUnevenRatioHasEveryPhase) {
  // From 3 texels to 2, the weights are 2/3 and 1/3. The other side is copied.
  const auto gain = [](double frequency) {
    return std::sqrt(5 + 4 * std::cos(2 * std::numbers::pi * frequency / 1.5)) / 3;
  };
  const Scores scores = response_of(Choice::parse("cpu.loop"), {30, 30}, {To{{30, 20}}}).scores.value();
  EXPECT_NEAR(scores.sharpness, (1 + mean_between(0, 0.5, gain)) / 2, 5e-4);
  EXPECT_NEAR(scores.aliasing, mean_between(0.5, 0.75, gain) / 2, 5e-4);
}

TEST(Scores, AShaderThatPicksOneTexelKeepsEveryFrequency) {
  const Scores scores =
      response_of(shader_of("read_stored(first_texel(at))"), {64, 64}, {By{4}}).scores.value();
  EXPECT_NEAR(scores.sharpness, 1, 1e-4);
  EXPECT_NEAR(scores.aliasing, 1, 1e-4);
}

TEST(Scores, EitherDiagonalShowsWhatRowsAndColumnsMiss) {
  for (const std::string tap : {"ivec2(1, 1)", "ivec2(1, -1)"}) {
    const Choice choice = shader_of("(read_stored(2 * at) + read_stored(2 * at + " + tap + ")) / 2");
    EXPECT_NEAR(response_of(choice, {64, 64}, {By{2}}).diagonal.back().y, 1, 1e-4) << tap;
  }
}

TEST(Scores, WhatHasNoneSaysWhy) {
  const Choice choice = Choice::parse("cpu.loop");
  EXPECT_THAT(response_of(choice, {8, 8}, {By{2}, {.op = Op::max}}).why_no_scores,
              HasSubstr("max is not a filter"));
  EXPECT_THAT(response_of(choice, {999, 8}, {By{999}}).why_no_scores, HasSubstr("ratio of at most 256"));
}

Result scored(Filter filter, double time, Scores scores) {
  return {.asked = Choice::parse("cpu.simd"),
          .used = Choice::parse("cpu.simd"),
          .distance = reference::Distance{},
          .device_us = summarise(std::vector(20, time)),
          .rules = {.filter = &shape_of(filter)},
          .scores = scores};
}

TEST(Trade, AReportNamesTheLeadersOfSeveralFiltersAndDoesNotCompareAutoWithItself) {
  const Result box = scored(Filter::box, 10, {0.8, 0.28, 0});
  Result picked = box;
  picked.asked = Choice::parse("auto");
  mipfold::Run run{"", make_task({8, 8}, srgba8, {By{2}}), {}, {box, picked}};
  EXPECT_EQ(conclusion_of(run), "");

  run.results.push_back(scored(Filter::kaiser, 24, {0.88, 0.04, 0.06}));
  run.results.back().asked = Choice::parse("auto:filter=kaiser");
  run.results.push_back(scored(Filter::gaussian, 20, {0.6, 0.01, 0}));
  run.results.back().asked = Choice::parse("auto:filter=gaussian");
  EXPECT_THAT(conclusion_of(run), ::testing::HasSubstr("auto:filter=kaiser (cpu.simd) is the sharpest"));
  EXPECT_THAT(conclusion_of(run), ::testing::HasSubstr("auto:filter=gaussian (cpu.simd) aliases least"));
}

TEST(Trade, DifferentFiltersHaveNoWinner) {
  const Result box = scored(Filter::box, 10, {0.8, 0.28, 0});
  Result kaiser = scored(Filter::kaiser, 24, {0.88, 0.04, 0.06});
  EXPECT_FALSE(compute_the_same(box, kaiser));
  EXPECT_EQ(trade_between(box, kaiser, "A", "B"),
            "Compared with A, B is 10% sharper, aliases 7.0× less, rings more and takes 2.4× as long.");
  kaiser.scores.reset();
  EXPECT_EQ(trade_between(box, kaiser, "A", "B"), "A and B compute different things. B takes 2.4× as long.");

  // A shader may claim the same rules, and yet alias.
  Result sparse = scored(Filter::box, 1, {1, 1, 0});
  sparse.used = Choice::parse("gl.blit");
  EXPECT_FALSE(compute_the_same(box, sparse));
  sparse.scores = box.scores;
  EXPECT_TRUE(compute_the_same(box, sparse));
  sparse.used = shader_of("vec4(0)");
  sparse.distance = reference::Distance{60, 100};
  EXPECT_FALSE(compute_the_same(box, sparse));
}

TEST(RmsError, ColourCountsAsMuchAsItShows) {
  const Image source = image_of({4, 1}, rgba8, {0, 0, 0, 0, 0, 0, 0, 0, 9, 9, 9, 255, 9, 9, 9, 255});
  const std::array result{image_of({2, 1}, rgba8, {200, 0, 0, 0, 9, 16, 9, 255})};
  const auto error_with = [&](Alpha alpha) {
    return rms_error(result,
                     reference::answer(source.view(), make_task({4, 1}, rgba8, {By{2}, {.alpha = alpha}})));
  };
  EXPECT_NEAR(error_with(Alpha::straight), std::sqrt(49.0 / 5), 1e-6);
  EXPECT_NEAR(error_with(Alpha::independent), std::sqrt((200 * 200 + 49.0) / 8), 1e-6);
}

TEST(WeightGrids, DiagonalTapsAreNotASquare) {
  const Task task = make_task({32, 32}, rgba8, {By{4}});
  const auto grid_of = [&](const Choice& choice) {
    return source_weights(devices(), choice, task, make_plan(choice, task, devices().gl().limits()), 0, [] {})
        .grid.value();
  };
  const WeightGrid grid =
      grid_of(shader_of("0.75 * read_stored(4 * at - 1) + 0.25 * read_stored(4 * at + ivec2(2, 4))"));
  EXPECT_FALSE(grid.is_separable());
  EXPECT_EQ(grid.at(-1 - grid.first.x, -1 - grid.first.y), 0.75);
  EXPECT_EQ(grid.at(2 - grid.first.x, 4 - grid.first.y), 0.25);
  EXPECT_EQ(std::ranges::count(grid.weights, 0.0), std::ssize(grid.weights) - 2);
  EXPECT_TRUE(grid_of(Choice::parse("gl.mipmap")).is_separable());
}

TEST(OwnRules, AreReadWrittenAndLaidOverTheSharedOnes) {
  const Choice choice = Choice::parse("compute.fused:coverage=0,filter=kaiser,tile=32,edge=wrap");
  EXPECT_EQ(choice.name(), "compute.fused:tile=32,filter=kaiser,edge=wrap,coverage=0");
  EXPECT_TRUE(choice.own_rules().over({.color = Color::linear, .coverage = 0.5}) ==
              (Rules{.color = Color::linear, .filter = Filter::kaiser, .edges = {Edge::wrap, Edge::wrap}}));
  for (const char* text : {"auto:filter=kaisr", "auto:coverage=2", "auto:coverage=nan", "auto:edge"})
    EXPECT_THAT(error_of(ErrorCode::bad_request, [&] { static_cast<void>(Choice::parse(text)); }),
                HasSubstr("cannot be"));

  Choice users(user_strategy("test.frag", "// @knob edge 1 0 4\nvoid main() {}"));
  users.set("edge", "3");
  EXPECT_TRUE(users.own_rules().empty()) << "the file's knob goes first";
}

TEST_F(Cli, BenchScoresEachStrategyByItsOwnRules) {
  const Outcome outcome =
      run("mipfold bench pattern:zoneplate:66x66 --by 4 --hot --scores -s cpu.simd -s cpu.simd:filter=kaiser "
          "-s cpu.simd:op=max -s cpu.simd:filter=kaiser,op=max -s gl.blit --json a.json --csv a.csv --html "
          "a.html");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("exact to box"), HasSubstr("exact to kaiser"), HasSubstr("exact to max"),
                    HasSubstr("For gl.blit: --by 4 does not divide 66x66")));
  const auto results = json_in("a.json")["results"];
  EXPECT_THAT(results[1]["filter"].get<std::string>(), HasSubstr("kaiser"));
  EXPECT_LT(results[1]["rms_error"], results[1]["max_error"]);
  EXPECT_GT(results[0]["scores"]["aliasing"].get<double>(),
            3 * results[1]["scores"]["aliasing"].get<double>());
  EXPECT_TRUE(results[2]["scores"].is_null());
  EXPECT_EQ(results[3]["status"], "unsupported");
  EXPECT_THAT(text_in("a.csv"), HasSubstr(",sharpness,aliasing,ringing,"));
  EXPECT_THAT(text_in("a.html"), AllOf(HasSubstr("<th>Ringing</th>"), HasSubstr("compute different things")));
}

TEST_F(Cli, BenchNamesTheStrategyThatGoesNegative) {
  const Outcome outcome =
      run("mipfold bench pattern:lines:32x32 --by 2 --hot --format r32f --filter lanczos3 -s cpu.loop -s "
          "cpu.simd:negative=zero");
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("cpu.loop makes negative"), Not(HasSubstr("zero makes negative"))));
}

TEST_F(Cli, ARuleAsAKnobGoesBeforeTheFlag) {
  save("a.png", "r8", {2, 1}, {10, 30});
  expect_done("mipfold reduce a.png --by 2 --op min -s cpu.loop:op=max -o b.png");
  EXPECT_THAT(samples_in("b.png"), ElementsAre(30));
}

TEST_F(Cli, ACaptionQuotesScoresAndAsksForThemIfStoredTimesHaveNone) {
  write("a.toml",
        "version = 1\nsize = '320x180'\nfps = 1\n[[scene]]\nduration = 1\nimage = 'pattern:noise:32x32'\n"
        "target = 'by 2'\ncache = 'hot'\nfilter = 'mitchell'\nstrategies = ['cpu.simd', "
        "'cpu.simd:filter=box']\n"
        "chart = 'quality'\ncaption = '{b.aliasing}'\n");
  const std::string bench =
      "mipfold bench pattern:noise:32x32 --by 2 -s cpu.simd -s cpu.simd:filter=box --filter mitchell --hot";
  expect_done(bench + " --json plain.json");
  EXPECT_THAT(run("mipfold record a.toml --timings plain.json -o frames").err,
              HasSubstr(bench + " --scores"));
  expect_done(bench + " --scores --json scored.json");
  expect_done("mipfold record a.toml --timings scored.json -o frames");
}

}  // namespace
}  // namespace mipfold::testing
