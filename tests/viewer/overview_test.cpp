// The first screen's sentences, its stored run, the ready views and the ranking.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "report/report.hpp"
#include "viewer/gpu_run.hpp"
#include "viewer/plain_words.hpp"
#include "viewer/presets.hpp"
#include "viewer/video_layout.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

Result result_taking(std::string_view name, double device_us, double frame_us) {
  return {.asked = Choice::parse(name),
          .used = Choice::parse(name),
          .device_us = Timing{device_us, device_us, 0.01, 51},
          .frame_us = Timing{frame_us, frame_us, 0.01, 51},
          .floor_us = Timing{1, 1, 0.01, 51}};
}

Run first_run() {
  return {View{}.image_name(), make_task({2048, 2048}, srgba8, {By{32}}), MeasureOptions::Cache::cold, {}};
}

TEST(Overview, TheAnswerFollowsTheTimings) {
  const auto answer = [](const char* other, double device_us) {
    return answer_in_words(result_taking("frag.chain", 10, 20), result_taking(other, device_us, 200), "a",
                           "b");
  };
  EXPECT_EQ(answer("frag.box", 40), "“a” is 4.0× as fast as “b”.");
  EXPECT_EQ(answer("frag.box", 4), "“b” is 2.5× as fast as “a”.");
  EXPECT_EQ(answer("frag.box", 10), "“a” and “b” tie.");
  EXPECT_EQ(answer("cl.box", 4), "“a” is 10.0× as fast as “b” over a whole frame.");
}

TEST(Overview, NoiseDoesNotMakeASideTheSlowerOne) {
  Result chain = result_taking("frag.chain", 12, 20);
  const Result box = result_taking("frag.box", 10, 20);
  EXPECT_TRUE(is_clearly_slower(chain, box));
  chain.device_us.value().noise = 2;
  EXPECT_FALSE(is_clearly_slower(chain, box));
}

TEST(Overview, TheStoredRunIsShownOnlyForTheSameComparison) {
  const View view;
  auto run = first_run();
  const GpuRun stored = stored_gpu_run(run, view.slots[0], Choice::parse("auto")).value();
  EXPECT_THAT(stored.device, ::testing::HasSubstr("H100"));
  EXPECT_EQ(stored.a.passes, 5);
  EXPECT_EQ(stored.b.used.name(), "compute.fused");
  EXPECT_FALSE(stored_gpu_run(run, Choice::parse("frag.chain:radix=4"), view.slots[1]));
  run.cache = MeasureOptions::Cache::hot;
  EXPECT_FALSE(stored_gpu_run(run, view.slots[0], view.slots[1]));
  run = first_run();
  run.image = "photo.jpg";
  EXPECT_FALSE(stored_gpu_run(run, view.slots[0], view.slots[1]));
}

TEST(Overview, ALessonLastsOnlyAsLongAsItsExample) {
  View view{.images = {"photo.jpg"}};
  for (const auto presets : {questions(), classic_faults()}) {
    for (const Preset& preset : presets) {
      update(view, ShowPreset{&preset});
      update(view, Zoom{2, {0.5, 0.5}});
      EXPECT_EQ(preset_shown_by(view), &preset) << preset.name;
      update(view, SwapSides{});
      EXPECT_EQ(preset_shown_by(view), nullptr) << preset.name;
    }
  }
  EXPECT_EQ(view.images.front(), "photo.jpg");
}

TEST(Overview, TheRankingGoesByFramesAndFillsItsPanel) {
  auto run = first_run();
  run.results = {result_taking("cl.fused", 11, 350), result_taking("compute.fused", 16, 40)};
  EXPECT_EQ(frame_ranking_chart(run).points.at(0).label, "compute.fused");
  const auto first_in_video = [&](RankedBy time) {
    return chart_for(Panel::ranking, time, run, {}, {}).value().points.at(0).label;
  };
  EXPECT_EQ(first_in_video(RankedBy::frame_time), "compute.fused");
  EXPECT_EQ(first_in_video(RankedBy::device_time), "cl.fused");
  run.results.clear();
  double time = 5;
  for (const Strategy& strategy : strategies()) {
    time *= 2;
    run.results.push_back(result_taking(strategy.name, time, time + 20));
  }
  for (const double height : {560, 800}) {
    const Drawing drawing = lay_out(frame_ranking_chart(run), 370, height, 13);
    EXPECT_NEAR(drawing.height, height, 1);
    // Half an em for each letter is a narrow font.
    const auto span_of = [&](const Drawing::Shape& shape) {
      const double width = drawing.em / 2 * static_cast<double>(shape.text.size());
      return Interval{shape.from.x - shape.anchor * width, shape.from.x + (1 - shape.anchor) * width};
    };
    for (const Drawing::Shape& one : drawing.shapes) {
      const auto overlaps = [&](const Drawing::Shape& other) {
        return &one != &other && !one.text.empty() && !other.text.empty() &&
               std::abs(one.from.y - other.from.y) < drawing.em && span_of(one).low < span_of(other).high &&
               span_of(other).low < span_of(one).high;
      };
      EXPECT_TRUE(std::ranges::none_of(drawing.shapes, overlaps)) << one.text;
    }
  }
}

}  // namespace
}  // namespace mipfold::testing
