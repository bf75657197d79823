#include <fmt/core.h>

#include <chrono>
#include <thread>

#include "io/files.hpp"
#include "io/read_image.hpp"
#include "platform/posix.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/program.hpp"
#include "viewer/session.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

View first_view() { return {{Choice::parse("frag.chain"), Choice::parse("frag.box")}, By{4}}; }

TEST(ViewerModel, ZoomKeepsItsAnchorStillAndPanStopsAtTheEdge) {
  View view = first_view();
  apply(view, Zoom{4, {0.25, 0.75}});
  // The anchor was a quarter of the picture from its middle, and still is.
  EXPECT_DOUBLE_EQ((0.25 - view.centre.x) * view.zoom, -0.25);
  EXPECT_DOUBLE_EQ((0.75 - view.centre.y) * view.zoom, 0.25);
  apply(view, Pan{{-5, 0}});
  EXPECT_DOUBLE_EQ(view.centre.x, 0.125);
  apply(view, FitImage{});
  EXPECT_EQ(view.centre, glm::dvec2(0.5));
}

TEST(ViewerSession, MeasuresBothSidesAndSurvivesABadImage) {
  View view = first_view();
  Session session(devices(), {{"pattern:noise:32x32", "absent.png"}, io::open_image}, view);
  for (int frame = 0; frame < 4; ++frame) session.advance(view, Session::User::busy);
  for (const Choice& side : view.sides) EXPECT_TRUE(session.reading(side).result.has_value());
  EXPECT_FALSE(session.reading(view.sides[0]).history.empty());
  EXPECT_FALSE(session.reading(Choice::parse("cl.fused")).result)
      << "nothing else is compiled while the user is busy";

  apply(view, ShowImage{1});
  session.advance(view, Session::User::busy);
  EXPECT_THAT(session.message(), HasSubstr("absent.png"));
  EXPECT_EQ(view.image, 0);
  EXPECT_NE(session.reading(view.sides[0]).job, nullptr);
}

TEST(ViewerSession, OpensOnTheFirstGoodImage) {
  View view = first_view();
  const Session session(devices(), {{"absent.png", "pattern:noise:32x32"}, io::open_image}, view);
  EXPECT_EQ(view.image, 1);
  EXPECT_THAT(session.message(), HasSubstr("absent.png"));
}

TEST(ViewerProgram, WithNoDisplayItPrintsATableAndSavesAPictureUnderANewName) {
  const Sandbox sandbox;
  const auto outcome = sandbox.run(
      "echo mine >mipfold.png && DISPLAY= WAYLAND_DISPLAY= mipfold view pattern:gradient:64x64 --by 4");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  for (const char* words : {"frag.chain", "frag.box", "cl.fused", "exact"})
    EXPECT_THAT(outcome.out, HasSubstr(words));
  EXPECT_EQ(io::read_file(sandbox / "mipfold.png"), "mine\n");
  const Image picture = io::read_image(sandbox / "mipfold-2.png");
  ASSERT_EQ(picture.size(), (Size{1600, 900}));
  // The gradient is green at the bottom and red at the right, in the source and in both results.
  for (const int left : {14, 541, 1068}) {
    EXPECT_LT(texel_at(picture.view(), left + 20, 100)[0], 0.1);
    EXPECT_LT(texel_at(picture.view(), left + 20, 100)[1], 0.1);
    EXPECT_GT(texel_at(picture.view(), left + 500, 580)[0], 0.9);
    EXPECT_GT(texel_at(picture.view(), left + 500, 580)[1], 0.9);
  }
}

// Needs a screen of at least 1600×900, xdotool and xwd. tools/test provides them.
class ViewerWindow : public ::testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    if (!platform::has_display()) {
      ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must provide a display";
      GTEST_SKIP() << "there is no display";
    }
    run("mipfold view pattern:gradient:128x128 --by 32 >viewer.log 2>&1 & echo $! >pid");
    ASSERT_TRUE(eventually([&] {
      window_ = run("xdotool search --all --pid $(cat pid) --name ' against ' | tr -d '\\n'").out;
      return !window_.empty();
    })) << run("cat viewer.log").out;
    act("windowfocus " + window_);
  }
  void TearDown() override { run("test -f pid && kill $(cat pid)"); }

  template <class Condition>
  static bool eventually(const Condition& holds) {
    for (int attempt = 0; attempt < 300; ++attempt) {
      if (holds()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    return false;
  }

  void act(const std::string& steps) { ASSERT_EQ(run("xdotool " + steps).status, 0) << steps; }
  void point(int x, int y) { act(fmt::format("mousemove --window {} {} {}", window_, x, y)); }
  void resize(Size size) { act(fmt::format("windowsize --sync {} {} {}", window_, size.width, size.height)); }
  bool title_shows(const std::string& words) {
    return eventually(
        [&] { return run("xdotool getwindowname " + window_).out.find(words) != std::string::npos; });
  }

  // Red, from 0 to 255. An XWD file is a header, a palette, and rows of blue, green, red and padding.
  int red_at(int x, int y) {
    const std::string file = run("xwd -silent -id " + window_).out;
    const auto word = [&](std::size_t index) {
      std::size_t value = 0;
      for (const unsigned char byte : file.substr(4 * index, 4)) value = value << 8 | byte;
      return value;
    };
    return static_cast<unsigned char>(file.at(word(0) + 12 * word(19) + word(12) * y + word(11) / 8 * x + 2));
  }

 private:
  std::string window_;
};

TEST_F(ViewerWindow, ClicksAndKeysChangeWhatIsCompared) {
  ASSERT_TRUE(title_shows("frag.chain against frag.box, 128x128 to 4x4"));
  point(62, 788);  // The B button of cl.fused in the list.
  act("click 1");
  ASSERT_TRUE(title_shows("frag.chain against cl.fused"));

  point(800, 56);  // A's picker, and then its second entry.
  act("click 1");
  point(650, 111);
  act("click 1");
  ASSERT_TRUE(title_shows("frag.box against cl.fused"));

  act("key x");
  ASSERT_TRUE(title_shows("cl.fused against frag.box"));
  act("key bracketright");
  ASSERT_TRUE(title_shows("to 3x3"));

  point(1286, 23);  // The slider, dragged past its left end.
  act("mousedown 1");
  point(900, 23);
  act("mouseup 1");
  ASSERT_TRUE(title_shows("to 128x128"));
}

TEST_F(ViewerWindow, TheLayoutFollowsTheWindowAsItShrinks) {
  resize({1280, 720});
  // B's right edge, where the gradient is reddest.
  ASSERT_TRUE(eventually([&] { return red_at(1250, 240) > 200 && red_at(880, 240) < 50; }));
  resize({1600, 900});
  ASSERT_TRUE(eventually([&] { return red_at(1570, 300) > 200; }));
}

TEST_F(ViewerWindow, PanAndZoomMoveAllThreePictures) {
  const auto left_edges_are = [&](int least, int most) {
    return eventually([&] {
      return std::ranges::all_of(std::array{30, 557, 1084}, [&](int x) {
        return std::clamp(red_at(x, 300), least, most) == red_at(x, 300);
      });
    });
  };
  ASSERT_TRUE(left_edges_are(3, 50));
  point(1040, 300);  // Near A's right edge, where the gradient is reddest.
  act("click --repeat 8 4");
  ASSERT_TRUE(left_edges_are(190, 255));
  point(600, 300);
  act("mousedown 1");
  point(1590, 300);
  act("mouseup 1");
  ASSERT_TRUE(left_edges_are(90, 170));
  act("key f");
  ASSERT_TRUE(left_edges_are(3, 50));
}

}  // namespace
}  // namespace mipfold::testing
