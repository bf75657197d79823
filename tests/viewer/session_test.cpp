// The work that a session does for a view, without a window.
#include "viewer/session/session.hpp"

#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "viewer/caption.hpp"
#include "viewer/plain_words.hpp"
#include "viewer/presets.hpp"
#include "viewer/session/actions.hpp"
#include "viewer/timeline_words.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

class ViewerSession : public Cli {
 protected:
  // Busy, so that nothing is compiled for the ranking.
  void advance() {
    for (int frame = 0; frame < 14; ++frame) {
      session.reload_files();
      session.advance(User::busy);
    }
  }
  void act(const Action& action) {
    perform(action, session, {});
    advance();
  }
  std::vector<double> shown(int slot) {
    return samples_of(*session.snapshot().slot(view, slot).details.pixels);
  }
  std::string path(const std::string& name) { return (*this / name).string(); }
  void write_grey_shader(const std::string& grey) {
    write("a.frag",
          "// @knob unused 1 0 9\nvoid main() {\n  write_stored(target_texel(), vec4(" + grey + "));\n}");
  }

  View view{.images = {"pattern:noise:32x32"}, .setup = {By{4}}};
  std::function<void()> on_tick = [] {};
  Session session{devices(), ViewHandle(view), 1, [this] { on_tick(); }};
};

TEST_F(ViewerSession, MeasuresBothSidesAndSurvivesABadImageOrRule) {
  advance();
  for (const int slot : {0, 1}) EXPECT_TRUE(session.snapshot().slot(view, slot).result.value().device_us);
  EXPECT_EQ(session.snapshot().run.results.size(), 2) << "nothing else is compiled while the user is busy";
  const auto before = shown(0);

  act(OpenFiles{{"absent.png"}});
  EXPECT_THAT(session.status().message.text, HasSubstr("absent.png"));
  EXPECT_THAT(view.images, ElementsAre("pattern:noise:32x32"));
  update(view, Set<&View::setup>{{To{{99, 1}}}});
  advance();
  EXPECT_THAT(session.status().message.text, HasSubstr("never enlarges"));
  EXPECT_TRUE(view.setup.target == Target(By{4}));
  EXPECT_EQ(shown(0), before);
}

TEST_F(ViewerSession, MeasuresOnlyWhatIsShownWhileRecording) {
  for (int frame = 0; frame < 30; ++frame) session.advance(User::recording);
  for (const int slot : {0, 1}) EXPECT_TRUE(session.snapshot().slot(view, slot).result.value().device_us);
  EXPECT_EQ(session.snapshot().run.results.size(), 2);
}

TEST_F(ViewerSession, OpensOnTheFirstGoodImageAndReloadsItWhenItChanges) {
  save("a.png", "sr8", {2, 1}, {10, 10});
  view.images = {"absent.png", path("a.png")};
  advance();
  EXPECT_THAT(session.status().message.text, HasSubstr("absent.png"));
  EXPECT_THAT(shown(1), ElementsAre(10));
  write("a.png", "half a file");
  advance();
  EXPECT_THAT(session.status().message.text, HasSubstr("cannot decode"));
  EXPECT_THAT(shown(1), ElementsAre(10));
  save("a.png", "sr8", {2, 1}, {77, 77});
  advance();
  EXPECT_THAT(shown(1), ElementsAre(77));
  EXPECT_EQ(session.status().message.text, "");
}

TEST_F(ViewerSession, WarnsOfValuesThatAreNotFinite) {
  // A Radiance texel too bright for half floats.
  write("sun.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\xa0\x80\x80\x80\x80");
  view.images = {path("sun.hdr")};
  advance();
  EXPECT_EQ(session.status().message.text, "");
  view.setup.format = parse_format("rgba16f");
  advance();
  EXPECT_THAT(session.status().message.text, HasSubstr("sun.hdr holds NaN or infinity"));
}

TEST_F(ViewerSession, ABrokenShaderLeavesTheLastGoodOneRunningWithItsKnobs) {
  glDisable(GL_DEBUG_OUTPUT);
  write_grey_shader("0.2");
  view.slots[0] = open_choice(path("a.frag:unused=5"));
  advance();
  EXPECT_EQ(shown(0).at(0), 51);
  write_grey_shader("nonsense");
  advance();
  EXPECT_THAT(session.snapshot().shader_errors.at(path("a.frag")), HasSubstr("a.frag:3"));
  EXPECT_EQ(shown(0).at(0), 51);
  write_grey_shader("0.40");
  advance();
  EXPECT_TRUE(session.snapshot().shader_errors.empty());
  EXPECT_EQ(shown(0).at(0), 102);
  EXPECT_EQ(view.slots[0].settings(), ":unused=5");
  EXPECT_EQ(session.snapshot().run.results.size(), 2) << "the old versions are forgotten";
  glEnable(GL_DEBUG_OUTPUT);
}

TEST_F(ViewerSession, ANewShaderStartsFromAnExampleAndOutlivesBadDeclarations) {
  advance();
  act(SaveFile{SaveFile::Kind::copy_to_edit, 0, path("a.frag"), "example:separable.frag"});
  EXPECT_EQ(view.slots[0].name(), path("a.frag"));
  const std::string good = text_in("a.frag");
  const auto before = shown(0);
  for (const char* last_pass : {"// @pass more size=half", "// @pass more size=source"}) {
    write("a.frag", good + last_pass + "\nvoid main() { filter_along(0); }");
    advance();
    EXPECT_THAT(session.snapshot().shader_errors.at(path("a.frag")),
                HasSubstr(fmt::format("a.frag:{}: ", std::ranges::count(good, '\n') + 1)));
    EXPECT_EQ(shown(0), before);
  }
  write("a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }");
  advance();
  EXPECT_THAT(shown(0), Each(255));
  EXPECT_TRUE(view.slots[0].own_rules().empty()) << "the filter went with its declaration";
}

TEST_F(ViewerSession, FindsTheTexelsThatAreNotConservative) {
  save("a.png", "r8", {5, 1}, {0, 0, 9, 0, 0});
  view = {.images = {path("a.png")},
          .slots = {open_choice("example:hiz.comp:whole_footprint=0"), Choice::parse("cpu.loop:op=max")},
          .setup = {To{{2, 1}}}};
  advance();
  EXPECT_THAT(session.snapshot().slot(view, 0).details.unsafe, ::testing::Pointee(ElementsAre(Offset{0, 0})));
  EXPECT_EQ(session.snapshot().slot(view, 1).details.unsafe, nullptr);
}

TEST_F(ViewerSession, MovingTheSourceMovesEveryResultAndTheReference) {
  save("a.png", "r8", {4, 1}, {200, 200, 0, 0});
  view = {.images = {path("a.png")},
          .slots = {Choice::parse("gl.mipmap"), Choice::parse("cl.box"), Choice::parse("cpu.loop")},
          .setup = {By{2}, {.color = Color::linear}},
          .is_moving = true};
  advance();
  view.shift = 6;
  advance();
  for (const int slot : {0, 1, 2}) EXPECT_THAT(shown(slot), ElementsAre(0, 200)) << slot;
  EXPECT_NEAR(session.snapshot().answer(0).value(1)[0] * 255, 200, 1e-9);
}

TEST_F(ViewerSession, ChangesTheTransportAndGoesBackIfItCannot) {
  view.slots[1] = Choice::parse("cl.box");
  advance();
  const auto before = shown(1);
  view.setup.cl_device = "nonesuch";
  advance();
  EXPECT_THAT(session.status().message.text, HasSubstr("no OpenCL device matches"));
  EXPECT_EQ(view.setup.cl_device, "");
  view.setup.transport = TransportKind::host_copy;
  advance();
  EXPECT_EQ(session.snapshot().slot(view, 1).result.value().transport, TransportKind::host_copy);
  EXPECT_EQ(shown(1), before);
  view.setup.transport.reset();
  advance();
}

TEST_F(ViewerSession, TheTimelineHasGlAloneAndEachTransportOrWhyNot) {
  view.slots[1] = Choice::parse("cl.box");
  view.setup.late = 2;
  advance();
  EXPECT_TRUE(session.snapshot().timelines.empty());
  view.mode = Mode::timeline;
  advance();
  const std::vector<TracedFrames> all = session.snapshot().timelines;
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(title_of(all.front()), "frag.chain in OpenGL alone");
  EXPECT_EQ(title_of(all.back()), "cl.box over host-copy with a mapped buffer");
  EXPECT_EQ(all.back().rate.late, 2);
  for (const TracedFrames& traced : all) EXPECT_NE(traced.timeline.spans.empty(), traced.problem.empty());
  EXPECT_THAT(timelines_verdict(all), HasSubstr(format_time(all.front().rate.interval_us.median)));
  EXPECT_EQ(session.snapshot().run.results.size(), 2);

  advance();
  EXPECT_EQ(session.snapshot().timelines.back().timeline.total_us, all.back().timeline.total_us);
  act(TraceAgain{});
  EXPECT_NE(session.snapshot().timelines.back().timeline.total_us, all.back().timeline.total_us);
}

TEST_F(ViewerSession, SavesResultsAndCopiesButNeverOverAnInput) {
  save("a.png", "sr8", {2, 1}, {10, 10});
  view.images = {path("a.png")};
  view.slots[1] = Choice::parse("compute.box:sum=four");
  advance();
  act(SaveFile{SaveFile::Kind::result, 1, path("a.png")});
  EXPECT_THAT(session.status().message.text, HasSubstr("never overwrites"));
  act(SaveFile{SaveFile::Kind::result, 1, path("b.png")});
  EXPECT_THAT(samples_in("b.png"), ElementsAre(10));
  act(SaveFile{SaveFile::Kind::copy_to_edit, 1, path("mine.frag")});
  EXPECT_THAT(session.status().message.text, HasSubstr("must be a .comp file"));
  act(SaveFile{SaveFile::Kind::copy_to_edit, 1, path("mine.comp")});
  EXPECT_EQ(view.slots[1].name(), path("mine.comp"));
  EXPECT_THAT(shown(1), ElementsAre(10));
}

TEST_F(ViewerSession, ComparesTwoFiltersAndWritesTheChosenChain) {
  view.slots = {Choice::parse("cpu.simd"), Choice::parse("cpu.simd:filter=kaiser")};
  view.panel = Panel::quality;
  const auto result = [&](int slot) { return session.snapshot().slot(view, slot).result; };
  const auto is_complete = [&] {
    const auto& filters = session.snapshot().filters;
    return filters.size() == 7 && filters.back().scores;
  };
  for (int step = 0; step < 5000 && !is_complete(); ++step) session.advance(User::idle);
  ASSERT_TRUE(is_complete());
  EXPECT_TRUE(result(1).value().is_exact());
  EXPECT_THAT(verdict_on(result(0).value(), result(1).value()),
              AllOf(HasSubstr("Compared with A, B"), HasSubstr("× less")));
  EXPECT_NEAR(session.snapshot().filters.back().scores.value().aliasing,
              result(1).value().scores.value().aliasing, 1e-4);

  act(SaveFile{SaveFile::Kind::mip_chain, 1, path("b.ktx2")});
  expect_done("mipfold reduce pattern:noise:32x32 --mips --filter kaiser -s cpu.simd -o wanted.ktx2");
  EXPECT_TRUE(text_in("b.ktx2") == text_in("wanted.ktx2"));
  act(SaveFile{.kind = SaveFile::Kind::mip_chain,
               .slot = 1,
               .path = path("b.dds"),
               .compression = io::Compression::bc3});
  expect_done(
      "mipfold reduce pattern:noise:32x32 --mips --filter kaiser -s cpu.simd --compress bc3 -o wanted.dds");
  EXPECT_TRUE(text_in("b.dds") == text_in("wanted.dds"));
  act(SaveFile{SaveFile::Kind::mip_chain, 1, path("b.png")});
  EXPECT_THAT(session.status().message.text, HasSubstr("must be a .ktx2 or .dds file"));
  update(view, PickStrategy{1, Choice::parse("gl.mipmap:filter=kaiser")});
  act(SaveFile{SaveFile::Kind::mip_chain, 1, path("c.dds")});
  EXPECT_THAT(session.status().message.text, AllOf(HasSubstr("Nothing was saved"), HasSubstr("box filter")));
}

TEST_F(ViewerSession, AStrategyOffersToRunWithoutTheRuleThatItCannotFollow) {
  view.slots = {Choice::parse("gl.mipmap"), Choice::parse("cpu.simd")};
  view.setup.rules = {.color = Color::linear, .coverage = 0.5};
  advance();
  const RuleOffer offer = session.snapshot().slot(view, 0).details.offer.value();
  EXPECT_EQ(offer.dropped, "coverage=0.5");
  EXPECT_EQ(offer.choice.name(), "gl.mipmap:coverage=0");
  update(view, PickStrategy{0, offer.choice});
  advance();
  EXPECT_EQ(session.snapshot().slot(view, 0).result.value().status, Result::Status::ok);
}

TEST_F(ViewerSession, EachPresetShowsItsFaultBesideTheRightAnswer) {
  for (const Preset& preset : classic_faults()) {
    update(view, ShowPreset{&preset});
    advance();
    for (const int slot : {0, 1}) {
      // On a slow machine it may wait for a click.
      act(RunOnce{view.slots[slot]});
      EXPECT_EQ(session.snapshot().slot(view, slot).result.value().distance.value().is_exact(), slot == 1)
          << preset.name;
    }
  }
}

TEST_F(ViewerSession, TheOverviewNamesEachSideAndCountsItsWork) {
  view = {.images = {"pattern:noise:512x512"}, .setup = {By{8}}, .mode = Mode::overview};
  advance();
  const SlotState a = session.snapshot().slot(view, 0);
  const SlotState b = session.snapshot().slot(view, 1);
  ASSERT_TRUE(a.details.traces && b.details.traces);
  EXPECT_EQ(name_in_words(a.choice, *a.details.plan), "2×2, three passes");
  EXPECT_EQ(name_in_words(b.choice, *b.details.plan), "8×8, one pass");
  EXPECT_EQ(work_in_words(*b.details.traces), "4096 threads read 64 texels each");
  EXPECT_THAT(work_compared(*a.details.traces, *b.details.traces),
              AllOf(HasSubstr("1.31× as many texels"), HasSubstr("21× as many threads")));
}

TEST_F(ViewerSession, TheExperimentsShowProgressAndCanBeCancelled) {
  advance();
  std::vector<std::string> stages;
  session.run_why(lab::Pace::quick, [&] {
    stages.push_back(session.status().progress.value().what);
    return stages.back().ends_with("cache");
  });
  EXPECT_EQ(stages.back(), "Experiment 2 of 11: cache");
  EXPECT_EQ(session.status().message.text, "");
  EXPECT_FALSE(session.snapshot().study || session.status().progress);
}

TEST_F(ViewerSession, AFrameDuringAStepSeesTheOldSnapshotAndItsCommandsAreKept) {
  advance();
  const Snapshot* before = &session.snapshot();
  const auto pixels = shown(1);
  int frames = 0;
  on_tick = [&] {
    ++frames;
    EXPECT_EQ(&session.snapshot(), before);
    update(view, ReplaceView{{.images = view.images, .setup = view.setup, .zoom = 2}});
    EXPECT_EQ(shown(1), pixels);
  };
  update(view, PickStrategy{2, Choice::parse("compute.box")});
  session.advance(User::busy);
  EXPECT_GT(frames, 0);
  EXPECT_EQ(session.snapshot().shown.size(), 3) << "the step finishes the slot that it started with";
  on_tick = [] {};
  advance();
  EXPECT_EQ(view.zoom, 2);
  EXPECT_EQ(session.snapshot().shown.size(), 2);
}

TEST(ViewerSampling, WhatWouldFreezeTheWindowWaitsForAClick) {
  const Snapshot snapshot{.budget_seconds = 1};
  const auto waits = [&](double seconds) {
    return snapshot.waits_for_click(
        {.asked = View{}.slots[0], .used = View{}.slots[0], .estimate_us = seconds * 1e6});
  };
  EXPECT_TRUE(waits(0.5));
  EXPECT_FALSE(waits(5)) << "past the budget, not even a click runs it";
  Comparison::Entry entry{{View{}.slots[0], View{}.slots[0]}};
  entry.device_us = {4e5, 1e3};
  EXPECT_FALSE(would_freeze(entry)) << "one hiccup does not count";
  entry.device_us = {4e5};
  EXPECT_TRUE(would_freeze(entry));
}

}  // namespace
}  // namespace mipfold::testing
