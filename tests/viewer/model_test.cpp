// The view, its commands and its files.
#include "platform/terminal.hpp"
#include "runtime/choices.hpp"
#include "support/cli.hpp"
#include "viewer/command_line.hpp"
#include "viewer/script_file.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

TEST(ViewerModel, ZoomKeepsItsAnchorStillAndPanStopsAtTheEdge) {
  View view;
  update(view, Zoom{4, {0.25, 0.75}});
  // The anchor was a quarter of the picture from its middle, and still is.
  EXPECT_DOUBLE_EQ((0.25 - view.centre.x) * view.zoom, -0.25);
  EXPECT_DOUBLE_EQ((0.75 - view.centre.y) * view.zoom, 0.25);
  update(view, Pan{{-5, 0}});
  EXPECT_DOUBLE_EQ(view.centre.x, 0.125);
  update(view, Set<&View::zoom>{1});
  EXPECT_EQ(view.centre, glm::dvec2(0.5));
}

TEST(ViewerModel, ThereAreAlwaysTwoToSixSlotsAndImagesGoRound) {
  View view;
  for (int slot = 0; slot < 9; ++slot) update(view, PickStrategy{slot, Choice(strategies()[slot])});
  EXPECT_EQ(view.slots.size(), 6);
  for (int slot = 0; slot < 9; ++slot) update(view, RemoveSlot{0});
  EXPECT_THAT(view.slots, ElementsAre(Choice(strategies()[4]), Choice(strategies()[5])));
  update(view, AddImages{{"b", "c", "b"}});
  EXPECT_EQ(view.image_name(), "b");
  update(view, StepImage{-2});
  EXPECT_EQ(view.image_name(), "c");
}

TEST(ViewerModel, TimeMovesOnlyWhatIsPlaying) {
  View view{.mode = Mode::order, .is_moving = true};
  update(view, AdvanceTime{1});
  EXPECT_GT(view.shift, 1);
  const double step = std::floor(view.step);
  update(view, StepAnimation{-1});
  update(view, AdvanceTime{1});
  EXPECT_EQ(view.step, step - 1);
  update(view, Set<&View::is_paused>{true});
  const View paused = view;
  update(view, AdvanceTime{1});
  EXPECT_TRUE(view == paused);
  update(view, Set<&View::is_moving>{false});
  EXPECT_EQ(view.shift, 0);
}

TEST(ViewerModel, ASideKeepsItsOwnRuleUntilItIsLinkedOrAllAreSetTogether) {
  View view;
  const RuleKnob* filter = find_rule_knob("filter");
  update(view, SetOwnRule{1, filter, Rules{.filter = Filter::kaiser}});
  update(view, SetSharedRule{find_rule_knob("edge"), {.edges = {Edge::wrap, Edge::clamp}}});
  EXPECT_THAT(command_for(view), HasSubstr("-s frag.chain -s frag.box:filter=kaiser --edge " +
                                           platform::shell_word("wrap,clamp")));
  View linked = view;
  update(linked, SetOwnRule{1, filter});
  EXPECT_EQ(linked.slots, View{}.slots);
  update(view, SetSharedRule{filter, {.filter = Filter::gaussian}});
  EXPECT_EQ(view.rules_of(1).filter, Filter::gaussian);
}

class ViewerFiles : public Cli {};

TEST_F(ViewerFiles, AViewComesBackWholeFromAnotherPlace) {
  std::filesystem::create_directories(*this / "old/views");
  write("old/Größe 写真.png", "");
  write("old/my 'k'.frag", shader_text("example:karis.frag"));
  const auto view_in = [&](const std::string& folder) {
    return View{.images = {"pattern:noise:8x8", (*this / folder / "Größe 写真.png").string()},
                .image = 1,
                .slots = {Choice::parse("cl.box:sum=tree"), Choice::parse("auto:filter=box,coverage=0.25"),
                          open_choice((*this / folder / "my 'k'.frag").string() + ":strength=0.3")},
                .setup = {To{{3, 2}},
                          {Color::linear,
                           Alpha::independent,
                           Op::max,
                           0.4,
                           NonFinite::zero,
                           Filter::kaiser,
                           {Edge::wrap, Edge::mirror},
                           Negative::zero},
                          parse_format("rg16f"),
                          TransportKind::host_copy,
                          "0",
                          MeasureOptions::Cache::hot,
                          {},
                          3},
                .level = 3,
                .mode = Mode::difference,
                .panel = Panel::why,
                .against = Against::b,
                .gain = 2.5,
                .wipe = 0.1,
                .channel = Channel::alpha,
                .backdrop = Backdrop::opaque,
                .exposure = -1,
                .centre = {0.3, 0.6},
                .zoom = 7,
                .probe = {0.9, 0.2},
                .is_paused = true,
                .is_moving = true,
                .is_playing = false,
                .shift = 4,
                .flips = 1,
                .step = 9};
  };
  save_view(*this / "old/views/v.toml", view_in("old"));
  std::filesystem::rename(*this / "old", *this / "new");
  View loaded = load_view(*this / "new/views/v.toml");
  const View wanted = view_in("new");
  EXPECT_EQ(loaded.slots.at(2).name(), wanted.slots[2].name());
  loaded.slots[2] = wanted.slots[2];  // Every load of a file makes a new strategy.
  EXPECT_TRUE(loaded == wanted) << text_in("new/views/v.toml");
}

TEST_F(ViewerFiles, AMistakeInAViewHasItsLineAndKey) {
  const auto refusal = [&](const std::string& text) {
    write("v.toml", text);
    return error_of(ErrorCode::bad_file, [&] { static_cast<void>(load_view(*this / "v.toml")); });
  };
  const std::string start = "\xef\xbb\xbfversion = 1\r\n[[scene]]\r\n";
  EXPECT_THAT(refusal(start + "zom = 2"), HasSubstr("v.toml:3: unknown key 'zom'; the nearest is 'zoom'"));
  EXPECT_THAT(refusal(start + "mode = 'swipe'"), HasSubstr("v.toml:3: mode: it cannot be 'swipe'"));
  EXPECT_THAT(refusal(start + "zoom = 0"), HasSubstr("zoom: it is out of range"));
  EXPECT_THAT(refusal(start + "gain = nan"), HasSubstr("gain: it must be a number"));
  EXPECT_THAT(refusal(start + "strategies = ['auto']"), HasSubstr("2 to 6 strategies"));
  EXPECT_THAT(refusal(start + "zoom = "), HasSubstr("v.toml:3: it is not valid TOML"));
  EXPECT_THAT(refusal("version = 2\n[[scene]]"), HasSubstr("this mipfold reads 1"));
}

TEST_F(ViewerFiles, TheCommandLineOpensTheSameView) {
  save("it's $x.png", "srgb8", {2, 2}, std::vector<double>(12, 9));
  const View view{
      .images = {"it's $x.png"},
      .slots = {Choice::parse("gl.blit"), Choice::parse("frag.box:sum=four")},
      .setup = {.target = Fit{1}, .rules = {.color = Color::linear}, .cache = MeasureOptions::Cache::hot},
      .mode = Mode::wipe};
  EXPECT_EQ(command_for(view),
            "mipfold view " + platform::shell_word("it's $x.png") +
                " --fit 1 -s gl.blit -s frag.box:sum=four --color linear --hot --mode wipe");
  EXPECT_THAT(run(command_for(view) + " --screenshot s.png --size 800x450").out,
              HasSubstr("it's $x.png: 2x2 to 1x1, srgb8, hot cache"));
  EXPECT_EQ(image_in("s.png").size(), (Size{800, 450}));
}

}  // namespace
}  // namespace mipfold::testing
