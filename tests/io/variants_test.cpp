// Variants of each file type, made byte by byte, and compressed output.
#include "io/dds_header.hpp"
#include "io/file_test.hpp"

namespace mipfold::testing {
namespace {

using namespace std::string_literals;
using ::testing::IsEmpty;

// Two pixels wide and one high.
std::string tga_of(char kind, char bits, char descriptor, const std::string& pixels) {
  return "\0\0"s + kind + std::string(9, '\0') + "\2\0\1\0"s + bits + descriptor + pixels;
}

TEST_F(Files, TgaKeepsAlphaUnlessItIsPlainlyUnused) {
  const std::string varied = tga_of(2, 32, 0, "\3\2\1\x80\6\5\4\0"s);
  EXPECT_THAT(decoded_samples(varied), ElementsAre(1, 2, 3, 128, 4, 5, 6, 0));
  EXPECT_THAT(decoded_samples(tga_of(10, 32, 0, "\x81\3\2\1\0"s)), ElementsAre(1, 2, 3, 1, 2, 3));
  EXPECT_THAT(decoded_samples(tga_of(2, 16, 1, "\0\xfc\x1f\0"s)), ElementsAre(255, 0, 0, 255, 0, 0, 255, 0));
  const io::ImageFile unused =
      decoded(varied + std::string(495, '\0') + word_bytes({26, 0}) + "TRUEVISION-XFILE.\0"s);
  EXPECT_THAT(samples_of(unused.image()), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(unused.warnings, ElementsAre(HasSubstr("is not alpha")));
}

std::string bmp_of(const std::string& header, const std::string& pixels) {
  return "BM" + word_bytes({0, 0, static_cast<std::uint32_t>(14 + header.size())}) + header + pixels;
}

TEST_F(Files, BmpIsReadWithEachOfItsHeaders) {
  EXPECT_THAT(decoded_samples(bmp_of(word_bytes({12, 0x10002, 0x10001}) + "\3\2\1\6\5\4", "\x80\0\0\0"s)),
              ElementsAre(4, 5, 6, 1, 2, 3));
  for (const std::uint32_t length : {56, 108, 124}) {
    const std::string header =
        word_bytes({length, 1, 1, 0x200001, 3, 0, 0, 0, 0, 0, 0xff00, 0xff0000, 0xff000000, 0xff});
    EXPECT_THAT(decoded_samples(bmp_of(header + std::string(length - 56, '\0'), "\4\1\2\3")),
                ElementsAre(1, 2, 3, 4));
  }
  const std::string runs = word_bytes({40, 3, 1, 0x80001, 1, 0, 0, 0, 2, 0, 0x10203, 0x40506});
  EXPECT_THAT(decoded_samples(bmp_of(runs, "\2\1\1\0\0\1"s)), ElementsAre(4, 5, 6, 4, 5, 6, 1, 2, 3));
}

// `format` has the flags, the FourCC, the bits and the four masks.
std::string old_dds(std::uint32_t width, std::uint32_t height, std::initializer_list<std::uint32_t> format,
                    const std::string& pixels) {
  std::string header = "DDS " + word_bytes({124, 0x1007, height, width}) + std::string(56, '\0') +
                       word_bytes({32}) + word_bytes(format);
  header.resize(128);
  return header + pixels;
}

TEST_F(Files, AnOldDdsGivesTheRightPixelsOrIsRefusedByName) {
  EXPECT_THAT(decoded_samples(old_dds(1, 2, {0x40, 0, 24, 0xff0000, 0xff00, 0xff}, "\3\2\1.\6\5\4.")),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(decoded_samples(old_dds(1, 1, {0, io::four_cc("DXT1")}, word_bytes({0xf800, 0}))),
              ElementsAre(255, 0, 0, 255));
  EXPECT_THAT(decoded_samples(old_dds(1, 1, {0x80000, 0, 16, 0xff, 0xff00}, "\x7f\x80")), ElementsAre(1, -1));
  EXPECT_THAT(refusal_of(old_dds(1, 1, {0x41, 0, 32, 0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}, "....")),
              HasSubstr("10:10:10:2"));
  EXPECT_THAT(refusal_of(old_dds(1, 1, {0x21, 0, 16, 0, 0, 0, 0xff00}, "..")), HasSubstr("palette"));
  EXPECT_THAT(refusal_of(old_dds(1, 1, {0x40000, 0, 16, 0x1f, 0x3e0, 0xfc00}, "..")), HasSubstr("bump"));
}

TEST_F(Files, ADdsSaysWhetherItsAlphaIsOpacity) {
  const std::string dds = bytes_as("a.dds", image_of({1, 1}, rgba8, {200, 100, 50, 0}));
  EXPECT_THAT(decoded_samples(with_word(dds, 144, 3)), ElementsAre(200, 100, 50, 255));
  EXPECT_EQ(decoded(with_word(dds, 144, 4)).metadata.applied_to({}).alpha, Alpha::independent);
  EXPECT_THAT(decoded_samples(with_word(with_word(dds, 128, 31), 148, 0x7f81007f)), ElementsAre(1, 0, -1, 1));
}

TEST_F(Files, WhatIsNotReadGetsAWarning) {
  const Image image({2, 2}, rgba8);
  io::write_texture(*this / "a.dds", {{.levels = 2}, {image.view(), part_of(image.view(), 0, 0, {1, 1})}});
  const std::string dds = text_in("a.dds");
  EXPECT_THAT(decoded(dds.substr(0, dds.size() - 4)).warnings,
              ElementsAre(HasSubstr("1 of the 2 mip levels")));
  EXPECT_THAT(refusal_of(dds.substr(0, dds.size() - 5)), HasSubstr("truncated"));

  const std::string start = "GIF89a\1\0\1\0\x80\0\0\1\2\3\4\5\6"s;
  const std::string frame = ",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"s;
  EXPECT_THAT(decoded(start + frame + ";").warnings, IsEmpty());
  EXPECT_THAT(decoded(start + frame + frame + ";").warnings, ElementsAre(HasSubstr("several frames")));

  EXPECT_THAT(
      decoded(bytes_as("a.jpg", image).insert(2, "\xff\xe1\0\x1bns.adobe.com/hdr-gain-map"s)).warnings,
      ElementsAre(HasSubstr("gain map")));
}

TEST_F(Files, RadianceIsDividedByItsExposure) {
  const io::ImageFile file = decoded("#?RADIANCE\nEXPOSURE=2\n\n-Y 1 +X 1\n\x80\x40\x20\x81");
  EXPECT_THAT(samples_of(file.image()), ElementsAre(0.5, 0.25, 0.125));
  EXPECT_TRUE(through("a.hdr", file.image(), {.metadata = file.metadata}).image() == file.image());
}

TEST_F(Files, AnExrsWindowsShrinkWithIt) {
  const io::WriteOptions options{.metadata = {.framing = io::Framing{{10, 20, 18, 24}, {0, 0, 40, 30}, 2}}};
  const Image half({4, 2}, parse_format("rgb16f"));
  const io::Framing framing = through("a.exr", half, options).metadata.framing.value_or(io::Framing{});
  EXPECT_THAT(framing.data_window, ElementsAre(5, 10, 9, 12));
  EXPECT_THAT(framing.display_window, ElementsAre(0, 0, 20, 15));
  EXPECT_EQ(framing.pixel_aspect, 2);
  through("a.tif", half, options);
  EXPECT_THAT(losses_, ElementsAre(HasSubstr("display window"), HasSubstr("pixel aspect")));
}

TEST_F(Files, AnExrsLayersAreListedAndCanBeChosen) {
  // An EXR orders its channels by name, so these four hold 1, 2, 3 and 4.
  const std::string plain = bytes_as("a.exr", image_of({1, 1}, parse_format("rgba32f"), {4, 3, 2, 1}));
  const auto renamed = [&](const std::vector<std::string>& names) {
    std::string list;
    for (const std::string& name : names) list += name + '\0' + word_bytes({2, 0, 1, 1});
    const std::size_t at = plain.find("chlist") + 7;
    const std::string file = plain.substr(0, at) + word_bytes({static_cast<std::uint32_t>(list.size() + 1)}) +
                             list + plain.substr(at + 76);
    return with_word(file, file.size() - 32,
                     static_cast<std::uint32_t>(file.size() - 24));  // Where its one row starts.
  };
  EXPECT_THAT(decoded_samples(renamed({"rgba.alpha", "rgba.blue", "rgba.green", "rgba.red"})),
              ElementsAre(4, 3, 2, 1));
  const std::string layered = renamed({"ao.Y", "beauty.B", "beauty.G", "beauty.R"});
  EXPECT_THAT(decoded_samples(layered), ElementsAre(4, 3, 2));
  EXPECT_THAT(decoded(layered).warnings, ElementsAre(HasSubstr("ao, beauty")));
  EXPECT_THAT(samples_of(decoded(layered, {.part = {"ao"}}).image()), ElementsAre(1));
  EXPECT_ERROR(decoded(layered, {.part = {"fog"}}), bad_file, "its layers are ao, beauty");
}

TEST_F(Files, AZstandardLevelCannotExpandPastItsHeader) {
  const std::string plain = bytes_as("a.ktx2", Image({4, 2}, parse_format("r8")));
  // A frame with one block, which repeats the byte 7.
  const auto repeating = [&](std::uint32_t count) {
    const std::string frame = "\x28\xb5\x2f\xfd\0\x38"s + word_bytes({7U << 24 | count << 3 | 3});
    return with_word(with_word(plain.substr(0, plain.size() - 8), 44, 2), 88, 10) + frame;
  };
  EXPECT_EQ(decoded_samples(repeating(8)), std::vector<double>(8, 7));
  EXPECT_THAT(refusal_of(repeating(100000)), HasSubstr("more than its header declares"));
  EXPECT_THAT(refusal_of(repeating(7)), HasSubstr("less than its header declares"));
}

// Grey and uncompressed. Its pixels start at byte 8.
std::string tiff_of(std::map<std::uint32_t, std::uint32_t> tags, const std::string& pixels) {
  tags.insert({{258, 8}, {262, 1}});
  std::string file = "II*\0"s + word_bytes({static_cast<std::uint32_t>(8 + pixels.size())}) + pixels +
                     static_cast<char>(tags.size()) + '\0';
  for (const auto& [tag, value] : tags) file += word_bytes({4 << 16 | tag, 1, value});
  return file + word_bytes({0});
}

TEST_F(Files, TiffIsReadUprightFromStripsAndTiles) {
  const Image turned = decoded(tiff_of({{256, 2}, {257, 1}, {273, 8}, {274, 8}, {279, 2}}, "\1\2")).image();
  EXPECT_TRUE(turned == image_of({1, 2}, parse_format("sr8"), {2, 1}));
  const std::string tile = "\1" + std::string(15, '.') + "\2" + std::string(239, '.');
  EXPECT_THAT(
      decoded_samples(tiff_of({{256, 1}, {257, 2}, {322, 16}, {323, 16}, {324, 8}, {325, 256}}, tile)),
      ElementsAre(1, 2));
  EXPECT_THAT(refusal_of(tiff_of({{256, 70000}, {257, 1}, {273, 8}, {279, 2}}, "..")),
              HasSubstr("over the limit"));
  EXPECT_THAT(refusal_of(tiff_of({{256, 2}, {257, 1}, {262, 8}, {273, 8}, {279, 2}}, "..")),
              HasSubstr("Lab"));
  const std::string webp = bytes_as("a.webp", Image({2, 2}, srgba8));
  EXPECT_EQ(decoded(webp).image().size(), (Size{2, 2}));
  EXPECT_THAT(refusal_of(webp.substr(0, webp.size() - 3)), HasSubstr("truncated"));
}

TEST_F(Files, CompressionReportsTheErrorThatAReaderSees) {
  const Image image = random_image({10, 263}, rgba8, 3);
  for (const auto& [name, channels] : {std::pair{"bc1", 3}, {"bc3", 4}, {"bc4", 1}, {"bc5", 2}})
    for (const char* file : {"a.dds", "a.ktx2"}) {
      const io::WriteOptions options{.rules = {.alpha = Alpha::independent},
                                     .file = {.compression = io::parse_compression(name)}};
      const io::CompressionError error = io::write_texture(*this / file, {{}, {image.view()}}, options).error;
      const auto before = samples_of(image);
      const auto after =
          samples_of(convert(io::read_image(*this / file).image().view(), rgba8, Conversion::keep_numbers));
      double max = 0;
      double squares = 0;
      for (std::size_t i = 0; i < before.size(); ++i) {
        const double apart = static_cast<int>(i % 4) < channels ? std::abs(before[i] - after[i]) : 0;
        max = std::max(max, apart);
        squares += apart * apart;
      }
      EXPECT_EQ(error.max, max) << name << file;
      EXPECT_NEAR(error.rms(), std::sqrt(squares / (2630 * channels)), 1e-9) << name << file;
      EXPECT_LT(error.rms(), channels > 2 ? 60 : 11) << name << file;
    }
}

TEST_F(Files, Bc3KeepsEachTexelOnItsSideOfTheCoverageThreshold) {
  const Image image = random_image({32, 30}, srgba8, 1);
  const auto wrong_sides = [&](std::optional<double> coverage) {
    const io::ImageFile file = through(
        "a.dds", image, {.rules = {.coverage = coverage}, .file = {.compression = io::Compression::bc3}});
    const auto before = samples_of(image);
    const auto after = samples_of(file.image());
    int count = 0;
    for (std::size_t i = 3; i < before.size(); i += 4) {
      count += (before[i] > 0.3 * 255) != (after.at(i) > 0.3 * 255) ? 1 : 0;
      EXPECT_NEAR(after.at(i), before[i], 37) << "one step of the widest palette";
    }
    return count;
  };
  EXPECT_GT(wrong_sides(std::nullopt), 0);
  EXPECT_EQ(wrong_sides(0.3), 0);
}

TEST_F(Files, Bc1CutsOutAtTheCoverageThreshold) {
  const Image image = image_of({3, 1}, srgba8, {255, 0, 0, 255, 0, 255, 0, 60, 0, 0, 255, 70});
  const io::ImageFile file =
      through("a.ktx2", image, {.rules = {.coverage = 0.25}, .file = {.compression = io::Compression::bc1}});
  EXPECT_THAT(samples_of(file.image()), ElementsAre(255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255));
  EXPECT_THAT(losses_, ElementsAre(HasSubstr("partial alpha")));
  through("b.dds", file.image(), {.metadata = file.metadata});
  EXPECT_THAT(losses_, ElementsAre(HasSubstr("block compression")));
}

}  // namespace
}  // namespace mipfold::testing
