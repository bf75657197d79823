// The viewer in a real window, driven by the mouse and the keyboard.
#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "platform/system.hpp"
#include "support/cli.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

// Needs a screen of at least 1600×900, xdotool, xclip and xwd. tools/test provides them.
class ViewerWindow : public ::testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    SKIP_WITHOUT("a display", platform::has_display());
    SKIP_WITHOUT("xdotool, xclip and xwd",
                 run("command -v xdotool && command -v xclip && command -v xwd").status == 0);
    run("mipfold view pattern:gradient:128x128 --by 32 --size 1280x720 >viewer.log 2>&1 & echo $! >pid");
    ASSERT_TRUE(eventually([&] {
      window_ = run("xdotool search --all --pid $(cat pid) --name ' against ' | tr -d '\\n'").out;
      return !window_.empty();
    })) << run("cat viewer.log").out;
    act("windowfocus " + window_);
    point(900, 75);
    ASSERT_TRUE(red_becomes(845, 280, 200, 255)) << "B must appear";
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
  void click(int x, int y, int button = 1) {
    point(x, y);
    act(fmt::format("click {}", button));
  }
  void drag(int x, int y, int to_x) {
    point(x, y);
    act("mousedown 1");
    point(to_x, y);
    act("mouseup 1");
  }
  // In a dialog, once it has darkened the window.
  void answer(const std::string& key, const std::string& path) {
    const int before = red_at(1110, 20);
    act("key " + key);
    ASSERT_TRUE(eventually([&] { return red_at(1110, 20) < before; }));
    act("type --delay 40 " + path);
    act("key Return");
    ASSERT_TRUE(eventually([&] { return red_at(1110, 20) == before; }));
  }
  bool red_becomes(int x, int y, int min, int max) {
    return eventually([&] {
      const int red = red_at(x, y);
      return red >= min && red <= max;
    });
  }
  bool title_shows(const std::string& words) {
    return eventually([&] { return title().find(words) != std::string::npos; });
  }
  std::string title() { return run("xdotool getwindowname " + window_).out; }

  // Red, from 0 to 255. An XWD file is a header, a palette, and rows of blue, green, red and padding.
  int red_at(int x, int y) {
    // xwd looks at every window, and fails if another test closes one just then.
    const std::string file = run(fmt::format("{0} || {0} || {0}", "xwd -silent -id " + window_)).out;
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
  ASSERT_TRUE(title_shows("frag.chain against frag.box, 128x128 to 4x4, side-by-side"));
  click(400, 149);  // A's picker, and then its fourth entry.
  click(400, 234);
  ASSERT_TRUE(title_shows("compute.box against frag.box"));
  act("key x");
  ASSERT_TRUE(title_shows("frag.box against compute.box"));
  act("key bracketright");
  ASSERT_TRUE(title_shows("to 3x3"));
  drag(330, 46, 130);  // The slider, past its left end.
  ASSERT_TRUE(title_shows("to 128x128"));

  click(82, 46);  // To, and then its width.
  click(240, 46);
  act("key ctrl+a type 20");
  act("key Return");
  ASSERT_TRUE(title_shows("to 20x128"));
  click(275, 118);
  ASSERT_TRUE(title_shows("difference"));
  act("key ctrl+c");
  EXPECT_TRUE(eventually([&] {
    return run("xclip -o -selection clipboard").out ==
           "mipfold view pattern:gradient:128x128 --to 20x128 -s frag.box -s compute.box --mode difference";
  }));
}

TEST_F(ViewerWindow, AClickInTheRankingPicksAStrategy) {
  // Its third row exists once a third strategy has a time, and may be A's or B's own.
  EXPECT_TRUE(eventually([&] {
    for (const int y : {245, 305, 365}) {
      click(950, y);
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
      const std::string now = title();
      if (now.find("against frag.") == std::string::npos)
        return now.starts_with("mipfold: frag.chain against");
    }
    std::this_thread::sleep_for(std::chrono::seconds(2));
    return false;
  }));
}

TEST_F(ViewerWindow, TheFirstQuestionOpensTheOverviewAndLeadsOn) {
  click(140, 19);
  ASSERT_TRUE(title_shows("frag.chain against frag.box, 2048x2048 to 64x64, overview"));
  click(400, 672);
  ASSERT_TRUE(title_shows("frag.chain against frag.box, 2048x2048 to 64x64, side-by-side"));
}

TEST_F(ViewerWindow, TheLayoutFollowsTheWindow) {
  resize({1600, 900});
  // B's right edge, where the gradient is reddest.
  ASSERT_TRUE(red_becomes(1135, 300, 200, 255));
  resize({1280, 720});
  ASSERT_TRUE(eventually([&] { return red_at(845, 280) > 200 && red_at(1000, 650) < 50; }));
}

TEST_F(ViewerWindow, PanAndZoomMoveAllThreePictures) {
  const auto left_edges_are = [&](int min, int max) {
    return std::ranges::all_of(std::array{30, 318, 606},
                               [&](int x) { return red_becomes(x, 200, min, max); });
  };
  ASSERT_TRUE(left_edges_are(3, 50));
  point(556, 300);  // Near A's right edge, where the gradient is reddest.
  act("click --repeat 5 4");
  ASSERT_TRUE(left_edges_are(150, 255));
  drag(320, 300, 570);
  ASSERT_TRUE(left_edges_are(80, 120));
  act("key f");
  ASSERT_TRUE(left_edges_are(3, 50));
}

TEST_F(ViewerWindow, AShaderReloadsWhenItIsSavedAndABrokenOneLeavesTheLastRunning) {
  const auto save_shader = [&](const std::string& red) {
    write("mine.frag", "void main() { write_stored(target_texel(), vec4(" + red + ", 0, 0, 1)); }");
  };
  const auto error_is_shown = [&] { return red_at(1275, 715) > 60; };
  save_shader("0.4");
  answer("ctrl+o", "mine.frag");
  ASSERT_TRUE(title_shows("mine.frag against frag.box"));
  ASSERT_TRUE(red_becomes(320, 300, 102, 102));
  save_shader("nonsense");
  ASSERT_TRUE(eventually(error_is_shown));
  EXPECT_EQ(red_at(320, 300), 102);
  save_shader("0.8");
  ASSERT_TRUE(red_becomes(320, 300, 204, 204));
  ASSERT_TRUE(eventually([&] { return !error_is_shown(); }));

  // The wipe starts with A on its left half, and its divider can be dragged.
  act("key w");
  ASSERT_TRUE(red_becomes(465, 350, 204, 204));
  drag(582, 300, 400);
  ASSERT_TRUE(red_becomes(465, 350, 3, 50));
}

TEST_F(ViewerWindow, AViewIsSavedAndOpenedAndABadFileChangesNothing) {
  act("key x g");
  answer("ctrl+s", "kept");
  answer("ctrl+p", "shot.png");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(*this / "shot.png"); }));
  EXPECT_EQ(io::read_image(*this / "shot.png").image().size(), (Size{1280, 720}));
  act("key x s");
  ASSERT_TRUE(title_shows("frag.chain against frag.box, 128x128 to 4x4, side-by-side"));
  run("echo text >bad.png");
  answer("ctrl+o", "bad.png");
  ASSERT_TRUE(red_becomes(1275, 715, 60, 100)) << "the message must appear";
  EXPECT_GT(red_at(845, 280), 200);
  answer("ctrl+o", "kept.toml");
  ASSERT_TRUE(title_shows("frag.box against frag.chain, 128x128 to 4x4, grid, pattern:gradient:128x128"));
}

TEST_F(ViewerWindow, AKeyRecordsWithOrWithoutTheControlsAndTheScriptPlays) {
  SKIP_WITHOUT("ffmpeg with libx264", run("ffmpeg -encoders | grep libx264").status == 0);
  for (const auto& [key, name] : {std::pair("F9", "mipfold.mp4"), {"F10", "mipfold-2.mp4"}}) {
    const std::string video = name;
    const std::string before = title();
    act(fmt::format("key {} sleep 1 key x", key));
    ASSERT_TRUE(eventually([&] { return title() != before; }));
    act("sleep 0.5 key F9");
    ASSERT_TRUE(eventually([&] { return std::filesystem::exists(*this / video); }));
    ASSERT_EQ(run("ffmpeg -y -v error -i " + video + " -frames:v 1 first.png").status, 0);
    const Image first = io::read_image(*this / "first.png").image();
    EXPECT_EQ(first.size(), (Size{1280, 720}));
    // The lit button of the mode is one of the controls.
    EXPECT_EQ(texel_at(first.view(), 20, 110)[0] > 0.6, video == "mipfold.mp4");
  }
  answer("ctrl+t", "take");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(*this / "take.toml"); }));
  EXPECT_THAT(text_in("take.toml"), ::testing::ContainsRegex("frag.box.*frag.chain.*frag.chain.*frag.box"));
  EXPECT_EQ(
      run("sed -i /panel/d take.toml; mipfold record take.toml --size 320x180 --fps 2 -o take.mp4").status,
      0);
}

}  // namespace
}  // namespace mipfold::testing
