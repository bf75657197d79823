// Cube maps, arrays, compression and a file's own mip levels, through the commands.
#include <fmt/format.h>

#include "core/geometry.hpp"
#include "core/normal_maps.hpp"
#include "support/cli.hpp"
#include "support/skipping.hpp"

namespace mipfold::testing {
namespace {

class Textures : public Cli {
 protected:
  void save_texture(const std::string& name, io::TextureShape shape, const std::vector<Image>& images) {
    io::Texture<ImageView> texture{shape};
    for (const Image& image : images) texture.images.push_back(image.view());
    io::write_texture(*this / name, texture);
  }
  io::ImageFile whole(const std::string& name) {
    return io::read_image(*this / name, {.extent = io::ReadOptions::Extent::whole_texture});
  }
};

// Each texel holds its direction, as the OpenGL specification maps it.
Image direction_face(int face, int side) {
  std::vector<double> samples;
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x) {
      const double s = (2.0 * x + 1) / side - 1;
      const double t = (2.0 * y + 1) / side - 1;
      const std::array<std::array<double, 3>, 6> all{
          {{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}};
      samples.insert(samples.end(), all.at(face).begin(), all.at(face).end());
    }
  return image_of({side, side}, parse_format("rgb32f"), samples);
}

TEST_F(Textures, AWideFilterTakesEachBorderFromTheRightNeighbour) {
  std::vector<Image> faces(6);
  for (int face = 0; face < 6; ++face) faces[face] = direction_face(face, 16);
  save_texture("in.ktx2", {.faces = 6}, faces);
  EXPECT_THAT(
      run("mipfold reduce in.ktx2 --mips --filter triangle -o out.dds").err,
      HasSubstr(
          "a cube map, 16x16 to 4 mip levels after level 0, triangle, edges from the neighbouring faces"));
  const io::ImageFile out = whole("out.dds");
  ASSERT_EQ(out.shape, (io::TextureShape{5, 1, 6}));
  // At an edge, an eighth of the triangle lies on the neighbour, whose first texel is 1/16 behind this face.
  for (int face = 0; face < 6; ++face)
    for (const auto& [x, y] : {std::pair{0, 2}, {7, 2}, {2, 0}, {2, 7}, {2, 5}}) {
      const Texel wanted = texel_at(direction_face(face, 8).view(), x, y);
      const Texel found = texel_at(out.level(1)[face].view(), x, y);
      for (int c = 0; c < 3; ++c)
        EXPECT_NEAR(std::abs(found[c] - wanted[c]), y == 5 || std::abs(wanted[c]) < 0.5 ? 0 : 1.0 / 128, 1e-5)
            << face << " " << x << " " << y;
    }
  expect_refused("reduce in.ktx2 --to 8x4 -o out.dds", 2, "must be square");
  expect_refused("reduce in.ktx2 --by 2 -o out.exr", 2, "--slice");
  expect_refused("reduce in.ktx2 --by 2 --slice 6 -o out.exr", 2, "last slice is 5");
}

TEST_F(Textures, EveryLayerAndFaceKeepsItsPlace) {
  std::vector<Image> slices(12);
  for (int i = 0; i < 12; ++i) slices[i] = flat_image({5, 5}, srgba8, {20.0 * i, 1, 2, 255});
  save_texture("in.dds", {1, 2, 6}, slices);
  expect_done(
      "mipfold reduce in.dds --mips -o out.ktx2 && mipfold reduce in.dds --to 1x1 --slice 7 -o one.png");
  const io::ImageFile out = whole("out.ktx2");
  ASSERT_EQ(out.shape, (io::TextureShape{3, 2, 6}));
  for (int i = 0; i < 36; ++i) EXPECT_EQ(samples_of(out.images[i]).front(), 20 * (i % 12));
  EXPECT_THAT(samples_in("one.png"), ElementsAre(140, 1, 2, 255));
}

TEST_F(Textures, AWarningSaysThatAFilesOwnLevelsAreReplaced) {
  EXPECT_THAT(run("mipfold reduce pattern:brick:16x16 --mips --filter kaiser -o a.ktx2").err,
              Not(HasSubstr("warning")));
  EXPECT_THAT(run("mipfold reduce a.ktx2 --mips --compress bc1 -o b.dds").err,
              HasSubstr("made again from level 0"));
  EXPECT_THAT(run("mipfold bench b.dds -s file.mips").err, HasSubstr("includes that of the compression"));
}

TEST_F(Textures, ANormalMapIsKnownWithoutItsZ) {
  expect_done("mipfold reduce pattern:normals:64x64 --by 1 --op normal --compress bc5 -o normals.dds");
  EXPECT_TRUE(looks_like_normal_map(image_in("normals.dds").view()));
  EXPECT_FALSE(looks_like_normal_map(random_image({64, 64}, parse_format("rg8"), 1).view()));
  EXPECT_THAT(run("mipfold reduce pattern:normals:64x64 --by 1 -o copy.png").err, Not(HasSubstr("warning")));
}

TEST_F(Textures, BenchAndTheViewerMeasureAFilesOwnLevels) {
  std::vector<Image> images;
  for (const auto& [side, red] : {std::pair{4, 100.0}, {2, 103.0}, {1, 110.0}})
    images.insert(images.end(), 6, flat_image({side, side}, srgba8, {red, 0, 200, 255}));
  save_texture("in.ktx2", {3, 1, 6}, images);
  const Outcome bench =
      run("mipfold bench in.ktx2 -s file.mips -s cpu.simd --scores --json a.json --html a.html --csv a.csv");
  EXPECT_EQ(bench.status, 0);
  EXPECT_THAT(bench.err, HasSubstr("only face +X is used"));
  const auto result = json_in("a.json")["results"][0];
  EXPECT_THAT(result["level_errors"].get<std::vector<double>>(), Pointwise(DoubleNear(1e-3), {3, 10}));
  EXPECT_TRUE(result["device_us"].is_null());
  EXPECT_THAT(text_in("a.csv"), ::testing::ContainsRegex(R"(,"[0-9.]+ [0-9.]+",)"))
      << "the errors share a cell";
  EXPECT_THAT(run("mipfold bench pattern:noise:8x8 -s file.mips").out, HasSubstr("no mip levels of its own"));

  write("a.toml",
        "version = 1\n[[scene]]\nimage = 'in.ktx2'\nstrategies = ['file.mips', "
        "'cpu.simd:filter=triangle']\nmode "
        "= 'scene'\nslice = 3\nduration = 0.1\n");
  expect_done("mipfold record a.toml --size 640x360 --fps 10 -o frames/");
  const Image frame = io::read_image(*std::filesystem::directory_iterator(*this / "frames")).image();
  for (const int x : {160, 480}) EXPECT_NEAR(255 * texel_at(frame.view(), x, 180)[2], 200, 2) << "the ball";
}

TEST_F(Textures, TheViewerShowsTheChosenLayerInItsTrueColour) {
  const Image black({8, 8}, parse_format("srgb8"));
  const Image orange = flat_image({8, 8}, black.format(), {200, 100, 50});
  const io::Primaries p3{0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.329};
  io::write_texture(*this / "in.ktx2", {{.layers = 2}, {black.view(), orange.view()}},
                    {.metadata = {.colour = {.primaries = p3}}});
  write("a.toml",
        "version = 1\n[[scene]]\nimage = 'in.ktx2'\nstrategies = ['cpu.simd', 'cpu.loop']\nslice = 1\ntarget "
        "= 'mips'\nmode = 'wipe'\nzoom = 4\nduration = 0.1\n"
        "[[scene]]\nmode = 'scene'\npitch = 90\ndistance = 0.25\nduration = 0.1\n");
  expect_done("mipfold record a.toml --size 640x360 --fps 10 -o frames/");
  int frames = 0;
  for (const auto& frame : std::filesystem::directory_iterator(*this / "frames")) {
    const Texel shown = texel_at(io::read_image(frame).image().view(), 250, 180);
    EXPECT_THAT((std::array{255 * shown[0], 255 * shown[1], 255 * shown[2]}),
                Pointwise(DoubleNear(2), {215, 93, 31}))
        << frame;
    ++frames;
  }
  EXPECT_EQ(frames, 2);
}

TEST_F(Textures, FfmpegReadsTheCompressedBlocks) {
  SKIP_WITHOUT("ffmpeg", run("ffmpeg -version").status == 0);
  for (const auto& [name, format] :
       {std::pair{"bc1", "rgba8"}, {"bc3", "rgba8"}, {"bc4", "r8"}, {"bc5", "rg8"}}) {
    EXPECT_THAT(
        run(fmt::format("mipfold reduce pattern:foliage:64x64 --mips --color linear --compress {} -o a.dds",
                        name))
            .err,
        HasSubstr("adds an RMS error"));
    expect_done("ffmpeg -y -i a.dds a.png");
    const Image theirs = convert(image_in("a.png").view(), parse_format(format), Conversion::keep_numbers);
    EXPECT_THAT(samples_of(theirs), Pointwise(DoubleNear(1), samples_in("a.dds"))) << name;
  }
  expect_refused("reduce pattern:noise:8x8 --mips --compress bc7 -o a.dds", 2, "no BC7 encoder");
  expect_refused("reduce pattern:noise:8x8 --by 2 --compress bc1 -o b.png", 2,
                 "cannot hold compressed blocks");
}

TEST_F(Textures, AFileIsAveragedByItsOwnCurveAndAlpha) {
  const io::Metadata gamma{.colour = {io::Curve{io::Curve::Kind::power, 1.8}}};
  io::write_image(*this / "a.png", image_of({2, 1}, parse_format("sr8"), {0, 255}).view(),
                  {.metadata = gamma});
  expect_done("mipfold reduce a.png --by 2 -o b.png && mipfold reduce a.png --by 2 --color linear -o c.png");
  EXPECT_NEAR(samples_in("b.png").front(), 173.5, 0.5);
  EXPECT_NEAR(samples_in("c.png").front(), 127.5, 0.5);
  io::write_image(*this / "a.dds", image_of({2, 1}, srgba8, {188, 188, 188, 255, 0, 0, 0, 0}).view(),
                  {.metadata = {Alpha::premultiplied}});
  expect_done("mipfold reduce a.dds --by 2 -o b.png");
  EXPECT_THAT(samples_in("b.png"), ElementsAre(188, 188, 188, 128));
  std::vector<double> one_in_256{188, 100, 50, 255};
  one_in_256.resize(1024);
  io::write_image(*this / "a.dds", image_of({16, 16}, srgba8, one_in_256).view(),
                  {.metadata = {Alpha::premultiplied}});
  expect_done("mipfold reduce a.dds --by 16 -o b.png");
  EXPECT_THAT(samples_in("b.png"), ElementsAre(188, 100, 50, 1));
}

TEST_F(Textures, NormalMapsGetAHintAndTheirZ) {
  const auto messages = [&](const std::string& arguments) {
    return run("mipfold reduce --by 2 -o a.png " + arguments).err;
  };
  EXPECT_THAT(messages("pattern:normals:64x64"), HasSubstr("--op normal"));
  for (const char* quiet :
       {"pattern:normals:64x64 --op normal", "pattern:normals:64x64 --color srgb", "pattern:brick:64x64"})
    EXPECT_THAT(messages(quiet), Not(HasSubstr("normal map")));
  save("in.dds", "rg8", {2, 1}, {255, 128, 128, 128});
  expect_done(
      "mipfold reduce in.dds --by 2 --op normal -o a.dds && mipfold reduce in.dds --by 2 --op normal "
      "--format rgb8 -o a.ktx2");
  EXPECT_THAT(samples_in("a.dds"), ElementsAre(218, 128));
  EXPECT_THAT(samples_in("a.ktx2"), Pointwise(DoubleNear(1), {218, 128, 218}));
}

TEST_F(Textures, TheResultNamesTheFilterAndOnlyFloatsCanBeNegative) {
  save("in.exr", "r32f", {8, 1}, {0, 0, 0, 0, 0, 0, 1, 1});
  const std::string command = "mipfold reduce in.exr --by 2 --filter lanczos3 --edge wrap -o ";
  EXPECT_THAT(run(command + "a.exr").err,
              AllOf(HasSubstr("4x1, lanczos3, edge wrap, "), HasSubstr("--negative zero")));
  for (const char* name : {"a.png", "a.hdr"})
    EXPECT_THAT(run(command + name).err, Not(HasSubstr("--negative zero")));
}

}  // namespace
}  // namespace mipfold::testing
