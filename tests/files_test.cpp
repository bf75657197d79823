#include "io/files.hpp"

#include <fstream>
#include <sstream>

#include "io/read_image.hpp"
#include "io/write_png.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"
#include "support/program.hpp"

namespace mipfold::testing {
namespace {

// The mean of each stored channel over the top left quadrant.
Texel first_quadrant(const Image& image) {
  const Image corner =
      crop(image.view(), {ceil_div(image.size().width, 2), ceil_div(image.size().height, 2)});
  const auto samples = samples_of(convert(corner.view(), parse_format("rgba32f"), Conversion::keep_numbers));
  Texel mean{};
  for (std::size_t i = 0; i < samples.size(); ++i)
    mean[i % 4] += samples[i] / static_cast<double>(area(corner.size()));
  return mean;
}

TEST(Files, ThePhotosAndPngSuiteAreReadAsTheManifestSays) {
  const auto folder = corpus();
  if (!folder) GTEST_SKIP() << "the corpus is not beside the project";
  std::ifstream manifest(*folder / "MANIFEST.tsv");
  int checked = 0;
  for (std::string line; std::getline(manifest, line);) {
    std::istringstream row(line);
    std::string path;
    std::string kind;
    Size size;
    double tolerance = 0;
    std::getline(row, path, '\t') >> kind >> size.width >> size.height >> tolerance;
    if (kind != "ordinary" || !(path.starts_with("photos/") || path.starts_with("pngsuite/"))) continue;
    const Image image = io::read_image(*folder / path);
    EXPECT_EQ(image.size(), size) << path;
    for (const double mean : first_quadrant(image)) {
      double expected = 0;
      row >> expected;
      EXPECT_NEAR(mean, expected, tolerance) << path;
    }
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

TEST(Files, PngKeepsChannelsAndDepth) {
  const Sandbox sandbox;
  for (const char* format : {"sr8", "sla8", "srgb8", "srgba8", "sr16", "srgba16"}) {
    const Image image = random_image({7, 5}, parse_format(format), 1);
    io::write_png(sandbox / "Größe 写真.png", image.view());
    EXPECT_EQ(io::read_image(sandbox / "Größe 写真.png"), image) << format;
  }
}

TEST(Files, ErrorsNameTheFileAndTheCause) {
  const Sandbox sandbox;
  const auto refusal = [&](const char* name) {
    return error_of(ErrorCode::bad_file, [&] { static_cast<void>(io::read_image(sandbox / name)); });
  };
  io::write_png(sandbox / "whole.png", random_image({64, 64}, srgba8, 2).view());
  io::write_file(sandbox / "cut.png", io::read_file(sandbox / "whole.png").substr(0, 5000));
  io::write_file(sandbox / "empty.png", "");
  io::write_file(sandbox / "text.png", "hello");
  EXPECT_THAT(refusal("absent.png"), HasSubstr("absent.png: No such file"));
  EXPECT_THAT(refusal("cut.png"), HasSubstr("cut.png: it is damaged, cut short"));
  EXPECT_THAT(refusal("empty.png"), HasSubstr("empty.png: the file is empty"));
  EXPECT_THAT(refusal("text.png"), HasSubstr("text.png: it is not a PNG"));
  EXPECT_THAT(error_of(ErrorCode::bad_file, [&] { io::write_file(sandbox / "no/such.png", "x"); }),
              HasSubstr("no/such.png: No such file"));
}

}  // namespace
}  // namespace mipfold::testing
