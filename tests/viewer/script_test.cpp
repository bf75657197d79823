// Scripts, their moves and their captions, without any drawing.
#include "support/cli.hpp"
#include "viewer/caption.hpp"
#include "viewer/script_file.hpp"
#include "viewer/script_recorder.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

class ScriptFile : public Cli {
 protected:
  Script read(const std::string& scenes) {
    write("s.toml", "version = 1\n[[scene]]\n" + scenes);
    return load_script((*this / "s.toml").string(), Scene{}.view);
  }
  std::string refusal(const std::string& scenes) {
    return error_of(ErrorCode::bad_file, [&] { read(scenes); });
  }
};

TEST_F(ScriptFile, AMistakeHasItsLineItsKeyAndTheNearestName) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {"durration = 2", "s.toml:3: unknown key 'durration'; the nearest is 'duration'"},
           {"mode = 'wip'", "s.toml:3: mode: it cannot be 'wip'; the nearest is 'wipe'"},
           {"strategies = ['auto', 'cl.fussed']",
            "s.toml:3: strategies: unknown strategy 'cl.fussed'; the nearest is 'cl.fused'"},
           {"image = 'pattern:zonplate'",
            "s.toml:3: image: unknown pattern 'zonplate'; the nearest is 'zoneplate'"},
           {"image = 'gone.png'", "s.toml:3: image: cannot read"},
           {"caption = '{a.device}'",
            "s.toml:3: caption: there is no {a.device} in a scene of 2 strategies; the nearest is "
            "{a.device_us}"},
           {"title = '{c.name}'", "s.toml:3: title: there is no {c.name}"},
           {"caption = 'a { b'", "s.toml:3: caption: a { is never closed"},
           {"duration = 0", "s.toml:3: duration: it must be from"},
           {"[[scene.move]]\ncenter = [0, 0]", "s.toml:4: unknown key 'center'; the nearest is 'centre'"},
           {"[[scene.move]]\nat = 4\nduration = 2", "s.toml:5: duration: it must be from 0 to 1,"},
           {"[[scene.move]]\nzoom = 2\n[[scene.move]]\nzoom = 1",
            "s.toml:5: this move starts as its scene ends"},
           {"labels = ['a', 'b', 'c']", "s.toml:3: labels: it has 3 labels for 2 strategies"},
           {"labels = ['{a.nam}']", "s.toml:3: labels: there is no {a.nam}"},
           {"[[scene.move]]\nlevel = 3", "s.toml:4: level: it needs"},
           {"[[scene.move]]\ncoverage = 2", "s.toml:4: coverage: it cannot be '2'"},
           {"[[scene.move]]\na.radics = 4", "s.toml:4: unknown key 'radics'; the nearest is 'radix'"},
           {"[[scene.move]]\na.radix = 7", "s.toml:4: radix: frag.chain's knob 'radix' cannot be '7'"},
           {"[[scene.move]]\nc.radix = 4", "s.toml:4: unknown key 'c'"},
           {"target = 'mips'\n[[scene.move]]\nfactor = 4", "s.toml:5: factor: it needs"}})
    EXPECT_THAT(refusal(text), HasSubstr(message));
}

TEST_F(ScriptFile, MovesEaseAndASceneStartsWhereTheLastEnded) {
  const Script script = read(
      "duration = 4\ntarget = 'by 2'\nmode = 'wipe'\ncaption = 'first'\n[[scene.move]]\nat = 1\nduration = "
      "2\nzoom = 16\ncentre = [0.25, 0.5]\nfactor = 50\n[[scene.move]]\nwipe = 1\nease = "
      "'linear'\n[[scene]]\nmode = 'flip'");
  const Scene& first = script.scenes.at(0);
  EXPECT_EQ(first.at(1).zoom, 1);
  EXPECT_LT(first.at(1.5).zoom, 2) << "it starts slowly";
  EXPECT_DOUBLE_EQ(first.at(2).zoom, 4);
  EXPECT_EQ(first.at(2).setup.target, Target(By{10}));
  EXPECT_DOUBLE_EQ(first.at(3.25).wipe, 0.625);
  const View& next = script.scenes.at(1).view;
  EXPECT_EQ(std::tuple(next.zoom, next.centre.x, next.wipe, next.setup.target),
            std::tuple(16, 0.25, 1, Target(By{50})));
  EXPECT_FALSE(script.scenes[1].caption);
}

TEST_F(ScriptFile, LevelsRulesAndKnobsMoveInSteps) {
  const Script script = read(
      "duration = 4\ntarget = 'mips'\ncoverage = 0.1\nstrategies = ['frag.chain', 'example:karis.frag']\n"
      "[[scene.move]]\nease = 'linear'\nlevel = 5\ncoverage = 0.9\na.radix = 8\na.filter = 'gaussian'\n"
      "b.strength = 5");
  const Scene& scene = script.scenes.at(0);
  const auto state_at = [&](double seconds) {
    const View view = scene.at(seconds);
    return std::tuple(view.level, view.setup.rules.coverage, view.slots[0].settings(),
                      view.slots[1].settings());
  };
  EXPECT_EQ(scene.at(0), scene.view) << "a move must not rename a side before it changes it";
  EXPECT_EQ(state_at(2), std::tuple(3, 0.5, ":radix=4,filter=triangle", ":strength=3"));
  EXPECT_EQ(state_at(2.1), state_at(2));
  EXPECT_EQ(state_at(4), std::tuple(5, 0.9, ":radix=8,filter=gaussian", ":strength=5"));
}

TEST_F(ScriptFile, LabelsLastUntilTheStrategiesChange) {
  const Script script = read(
      "labels = ['Chain', 'Box']\nfill = true\n[[scene]]\nmode = 'wipe'\n"
      "[[scene]]\nstrategies = ['frag.box', 'auto']");
  EXPECT_THAT(script.scenes.at(1).labels, ::testing::ElementsAre("Chain", "Box"));
  EXPECT_THAT(script.scenes.at(2).labels, ::testing::IsEmpty());
  EXPECT_EQ(script.scenes.at(2).fills, true);
}

TEST_F(ScriptFile, WhatAUserDidPlaysBackFromItsFile) {
  View view;
  ScriptRecorder recorder;
  std::vector<View> seen;
  for (int frame = 0; frame <= 300; ++frame) {
    if (frame > 50 && frame <= 150) update(view, Zoom{1.02, {0.3, 0.3}});
    if (frame == 200) update(view, SwapSides{});
    if (frame == 250) update(view, Set<&View::mode>{Mode::wipe});
    recorder.add(frame / 50.0, view);
    seen.push_back(view);
  }
  save_script(*this / "take.toml", recorder.script());
  const Script script = load_script((*this / "take.toml").string(), Scene{}.view);
  ASSERT_EQ(script.scenes.size(), 3);
  EXPECT_EQ(script.scenes[0].duration, 4);
  for (const int frame : {20, 100, 150, 199}) {
    const View played = script.scenes[0].at(frame / 50.0);
    EXPECT_NEAR(played.zoom / seen[frame].zoom, 1, 0.03) << frame;
    EXPECT_NEAR(played.centre.x, seen[frame].centre.x, 0.005) << frame;
  }
  EXPECT_EQ(script.scenes[2].view.slots, view.slots);
  EXPECT_EQ(script.scenes[2].view.mode, Mode::wipe);
  EXPECT_EQ(script.scenes[2].view.panel, view.panel);

  recorder.add(7, View{.mode = Mode::overview, .panel = Panel::ranking});
  EXPECT_EQ(recorder.script().scenes.back().view.panel, Panel::hidden) << "the window shows none there";
}

TEST(ScriptCaption, QuotesFiguresOrSaysWhyThereAreNone) {
  const Choice chain = Choice::parse("frag.chain");
  const Choice fused = Choice::parse("cl.fused");
  const std::vector<Result> slots{
      {.asked = chain, .used = chain, .status = Result::Status::ok, .device_us = Timing{1234}},
      {.asked = fused, .used = fused, .reason = "no OpenCL"}};
  const mipfold::Run run{};
  const CaptionValues values{slots, run, {4, 2}, "%s {card}", {}};
  EXPECT_EQ(fill_caption("{{{a.name}}}: {a.device_us}, or {a.device_us} µs, to {target} on {device}", values),
            "{frag.chain}: 1.23 ms, or 1234 µs, to 4×2 on %s {card}");
  EXPECT_EQ(fill_caption("B takes only {b.device_us}", values), "cl.fused has no times here: no OpenCL");
}

TEST(ScriptDemo, EachIsValidAndAboutHalfAMinuteLong) {
  for (const std::string_view name : demos) {
    double seconds = 0;
    for (const Scene& scene : load_script(std::string(name), {}).scenes) seconds += scene.duration;
    EXPECT_NEAR(seconds, 30, 5) << name;
  }
}

}  // namespace
}  // namespace mipfold::testing
