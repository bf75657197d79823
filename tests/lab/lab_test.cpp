// Verdicts, charts and comparisons, on made-up timings.
#include <limits>

#include "lab/experiment.hpp"
#include "report/diff.hpp"
#include "support/devices.hpp"

namespace mipfold::testing {
namespace {

using namespace lab;

Result timed(const char* name, double median, double noise = 0.02, double tolerances = 0.8) {
  const Timing time{median, median, noise, 51};
  return {.asked = Choice::parse(name),
          .used = Choice::parse(name),
          .status = Result::Status::ok,
          .distance = reference::Distance{0.6 * tolerances, tolerances},
          .passes = 1,
          .device_us = time,
          .frame_us = time,
          .floor_us = Timing{5}};
}

Experiment concluded(std::string_view cause, double with, double without, double noise = 0.02) {
  Experiment experiment{.name = "name", .claim = "claim", .cause = cause};
  experiment.trials = {{"with", Trial::Role::suspect, {}, timed("frag.box", with, noise)},
                       {"slower cure", Trial::Role::remedy, {}, timed("frag.box", 3 * without, noise)},
                       {"without", Trial::Role::remedy, {}, timed("frag.box", without, noise)}};
  experiment.conclude();
  return experiment;
}

Study study_of(double chain, double box, std::vector<Experiment> experiments) {
  Result repeated = timed("frag.chain", chain, 0.02, 2);
  repeated.passes = 2;
  repeated.pass_us = {{"", {0.75 * chain}}, {"", {0.25 * chain}}};
  Result handed_over = timed("cl.fused", 6);
  handed_over.frame_us = Timing{500};
  return {.question = {"<b>&.png",
                       make_task({64, 64}, srgba8, {By{4}}),
                       MeasureOptions::Cache::cold,
                       {repeated, timed("frag.box", box), timed("compute.fused", 10), handed_over}},
          .experiments = std::move(experiments),
          .devices = {{Api::gl, {"Card", ""}}}};
}

TEST(Verdicts, FollowTheRatioAndItsNoiseBothWaysRound) {
  const Experiment holds = concluded("x", 300, 100);
  EXPECT_TRUE(holds.holds());
  EXPECT_EQ(holds.effect.value().ratio, 3);
  EXPECT_EQ(holds.findings.at(0), "It makes a difference of 3.0× (with: 300 µs; without: 100 µs).");

  const Experiment reversed = concluded("x", 100, 300);
  EXPECT_EQ(reversed.verdict, Finding::matters);
  EXPECT_FALSE(reversed.holds());
  EXPECT_THAT(reversed.findings.at(0), HasSubstr("opposite is true, by 3.0×"));

  for (const auto& [a, b] : {std::pair{103.0, 100.0}, {100.0, 103.0}}) {
    EXPECT_EQ(concluded("x", a, b).verdict, Finding::no_effect);
    EXPECT_EQ(concluded("x", a, b, 0.4).verdict, Finding::unclear);
  }
  EXPECT_EQ(concluded("x", 130, 100, 0.35).verdict, Finding::unclear)
      << "what is within the noise never matters";
  EXPECT_EQ(concluded("x", 100, 110).verdict, Finding::unclear);
}

TEST(Verdicts, AVariantThatFailedDecidesNothing) {
  Experiment experiment;
  const Choice box = Choice::parse("frag.box");
  experiment.trials = {
      {"with", Trial::Role::suspect, {}, timed("frag.box", 9)},
      {"without", Trial::Role::remedy, {}, {box, box, Result::Status::failed, "wrong pixels"}}};
  experiment.conclude();
  EXPECT_EQ(experiment.verdict, Finding::unsupported);
  EXPECT_THAT(experiment.findings.at(0), HasSubstr("wrong pixels"));
  EXPECT_TRUE(study_of(1, 2, {experiment}).has_failure());
}

TEST(Answer, NamesTheWinnerAndRanksTheCauses) {
  const auto answer = answer_of(
      study_of(100, 400,
               {concluded("heat", 150, 100), concluded("rain", 400, 100), concluded("wind", 100, 100),
                concluded("snow", 100, 300), concluded("fog", 120, 100, 0.5)}));
  EXPECT_EQ(answer.at(0),
            "On Card, frag.chain (2 passes) is 4.0× as fast as frag.box (1 pass): 100 µs against 400 µs.");
  EXPECT_THAT(answer.at(1),
              AllOf(HasSubstr("most time to rain (4.0×), then to heat (1.50×)"),
                    HasSubstr("No effect on this device in this run: wind. It even gains from snow."),
                    HasSubstr("Too noisy to tell: fog.")));
  EXPECT_THAT(answer.at(2), HasSubstr("Use compute.fused"))
      << "cl.fused has the faster kernel, but the slower frame";
}

TEST(Answer, OnACpuSaysWhatCanHideTheThreadsAndWhereTheGpusAnswerIs) {
  const auto causes = [](Processor processor, double with_few_threads) {
    Study study = study_of(100, 400, {concluded("too few threads", with_few_threads, 100)});
    study.experiments[0].name = "parallelism";
    study.devices.at(Api::gl).processor = processor;
    return answer_of(study).at(1);
  };
  EXPECT_THAT(causes(Processor::cpu, 100), AllOf(HasSubstr("other programs"), HasSubstr("docs/why.md")));
  EXPECT_THAT(causes(Processor::cpu, 200), AllOf(Not(HasSubstr("other programs")), HasSubstr("docs/why.md")));
  EXPECT_THAT(causes(Processor::gpu, 100), Not(HasSubstr("CPU")));
}

TEST(Answer, TurnsRoundWithTheTimings) {
  const auto answer = answer_of(study_of(400, 8, {concluded("rain", 100, 100)}));
  EXPECT_THAT(answer.at(0), AllOf(HasSubstr("frag.box (1 pass) is 50× as fast as frag.chain"),
                                  HasSubstr("later passes add 100 µs")));
  EXPECT_THAT(answer.at(1), HasSubstr("No experiment found"));
  EXPECT_THAT(answer.at(2), HasSubstr("Use frag.box"));
  EXPECT_THAT(answer_of(study_of(100, 101, {})).at(0), HasSubstr("tie"));
  EXPECT_THAT(answer_of(study_of(1, 400, {})).at(2), Not(HasSubstr("Use frag.chain"))) << "it is not exact";
}

TEST(Reports, KeepTheUsersTextAsText) {
  Study study = study_of(100, 400, {});
  EXPECT_THAT(to_html(study, "mipfold why '<script>'"),
              AllOf(Not(HasSubstr("<b>")), Not(HasSubstr("<script>")), HasSubstr("&#60;b&#62;&#38;.png")));
  study.question.image = "=a,\"b\"";
  EXPECT_THAT(csv_text({&study.question, 1}, {}), HasSubstr(R"(1,"'=a,""b""",64,64,)"));
}

TEST(Charts, MarkOnlyWhatNothingBeatsInBothTimeAndError) {
  const mipfold::Run run{
      "",
      make_task({64, 64}, srgba8, {By{4}}),
      MeasureOptions::Cache::cold,
      {timed("gl.blit", 10, 0.02, 9), timed("gl.mipmap", 20, 0.02, 9), timed("compute.fused", 30, 0.02, 0.9),
       timed("cl.fused", 30.1, 0.02, 0.9), timed("cpu.loop", 90, 0.02, 0.8)}};
  std::vector<std::string> marked;
  for (const Chart::Point& point : trade_off_chart(run).points)
    if (point.is_marked) marked.push_back(point.label);
  EXPECT_THAT(marked, ElementsAre("gl.blit", "compute.fused", "cl.fused"));
}

TEST(Charts, BarsStartFromZeroAndStayInsideWhateverTheValues) {
  Chart chart{.title = "", .points = {{"a", 0, 10}, {"b", 0, 20}, {"c", 0, 0}}};
  const auto places = lay_out(chart, 600, 300, 14).points;
  EXPECT_NEAR(places.at(1).x - places.at(2).x, 2 * (places.at(0).x - places.at(2).x), 1e-9);
  chart.points.push_back({"d", std::numeric_limits<double>::infinity(), 1e9, 3});
  for (const Chart::Kind kind : {Chart::Kind::bars, Chart::Kind::scatter}) {
    chart.kind = kind;
    const Drawing drawing = lay_out(chart, 600, 300, 14);
    for (const Drawing::Shape& shape : drawing.shapes)
      EXPECT_TRUE(shape.from.x >= 0 && shape.from.x <= 600 && shape.from.y >= 0 &&
                  shape.from.y <= drawing.height)
          << shape.text;
  }
}

TEST(Charts, BarsFitALowFrameAndKeepTheirGuidesIfTheyCan) {
  const Chart chart{.title = "",
                    .points = std::vector<Chart::Point>(16, {"a", 0, 10}),
                    .guides = std::vector<Chart::Guide>(4, {"read time", 1})};
  for (const auto& [height, guides] : {std::pair(600.0, 4), {420.0, 4}, {350.0, 0}}) {
    const Drawing drawing = lay_out_within(chart, 900, height, 14);
    EXPECT_LT(drawing.height, height + 1);
    EXPECT_EQ(std::ranges::count(drawing.shapes, "read time 1", &Drawing::Shape::text), guides);
  }
}

TEST(Diff, TellsEveryKindOfChange) {
  using enum Change::Kind;
  const auto entry = [](double median, const char* status = "ok", bool is_exact = true, double error = 1) {
    return StoredResults{{},
                         {{.work = "work",
                           .name = "name",
                           .status = status,
                           .is_exact = is_exact,
                           .error = error,
                           .device_us = Timing{median, median, 0.05, 51},
                           .frame_us = Timing{1, 1, 0.05, 51}}}};
  };
  const auto kind = [&](const StoredResults& after, DiffOptions options = {}) {
    return changes_between(entry(100), after, options).at(0).kind;
  };
  EXPECT_EQ(kind(entry(101)), same);
  EXPECT_EQ(kind(entry(120)), slower);
  EXPECT_EQ(kind(entry(80)), faster);
  EXPECT_EQ(kind(entry(120), {.tolerance = 0.25}), same);
  EXPECT_EQ(kind(entry(120), {.time = DiffOptions::Time::frame}), same);
  EXPECT_EQ(kind(entry(80, "failed")), broken);
  EXPECT_EQ(kind(entry(80, "ok", false)), broken);
  EXPECT_EQ(changes_between(entry(9, "ok", false), entry(9, "ok", false, 2), {}).at(0).kind, broken);
  StoredResults noisy = entry(110);
  noisy.entries[0].device_us.value().noise = 1;
  EXPECT_EQ(kind(noisy), too_noisy);
  noisy.entries[0].device_us.value().median = 4000;
  EXPECT_EQ(kind(noisy), slower);
  EXPECT_EQ(kind({}), removed);
  EXPECT_EQ(changes_between({}, entry(1), {}).at(0).kind, added);
}

}  // namespace
}  // namespace mipfold::testing
