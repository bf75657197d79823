#include "viewer/presets.hpp"

#include <algorithm>
#include <array>

#include "runtime/choices.hpp"
#include "viewer/scene/examples.hpp"

namespace mipfold::viewer {
namespace {

View comparing(const char* image, Target target, const char* a, const char* b, View view) {
  view.images = {image};
  view.slots = {open_choice(a), open_choice(b)};
  view.setup.target = target;
  return view;
}

View with_panel(View view, Panel panel) {
  view.panel = panel;
  return view;
}

View fault(const char* image, Target target, const char* wrong, View view = {}) {
  view.is_moving = true;
  return comparing(image, target, wrong, "auto", with_panel(view, Panel::hidden));
}

}  // namespace

std::span<const Preset> questions() {
  static const std::array all{
      Preset{"Repeated or at once?",
             "Is it faster to shrink an image in small steps, or all at once?",
             {.mode = Mode::overview}},
      Preset{
          "OpenGL or OpenCL?",
          "OpenCL must take the texture from OpenGL and hand it back, so compare whole frames.",
          comparing("pattern:card:2048x2048", By{32}, "compute.fused", "cl.fused", {.panel = Panel::frames})},
      Preset{"Which filter?",
             "A wider filter keeps false detail out of the mips, but it costs more. A sharp one rings, and "
             "can flicker.",
             with_panel(scene_example(Scenery::floor).view, Panel::quality)},
      Preset{"Why does foliage vanish?", scene_example(Scenery::foliage).lesson,
             scene_example(Scenery::foliage).view}};
  return all;
}

std::span<const Preset> classic_faults() {
  static const std::array all{
      Preset{"Gamma", "A averages sRGB values instead of linear light, so the fine rings become too dark.",
             fault("pattern:zoneplate:1024x1024", By{8}, "example:gamma.frag")},
      Preset{"Alpha fringes",
             "The driver does not weight colour by alpha, so green from transparent texels bleeds into A.",
             fault("pattern:cutout:1024x1024", By{16}, "gl.mipmap")},
      Preset{"Odd sizes", "One bilinear tap cannot cover three texels, so A's lines flicker as they move.",
             fault("pattern:lines:1023x1023", Mips{}, "gl.blit", {.level = 4})},
      Preset{
          "Rounding drift",
          "A rounds to 8 bits after every pass, and B only once. The heat maps show their errors.",
          fault("pattern:zoneplate:1024x1024", By{32}, "frag.chain", {.mode = Mode::difference, .gain = 2})}};
  return all;
}

const Preset* preset_shown_by(const View& view) {
  const auto is_shown = [&](const Preset& preset) {
    const View& ready = preset.view;
    // Every load of a file makes a new strategy, so only the names can be compared.
    return ready.image_name() == view.image_name() && ready.setup.target == view.setup.target &&
           ready.setup.rules == view.setup.rules && ready.setup.format == view.setup.format &&
           std::ranges::equal(ready.slots, view.slots, {}, &Choice::name, &Choice::name);
  };
  for (const std::span<const Preset> presets : {questions(), classic_faults()})
    if (const auto found = std::ranges::find_if(presets, is_shown); found != presets.end()) return &*found;
  return nullptr;
}

void ShowPreset::operator()(View& view) const {
  View next = preset->view;
  next.setup.transport = view.setup.transport;
  next.setup.cl_device = view.setup.cl_device;
  next.setup.late = view.setup.late;
  next.images = view.images;
  AddImages{preset->view.images}(next);
  view = next;
}

}  // namespace mipfold::viewer
