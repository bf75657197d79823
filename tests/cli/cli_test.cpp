// The program, run as a user runs it.
#include "support/cli.hpp"

namespace mipfold::testing {
namespace {

TEST_F(Cli, ReduceFollowsTheRulesAndKeepsTheDepth) {
  save("in.png", "sr8", {2, 2}, {0, 0, 0, 255});
  save("deep.png", "sr16", {2, 1}, {1000, 1002});
  expect_done(
      "mipfold reduce in.png --by 2 -o light.png && mipfold reduce in.png --to 1x1 --color linear -s cl.box "
      "-o data.png");
  expect_done("mipfold reduce deep.png --fit 1 --color linear -s frag.box -o deep-out.png");
  expect_done("mipfold reduce in.png --by 2 --format r32f -o float.png");
  EXPECT_THAT(samples_in("light.png"), ElementsAre(137));
  EXPECT_THAT(samples_in("data.png"), ElementsAre(64));
  EXPECT_THAT(samples_in("deep-out.png"), ElementsAre(1001));
  EXPECT_THAT(samples_in("float.png"), ElementsAre(DoubleNear(0.5371 * 65535, 5)));
}

TEST_F(Cli, NormalsStayVectorsThroughAFloatFormat) {
  save("in.png", "srgb8", {2, 1}, {0, 128, 128, 128, 128, 255});
  expect_done("mipfold reduce in.png --by 2 --op normal --format rgb32f -o out.png");
  const auto near_code = [](double code) { return DoubleNear(code * 257, 257); };
  EXPECT_THAT(samples_in("out.png"), ElementsAre(near_code(37.7), near_code(128.2), near_code(218)));
}

TEST_F(Cli, ReduceNamesWhatItUsed) {
  EXPECT_THAT(run("mipfold reduce pattern:noise:8x8 --by 2 -s cl.box --transport host-copy -o a.png").err,
              HasSubstr("over host-copy"));
}

TEST_F(Cli, MipsAreWrittenALevelAFile) {
  expect_done(
      "mipfold reduce pattern:card:5x3 --mips -o 'level {level}.png' && mipfold reduce pattern:card:1x1 "
      "--mips -o 'one{level}.png'");
  EXPECT_EQ(image_in("level 0.png").size(), (Size{5, 3}));
  EXPECT_EQ(image_in("level 1.png").size(), (Size{2, 1}));
  EXPECT_EQ(image_in("level 2.png").size(), (Size{1, 1}));
  EXPECT_EQ(image_in("one0.png").size(), (Size{1, 1}));
}

TEST_F(Cli, OneBadFileDoesNotStopAFolder) {
  run("mkdir in out && echo text >in/a.png");
  save("in/{level}.png", "sr8", {2, 1}, {8, 8});
  const Outcome outcome = run("mipfold reduce in --by 2 -o out");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot decode in/a.png"));
  EXPECT_THAT(samples_in("out/{level}.png"), ElementsAre(8));
}

TEST_F(Cli, MistakesGetOneLineAndAStatus) {
  save("in.png", "sr8", {2, 2}, {1, 2, 3, 4});
  expect_refused("reduce absent.png --by 2 -o out.png", 1, "absent.png: No such file");
  expect_refused("view absent.png", 1, "absent.png: No such file");
  expect_refused("bench absent.png", 1, "absent.png: No such file");
  expect_refused("reduce in.png --by 2 -s frag.bx -o out.png", 2, "unknown strategy 'frag.bx'");
  expect_refused("reduce in.png --to 3x2 -o out.png", 2, "in.png: cannot reduce 2x2 to 3x2");
  expect_refused("reduce in.png --by 0 -o out.png", 2, "by 0");
  expect_refused("reduce in.png --by 2 --mips -o out.png", 2, "only one of");
  expect_refused("reduce in.png -o out.png", 2, "needs a target");
  expect_refused("reduce in.png --mips -o out.png", 2, "{level}");
  expect_refused("reduce in.png --by 2 -o out.avif", 2, ".png");
  expect_refused("reduce in.png --by 2 -o ./in.png", 2, "never overwrites");
  expect_refused("reduce in.png pattern:noise:4x4 --by 2 -o out.png", 2, "both be written");
  expect_refused("reduce in.png --by 2 --op max -s gl.mipmap -o out.png", 1, "gl.mipmap is unsupported");
  expect_refused("reduce in.png --by 2 -s cl.box --cl-device nonesuch -o out.png", 1,
                 "no OpenCL device matches 'nonesuch'");
  expect_refused("bench pattern:noise:60000x60000", 2, "500 megapixels");
  expect_refused("absent.png", 2, "`mipfold view absent.png`");
  expect_refused("redcue in.png", 2, "'redcue' is not a command");
  expect_refused("bench --by 1.5", 2, "whole number");
  expect_refused("bench --budget -1", 2, "more than 0");
  expect_refused("bench --json no/such.json", 1, "there is no folder no");
  expect_refused("bench --colour srgb", 2, "--colour");
  EXPECT_FALSE(std::filesystem::exists(*this / "out.png"));
  EXPECT_THAT(samples_in("in.png"), ElementsAre(1, 2, 3, 4));
}

TEST_F(Cli, NonFiniteValuesGetAWarning) {
  // A Radiance texel too bright for half floats.
  write("sun.hdr",
        std::string("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\xa0\x80\x80\x80\x80"));
  EXPECT_THAT(run("mipfold reduce sun.hdr --format rgba16f --by 2 -o a.png").err,
              HasSubstr("sun.hdr holds NaN or infinity"));
  EXPECT_THAT(run("mipfold reduce sun.hdr --format rgba16f --non-finite zero --by 2 -o a.png").err,
              Not(HasSubstr("NaN")));
}

TEST_F(Cli, AFloatResultThatGoesNegativeGetsAWarning) {
  save("step.ktx2", "r32f", {8, 1}, {0, 0, 0, 0, 9, 9, 9, 9});
  const std::string command = "mipfold reduce step.ktx2 --by 2 --filter lanczos3 -o a.ktx2";
  EXPECT_THAT(run(command).err, HasSubstr("--negative zero"));
  EXPECT_LT(samples_in("a.ktx2").at(0), 0);
  EXPECT_THAT(run(command + " --negative zero").err, Not(HasSubstr("warning")));
  EXPECT_EQ(samples_in("a.ktx2").at(0), 0);
  save("step.ktx2", "r32f", {8, 1}, {0, 0, -1, 0, 9, 9, 9, 9});
  EXPECT_THAT(run(command).err, Not(HasSubstr("warning")));
}

TEST_F(Cli, ListShowsEveryStrategy) {
  const std::string listing = run("mipfold list").out;
  for (const Strategy& strategy : strategies()) EXPECT_THAT(listing, HasSubstr(std::string(strategy.name)));
}

TEST_F(Cli, TuneStoresWinnersThatAutoUsesAndADamagedFileIsIgnored) {
  const std::string bench = "mipfold bench pattern:noise:8x8 --by 2 -s auto";
  run(R"(mkdir mipfold && echo '{"version": 1, "winn' >mipfold/tuning.json)");
  const Outcome damaged = run(bench);
  EXPECT_EQ(damaged.status, 0);
  EXPECT_THAT(damaged.err, HasSubstr("warning: ignoring the tuning file"));

  expect_done("mipfold tune");
  EXPECT_TRUE(std::filesystem::exists(*this / "mipfold/tuning.json.old"));
  const auto tuning = json_in("mipfold/tuning.json");
  EXPECT_EQ(tuning["version"], 1);
  ASSERT_EQ(tuning["winners"].size(), 4);
  const auto& best = tuning["winners"][0];
  const Outcome used = run(bench);
  EXPECT_THAT(used.out, HasSubstr("auto (" + best["strategy"].get<std::string>() + ")"));
  EXPECT_THAT(used.err, Not(HasSubstr("warning")));
}

}  // namespace
}  // namespace mipfold::testing
