// The 3D scene: its settings, its mip chains, and what it measures.
#include "core/patterns.hpp"
#include "mipfold/reduce.hpp"
#include "support/cli.hpp"
#include "support/devices.hpp"
#include "viewer/scene/examples.hpp"
#include "viewer/scene/scene_meter.hpp"
#include "viewer/script_file.hpp"
#include "viewer/session/session.hpp"

namespace mipfold::testing {
namespace {

using namespace viewer;

std::shared_ptr<const MipChain> brick_chain() {
  static_cast<void>(devices().gl());
  const Image image = make_pattern("brick", {256, 256});
  auto chain = std::make_shared<MipChain>(image.view(), Scenery::floor, Alpha::straight);
  for (const Image& level : reduce(image.view(), {Mips{}})) chain->add_level(level.view());
  return chain;
}

TEST(Scene3d, ChoosesTheSceneryByTheImageAndItsRules) {
  const auto chosen = [](const char* pattern, const View& view) {
    return scenery_for(view, make_pattern(pattern, {64, 64}).view());
  };
  EXPECT_EQ(chosen("brick", {}), Scenery::floor);
  EXPECT_EQ(chosen("noise", {}), Scenery::floor);
  EXPECT_EQ(chosen("foliage", {}), Scenery::foliage);
  EXPECT_EQ(chosen("normals", {}), Scenery::lit);
  EXPECT_EQ(chosen("noise", {.setup = {.rules = {.coverage = 0.5}}}), Scenery::foliage);
  EXPECT_EQ(chosen("noise", {.setup = {.rules = {.op = Op::normal}}}), Scenery::lit);
  EXPECT_EQ(chosen("foliage", {.scenery = Scenery::floor}), Scenery::floor);
}

TEST(Scene3d, ReportsTheLevelThatTheGeometryNeeds) {
  const auto chain = brick_chain();
  SceneRenderer renderer;
  const auto level = [&](const View& view, int y) {
    return renderer.level_at(devices().gl(), SceneFrame::of(view, chain, {64, 64}, 0), {32, y});
  };
  // From straight above, 64 pixels span 2 tan(22.5°) × 10 m, and a metre has 64 texels.
  const double wanted = std::log2(8.284);
  EXPECT_NEAR(level({.pitch = 90, .distance = 10}, 32).value(), wanted, 0.2);
  EXPECT_NEAR(level({.lod_bias = -2, .pitch = 90, .distance = 10}, 32).value(), wanted - 2, 0.2);
  EXPECT_EQ(level({.sampling = SceneSampling::bilinear, .pitch = 90, .distance = 10}, 32), 3);
  EXPECT_EQ(level({.sampling = SceneSampling::no_mipmaps}, 32), 0);
  EXPECT_LT(level({.sampling = SceneSampling::anisotropic}, 32).value(), level({}, 32).value() - 1);
  EXPECT_FALSE(level({}, 0)) << "the sky has no level";
}

TEST(Scene3d, MipmapsReduceErrorAndFlicker) {
  const auto chain = brick_chain();
  SceneMeter meter;
  const auto measured = [&](SceneSampling sampling) {
    meter.update(devices().gl(), {.sampling = sampling}, chain, {160, 90});
    return meter.error().value();
  };
  const SceneError none = measured(SceneSampling::no_mipmaps);
  const SceneError trilinear = measured(SceneSampling::trilinear);
  EXPECT_LT(trilinear.distance, none.distance);
  EXPECT_LT(trilinear.flicker, none.flicker / 3);
  EXPECT_LT(measured(SceneSampling::anisotropic).distance, trilinear.distance);
}

TEST(Scene3d, EachSideHasTheChainThatItsStrategyMade) {
  View view{.images = {"pattern:foliage:256x256"},
            .slots = {Choice::parse("cpu.simd"), Choice::parse("cpu.simd:coverage=0.5")}};
  update(view, Set<&View::mode>{Mode::scene});
  Session session(devices(), ViewHandle(view), 1, [] {});
  session.prepare_video_frame();
  const auto coverage = [&](int slot, int level) {
    return session.snapshot().slot(view, slot).details.chain->coverage(level, 0.5);
  };
  EXPECT_GT(coverage(0, 0), 0.15);
  EXPECT_LT(coverage(0, 4), coverage(0, 0) / 2);
  EXPECT_NEAR(coverage(1, 4), coverage(0, 0), 0.02);
  const auto area = [&](int slot) {
    SceneMeter meter;
    meter.update(devices().gl(), view, session.snapshot().slot(view, slot).details.chain, {160, 90});
    return meter.error().value().cover.value();
  };
  EXPECT_LT(area(0), 0.5);
  EXPECT_GT(area(1), 1.5 * area(0));
  EXPECT_LT(area(1), 1.3);

  update(view, SetSetup{{By{4}}});
  EXPECT_EQ(view.mode, Mode::side_by_side) << "the scene needs mip levels";
}

TEST(Scene3d, ReplacesOnlyTheDefaultStrategies) {
  View view;
  update(view, ShowMode{Mode::scene});
  EXPECT_TRUE(view.slots == scene_example(Scenery::floor).view.slots);
  view = {.slots = {Choice::parse("gl.blit"), Choice::parse("frag.box")}};
  update(view, ShowMode{Mode::scene});
  EXPECT_EQ(view.slots[1].name(), "frag.box");
}

using Scene3dFile = Cli;

TEST_F(Scene3dFile, KeepsItsSettingsAndAnimatesTheCamera) {
  View view = scene_example(Scenery::lit).view;
  update(view, OrbitCamera{{0.25, 0.5}});
  update(view, SlideCamera{{0.5, 0.25}});
  update(view, AdvanceTime{2});
  view.sampling = SceneSampling::nearest;
  view.is_tinted = true;
  save_view(*this / "v.toml", view);
  EXPECT_TRUE(load_view(*this / "v.toml") == view);

  const auto script = [&](const std::string& keys) {
    write("s.toml", "version = 1\n[[scene]]\nduration = 4\nmode = 'scene'\n" + keys);
    return load_script((*this / "s.toml").string(), {});
  };
  const View halfway = script("distance = 2\n[[scene.move]]\nheading = 90\ndistance = 8").scenes[0].at(2);
  EXPECT_DOUBLE_EQ(halfway.heading, 45);
  EXPECT_DOUBLE_EQ(halfway.distance, 4);
  EXPECT_DOUBLE_EQ(halfway.flight, 2);
  EXPECT_TRUE(script("[[scene]]\ntarget = 'by 4'\nmode = 'wipe'").scenes[1].view.setup.target ==
              Target(By{4}));
  EXPECT_THAT(error_of(ErrorCode::bad_file, [&] { script("target = 'by 4'"); }),
              HasSubstr("must be \"mips\""));
  EXPECT_THAT(error_of(ErrorCode::bad_file, [&] { script("pitch = 0"); }), HasSubstr("out of range"));
}

}  // namespace
}  // namespace mipfold::testing
