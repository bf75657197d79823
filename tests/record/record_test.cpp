// `mipfold record`, judged by decoding what it writes.
#include <fmt/format.h>

#include "support/cli.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

// At 320×180, the source, A and B lie side by side at these places.
constexpr int source_x = 55;
constexpr int a_x = 160;
constexpr int b_x = 265;
constexpr int pictures_y = 80;

class Record : public Cli {
 protected:
  void SetUp() override {
    SKIP_WITHOUT("ffmpeg with libx264", run("ffmpeg -encoders | grep libx264").status == 0);
    run("mkdir in");
    io::write_image(*this / "in/flat.png", flat_image({32, 32}, srgba8, {200, 60, 30, 255}).view());
    write("in/blue.frag", "void main() { write_stored(target_texel(), vec4(0, 0, 1, 1)); }");
  }

  void script(const std::string& scenes) {
    write("in/s.toml",
          "version = 1\nsize = '320x180'\nfps = 10\n[[scene]]\nimage = 'flat.png'\ntarget = 'by "
          "4'\nstrategies = ['frag.box', 'blue.frag']\n" +
              scenes);
  }
  std::vector<Image> decoded(const std::string& name) {
    const std::string bytes =
        run(fmt::format(
                "ffmpeg -v error -i {} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -",
                name))
            .out;
    std::vector<Image> frames;
    Image frame({320, 180}, {Channels::rgb, Encoding::unorm8, Transfer::srgb});
    for (std::size_t at = 0; at + frame.bytes().size() <= bytes.size(); at += frame.bytes().size()) {
      std::memcpy(frame.bytes().data(), &bytes[at], frame.bytes().size());
      frames.push_back(frame);
    }
    return frames;
  }
  std::string probed(const std::string& name, const char* fields) {
    return run(fmt::format("ffprobe -v error -show_entries stream={} -of csv=p=0 {}", fields, name)).out;
  }
  static double code_at(const Image& frame, int x, int channel) {
    return 255 * texel_at(frame.view(), x, pictures_y)[channel];
  }
  static bool differ_in(const Image& a, const Image& b, int top, int bottom) {
    return !std::equal(a.view().row(top), a.view().row(bottom), b.view().row(top));
  }
  void expect_no_drafts() { EXPECT_EQ(run("find . -name '*.part'").out, ""); }
};

TEST_F(Record, EachContainerHasTheSizeTheLengthAndTheColours) {
  script("duration = 0.74\n[[scene]]\nduration = 0.46\ntitle = 'End'");
  for (const std::string out : {"o.mp4", "o.webm", "o.gif", "frames"}) {
    SCOPED_TRACE(out);
    expect_done("DISPLAY= mipfold record in/s.toml -o " + out);
    const std::string name = out == "frames" ? "frames/frame-%06d.png" : out;
    EXPECT_EQ(probed(name, "width,height"), "320,180\n");
    const auto frames = decoded(name);
    ASSERT_EQ(frames.size(), 12);
    for (const int channel : {0, 1, 2}) {
      const double flat = std::array{200, 60, 30}.at(channel);
      EXPECT_NEAR(code_at(frames[6], source_x, channel), flat, 3);
      EXPECT_NEAR(code_at(frames[6], a_x, channel), flat, 3);
      EXPECT_NEAR(code_at(frames[6], b_x, channel), channel == 2 ? 255 : 0, 3);
    }
    EXPECT_LT(code_at(frames[7], b_x, 2), 50) << "the title card";
  }
  EXPECT_EQ(probed("o.mp4",
                   "codec_name,pix_fmt,color_range,color_space,color_transfer,color_primaries,r_frame_rate"),
            "h264,yuv420p,tv,bt709,iec61966-2-1,bt709,10/1\n");
  expect_no_drafts();
}

TEST_F(Record, TheWipeMovesAndNothingElseDoes) {
  script(
      "duration = 1\nmode = 'wipe'\nzoom = 4\nwipe = 0\n[[scene.move]]\nat = 0.2\nduration = 0.6\nwipe = 1");
  expect_done("mipfold record in/s.toml -o f");
  const auto frames = decoded("f/frame-%06d.png");
  ASSERT_EQ(frames.size(), 10);
  std::vector<int> blue;
  for (const Image& frame : frames) {
    blue.push_back(0);
    for (int x = 0; x < 320; ++x)
      blue.back() += code_at(frame, x, 2) == 255 && code_at(frame, x, 0) == 0 ? 1 : 0;
    EXPECT_FALSE(differ_in(frame, frames[0], 0, 25) || differ_in(frame, frames[0], 145, 180));
  }
  EXPECT_EQ(blue[0], blue[2]);
  EXPECT_GT(blue[2], 180);
  for (int frame = 3; frame < 8; ++frame) EXPECT_LT(blue[frame], blue[frame - 1]);
  EXPECT_EQ(blue[9], 0);
}

TEST_F(Record, EachAnimationChangesThePicturesAndAChartStandsStill) {
  script(
      "duration = 0.3\ntitle = 'Start'\n[[scene]]\nimage = 'pattern:card:64x64'\nstrategies = ['frag.chain', "
      "'frag.box']\nduration = 1\nmode = 'passes'\n"
      "[[scene]]\nduration = 1\nmode = 'order'\n[[scene]]\nduration = 1\nmode = "
      "'side-by-side'\n[[scene.move]]\nzoom = 3\n"
      "[[scene]]\nduration = 1\n[[scene.move]]\ncentre = [0.2, 0.2]\n[[scene]]\nduration = "
      "1\n[[scene.move]]\nfactor = 8\n[[scene]]\nduration = 1\nchart = 'frames'");
  expect_done("mipfold record in/s.toml -o f");
  const auto frames = decoded("f/frame-%06d.png");
  ASSERT_EQ(frames.size(), 63);
  for (int scene = 0; scene < 6; ++scene)
    EXPECT_EQ(differ_in(frames[3 + 10 * scene], frames[12 + 10 * scene], 40, 120), scene < 5) << scene;
}

TEST_F(Record, AScriptShowsTheTimelineAndNeedsTimesThatAreAsLate) {
  write("in/s.toml",
        "version = 1\nsize = '320x180'\n[[scene]]\nimage = 'flat.png'\ntarget = 'by 4'\ncache = "
        "'hot'\nduration = 0.1\n"
        "strategies = ['frag.box', 'cl.box']\nmode = 'timeline'\nlate = 2\ncaption = '{b.interval_us}, "
        "{b.host_us}'");
  const std::string bench = "mipfold bench in/flat.png --by 4 --hot -s frag.box -s cl.box --json t.json";
  expect_done(bench);
  EXPECT_THAT(run("mipfold record in/s.toml --timings t.json -o f").err, HasSubstr("--late 2"));
  expect_done(bench + " --late 2 && mipfold record in/s.toml --timings t.json -o f");
}

TEST_F(Record, PicturesFillAGridAnUprightFrameAndASceneThatAsks) {
  const auto share_of_pictures = [&](const std::string& keys, const std::string& size) {
    script("duration = 0.1\n" + keys);
    expect_done("mipfold record in/s.toml --timings t.json -o f --size " + size);
    const Image frame = image_in("f/frame-000000.png");
    double count = 0;
    for (int y = 0; y < frame.size().height; ++y) {
      for (int x = 0; x < frame.size().width; ++x) {
        const Texel texel = texel_at(frame.view(), x, y);
        if (std::abs(texel[0] - texel[2]) > 0.6) ++count;
      }
    }
    return count / static_cast<double>(area(frame.size()));
  };
  expect_done("mipfold bench in/flat.png --by 4 -s frag.box -s in/blue.frag --json t.json");
  EXPECT_GT(share_of_pictures("mode = 'grid'", "320x180"), 0.6);
  EXPECT_GT(share_of_pictures("", "180x320"), 0.6);
  const double named = share_of_pictures("fill = true", "320x180");
  EXPECT_GT(named, 0.6);
  EXPECT_LT(share_of_pictures("fill = true\nlabels = ['A label of {a.passes} line']", "320x180"), named);
}

TEST_F(Record, StoredTimesGiveTheSameFramesEachTimeAndNameTheirDevice) {
  script("duration = 0.1\ncaption = '{a.device_us}'");
  expect_done("mipfold bench in/flat.png --by 4 -s frag.box -s in/blue.frag --json t.json");
  const auto frame_with = [&](const std::function<void(nlohmann::json&)>& change) {
    nlohmann::json times = json_in("t.json");
    change(times);
    write("u.json", times.dump());
    expect_done("mipfold record in/s.toml --timings u.json -o f");
    return image_in("f/frame-000000.png");
  };
  const Image original = frame_with([](nlohmann::json& /*times*/) {});
  EXPECT_TRUE(original == frame_with([](nlohmann::json& /*times*/) {}));
  const Image slower =
      frame_with([](nlohmann::json& times) { times["results"][0]["device_us"]["median"] = 7.5e6; });
  EXPECT_TRUE(differ_in(original, slower, 0, 20)) << "the caption";
  const Image renamed = frame_with([](nlohmann::json& times) { times["devices"]["gl"]["name"] = "Another"; });
  EXPECT_TRUE(differ_in(original, renamed, 170, 180)) << "the footer";
  EXPECT_FALSE(differ_in(original, renamed, 0, 170));

  script("[[scene]]\ntarget = 'by 2'");
  const Outcome lacking = run("mipfold record in/s.toml --timings t.json -o o.mp4");
  EXPECT_EQ(lacking.status, 1);
  expect_done(lacking.err.substr(lacking.err.find('\n')) +
              "mipfold record in/s.toml --timings t.json --timings times-2.json --fps 1 -o f");
}

TEST_F(Record, AShorterRecordingLeavesNoOldFramesAndOtherFilesAlone) {
  script("duration = 0.3");
  expect_done("mipfold record in/s.toml -o f && touch f/notes.txt && mipfold record in/s.toml --fps 4 -o f/");
  EXPECT_EQ(run("ls -A f").out, "frame-000000.png\nnotes.txt\n");
}

TEST_F(Record, AFailureSaysWhyAndLeavesTheEarlierFileWhole) {
  script("duration = 3");
  run("echo old >o.mp4; mkdir none dies; ln -s $(command -v mipfold) none/; printf '#!/bin/sh\\necho it "
      "broke >&2\\nexit 3' >dies/ffmpeg; chmod +x dies/ffmpeg");
  const auto complaint = [&](const std::string& before) {
    const Outcome outcome = run(before + " mipfold record in/s.toml -o o.mp4");
    EXPECT_EQ(outcome.status, 1) << before;
    return outcome.err;
  };
  EXPECT_THAT(complaint("PATH=$PWD/none"), HasSubstr("apt install ffmpeg"));
  EXPECT_THAT(complaint("PATH=$PWD/dies:$PATH"), HasSubstr("it broke (exit status 3)"));
  run(R"sh(printf '#!/bin/sh\nulimit -f 1\nexec %s "$@"' $(command -v ffmpeg) >dies/ffmpeg)sh");
  EXPECT_THAT(complaint("PATH=$PWD/dies:$PATH"), HasSubstr("cannot write o.mp4: ffmpeg failed"));
  expect_refused("record in/s.toml --size 321x180 -o o.mp4", 2, "321x180 is odd");
  expect_refused("record in/s.toml -o o.avi", 2, ".mp4, .webm, .gif");
  EXPECT_EQ(text_in("o.mp4"), "old\n");
  expect_no_drafts();
  expect_done("PATH=$PWD/none mipfold record in/s.toml --fps 1 -o f");
  expect_done("mipfold record in/s.toml --fps 1 --size 321x181 -o './-a b:$(c).webm'");
  EXPECT_EQ(probed("'./-a b:$(c).webm'", "width,height"), "321,181\n");
}

TEST_F(Record, AnInterruptLeavesAPlayableStartUnderAnotherName) {
  script("duration = 3000\n[[scene.move]]\nzoom = 100");
  const Outcome outcome =
      run("echo old >o.mp4; mipfold record in/s.toml -o o.mp4 2>log & until grep -q frame log || ! kill -0 "
          "$!; do sleep 0.1; done; kill -INT $!; wait $!");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(text_in("log"), HasSubstr("o-partial.mp4"));
  EXPECT_EQ(text_in("o.mp4"), "old\n");
  const auto frames = decoded("o-partial.mp4 -frames:v 2");
  ASSERT_EQ(frames.size(), 2);
  EXPECT_NEAR(code_at(frames[1], a_x, 0), 200, 3);
  expect_no_drafts();
}

}  // namespace
}  // namespace mipfold::testing
