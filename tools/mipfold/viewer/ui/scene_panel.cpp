#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "viewer/ui/panels.hpp"
#include "viewer/ui/video_pictures.hpp"

namespace mipfold::viewer::ui {
namespace {

// What a software renderer can draw of one side while the window still answers.
constexpr double max_software_pixels = 120e3;

bool is_software(const Frame& frame) { return frame.device.hardware().processor == Processor::cpu; }

int truth_samples(const Frame& frame) { return is_software(frame) ? 9 : 128; }

// A part of the window that shows the scene.
struct ScenePicture : Box {
  Size pixels;
  int pixel_side = 1;  // In the screen's pixels.
};

// Takes the space at the cursor. The mouse moves the camera in it.
ScenePicture scene_picture(const Frame& frame, ImVec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  size = {std::max(1.0F, std::floor(size.x)), std::max(1.0F, std::floor(size.y))};
  const ImVec2 cursor = ImGui::GetCursorScreenPos();
  const Box box{{std::floor(cursor.x), std::floor(cursor.y)}, size};
  ImGui::InvisibleButton("scene", size, ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
  fill_rect(box.corner, box.end(), backdrop);
  const glm::dvec2 drag(io.MouseDelta.x / size.y, io.MouseDelta.y / size.y);
  if (ImGui::IsItemActive() && drag != glm::dvec2(0))
    frame.send(ImGui::IsMouseDown(ImGuiMouseButton_Right) ? Command(SlideCamera{drag}) : OrbitCamera{drag});
  if (ImGui::IsItemHovered()) {
    if (io.MouseWheel != 0)
      frame.send(Set<&View::distance>{frame.view.distance * std::pow(0.85, io.MouseWheel)});
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) frame.send(ResetCamera{});
  }
  const glm::dvec2 full = glm::dvec2(size.x, size.y) * std::max<double>(1, io.DisplayFramebufferScale.x);
  const double side = is_software(frame) && !frame.is_video()
                          ? std::ceil(std::sqrt(full.x * full.y / max_software_pixels))
                          : 1;
  const glm::ivec2 pixels(glm::ceil(full / side));
  return {box, {pixels.x, pixels.y}, static_cast<int>(side)};
}

void level_tooltip(const Frame& frame, const ScenePicture& picture, int slot, const SceneFrame& shown) {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const glm::dvec2 place((mouse.x - picture.corner.x) / picture.size.x,
                         (mouse.y - picture.corner.y) / picture.size.y);
  const auto level =
      frame.state.scene_sides.at(slot).renderer.level_at(frame.device, shown, place * to_vec(picture.pixels));
  if (!level) return;
  const Size size = shown.chain->texture().region(static_cast<int>(std::lround(*level))).size;
  tooltip(fmt::format("mip level {:.1f} ({})", *level, format_size(size)));
}

// Draws one side of the scene, in the part of the picture from `left` to `right`.
void draw_scene_side(const Frame& frame, const ScenePicture& picture, int slot, double left, double right) {
  const View& view = frame.view;
  const auto& chain = frame.slots[slot].details.chain;
  if (!chain) return;
  SceneSide& side = frame.state.scene_sides.at(slot);
  SceneFrame shown = SceneFrame::of(view, chain, picture.pixels, view.flight);
  if (view.shows_reference)
    shown.samples = truth_samples(frame);
  else if (view.is_tinted)
    shown.output = SceneOutput::tinted;
  const std::uintptr_t name = side.renderer.render(frame.device, shown);
  const ImVec2 from = picture.at(left, 0);
  const ImVec2 to = picture.at(right, 1);
  draw_list().PushClipRect(from, to, true);
  draw_list().AddImage(std::bit_cast<ImTextureID>(name), picture.corner, picture.end());
  draw_list().PopClipRect();
  // Measuring would slow a drag on a software renderer.
  if (!is_software(frame) || !ImGui::IsAnyMouseDown())
    side.meter.update(frame.device, view, chain, picture.pixels);
  if (ImGui::IsItemHovered() && !ImGui::IsItemActive() && ImGui::IsMouseHoveringRect(from, to) &&
      !view.shows_reference)
    level_tooltip(frame, picture, slot, shown);
}

void scene_figures(const Frame& frame, const Box& picture, int slot, float anchor, float width) {
  const SlotState& shown = frame.slots[slot];
  const auto& error = frame.state.scene_sides.at(slot).meter.error();
  if (!shown.details.chain || !error || frame.view.shows_reference) return;
  std::vector<std::string> figures;
  if (error->cover && shown.details.chain->scenery() == Scenery::foliage)
    figures.push_back(fmt::format("{:.0f}% of the true area", 100 * *error->cover));
  figures.push_back(fmt::format("error {:.1f}, flicker {:.1f}", error->distance, error->flicker));
  if (shown.result && shown.result->device_us)
    figures.push_back(
        (shown.details.chain->scenery() == Scenery::mirror ? "one face's mips in " : "mips in ") +
        format_time(shown.result->device_us->median));
  std::string words = fmt::format("{}: {}", slot_names.at(slot), figures.front());
  for (const std::string& figure : std::span(figures).subspan(1))
    if (width_of(words) + width_of(figure) + em(1.5F) < width) words += ", " + figure;
  overlay_text(words, picture, {anchor, 1}, slot_colours.at(slot));
}

std::string sampling_words(const Frame& frame) {
  const View& view = frame.view;
  std::string words(view.sampling == SceneSampling::no_mipmaps ? "no mipmaps" : name_of(view.sampling));
  if (view.sampling == SceneSampling::anisotropic)
    words = fmt::format("{}× anisotropic{}", max_anisotropy,
                        has_anisotropic_sampler(frame.device) ? "" : ", emulated in the shader");
  return view.lod_bias == 0 ? words : fmt::format("{}, LOD bias {:+.1f}", words, view.lod_bias);
}

void scene_labels(const Frame& frame, const ScenePicture& picture) {
  const View& view = frame.view;
  if (view.shows_reference)
    return overlay_text(fmt::format("The truth: {} samples a pixel from level 0", truth_samples(frame)),
                        picture, {}, good);
  overlay_text(sampling_words(frame), picture);
  if (view.is_tinted) level_legend(picture, mip_level_count(frame.task().size));
}

void scene_footnote(int pixel_side) {
  const std::string software =
      pixel_side > 1 ? fmt::format("In software, it draws 1 pixel in {}. ", pixel_side * pixel_side) : "";
  text(elided(
           software + "Drag orbits, right-drag moves, and Shift shows the truth. Point here for the figures.",
           free_space().x),
       muted);
  tooltip(
      "The truth is the same frame, supersampled from level 0.\n"
      "Error is the RMS difference from it, out of 255.\n"
      "Flicker is how much more the pixels change than the truth does, in 1/60 s of flight.\n"
      "Area is how much of the screen the cards cover, against the truth.\n"
      "A normal map's small levels are too smooth, so even correct ones make the highlight too bright.\n"
      "The wheel moves the camera closer, and a double click resets it.");
}

// If a side has no picture, says why over the place where it would be.
void explain_missing_chain(const Frame& frame, int slot) {
  const SlotState& shown = frame.slots[slot];
  if (shown.details.chain) return;
  if (explain_missing_result(frame, slot)) return;
  wrapped(shown.details.why_no_chain.empty() ? "Making the mip levels…" : shown.details.why_no_chain, muted);
}

void draw_shared_scene(const Frame& frame, const ScenePicture& picture) {
  const View& view = frame.view;
  if (view.arrangement == Arrangement::flip) {
    const int slot = view.flipped_slot();
    draw_scene_side(frame, picture, slot, 0, 1);
    return scene_figures(frame, picture, slot, static_cast<float>(slot), picture.size.x);
  }
  draw_scene_side(frame, picture, 0, 0, view.wipe);
  draw_scene_side(frame, picture, 1, view.wipe, 1);
  if (!view.shows_reference) wipe_divider(frame, picture);
  for (const int slot : {0, 1})
    scene_figures(frame, picture, slot, static_cast<float>(slot), picture.size.x / 2);
}

}  // namespace

void scene_panel(const Frame& frame) {
  const View& view = frame.view;
  const Scenery scenery = scenery_for(view, frame.snapshot.source->image().view(),
                                      frame.snapshot.source->metadata().stored_shape.faces);
  if (!frame.is_video()) scene_controls(frame, scenery);
  const ImVec2 origin = ImGui::GetCursorPos();
  const ImVec2 room = free_space();
  const float gap = em(0.3F);
  const bool is_shared = view.arrangement != Arrangement::side_by_side;
  const bool is_stacked = !is_shared && is_narrow_video(frame);
  const float half = std::max(1.0F, is_stacked ? room.x : std::floor((room.x - gap) / 2));
  const float header = ImGui::GetFrameHeightWithSpacing();
  const float side_height = is_stacked ? std::floor((room.y - gap) / 2) : room.y;
  const float height = std::max(1.0F, side_height - header - (frame.is_video() ? 0 : em(1.4F)));
  const ImVec2 pitch = is_stacked ? ImVec2(0, side_height + gap) : ImVec2(half + gap, 0);
  const auto go_to = [&](int slot, float y) {
    ImGui::SetCursorPos(
        {origin.x + static_cast<float>(slot) * pitch.x, origin.y + static_cast<float>(slot) * pitch.y + y});
  };

  int pixel_side = 1;
  for (int slot = 0; slot < (is_shared ? 1 : 2); ++slot) {
    ImGui::PushID(slot);
    go_to(slot, header);
    const ImVec2 size(is_shared ? room.x : half, height);
    if (view.arrangement == Arrangement::wipe) wipe_grip(frame, size);
    const ScenePicture picture = scene_picture(frame, size);
    pixel_side = picture.pixel_side;
    if (is_shared) {
      draw_shared_scene(frame, picture);
    } else {
      draw_scene_side(frame, picture, slot, 0, 1);
      scene_figures(frame, picture, slot, 0, half);
    }
    if (slot == 0) scene_labels(frame, picture);
    if (scenery == Scenery::foliage && (is_shared || slot == 1)) coverage_chart(frame, picture);
    ImGui::PopID();
  }
  for (const int slot : {0, 1}) {
    go_to(slot, 0);
    const bool is_missing = !frame.slots[slot].details.chain;
    pane(slot_names.at(slot), {half, is_missing ? height : header}, [&] {
      slot_header(frame, slot, half);
      if (is_missing) ImGui::Dummy({0, em(3)});
      explain_missing_chain(frame, slot);
    });
  }
  if (frame.is_video()) return;
  go_to(0, header + height + em(0.2F));
  scene_footnote(pixel_side);
}

}  // namespace mipfold::viewer::ui
