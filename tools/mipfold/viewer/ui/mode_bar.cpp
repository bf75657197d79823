#include <glm/gtc/type_ptr.hpp>

#include "core/heat.hpp"
#include "viewer/scene/examples.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void difference_controls(const Frame& frame) {
  caption("against");
  enum_buttons<&View::against>(
      frame, "against",
      {{"Reference", "Compare A and B with the unrounded reference."}, {"B", "Compare A with B."}});
  ImGui::SameLine();
  auto gain = static_cast<float>(frame.view.gain);
  ImGui::SetNextItemWidth(em(6));
  if (ImGui::SliderFloat("##gain", &gain, 1.0F / 32, 32, "gain %.2f",
                         ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_NoInput))
    frame.send(Set<&View::gain>{gain});
  ImGui::SameLine();
  heat_legend(frame);
}

void play_controls(const Frame& frame) {
  toggle_button<&View::is_playing>(frame, "Play", "Key: K");
  ImGui::SameLine();
  if (frame.view.mode == Mode::order) {
    if (button("Back", "Key: B")) frame.send(StepAnimation{-1});
    ImGui::SameLine(0, 2);
  }
  if (button("Next", "Key: N")) frame.send(StepAnimation{1});
}

void display_controls(const Frame& frame) {
  const View& view = frame.view;
  const bool has_backdrop = view.mode != Mode::difference;
  const bool has_exposure = has_backdrop && (is_float(frame.task().format) || view.exposure != 0);
  const ImGuiStyle& style = ImGui::GetStyle();
  align_right(
      {"All", "R", "G", "B", "A"},
      4 * 2 + (has_exposure ? em(8.5F) + style.ItemSpacing.x : 0) +
          (has_backdrop ? width_of("Checkerboard") + 2 * style.FramePadding.x + style.ItemSpacing.x : 0));
  if (has_exposure) {
    auto stops = static_cast<float>(view.exposure);
    ImGui::SetNextItemWidth(em(8.5F));
    if (ImGui::SliderFloat("##exposure", &stops, -10, 10, "exposure %+.1f", ImGuiSliderFlags_NoInput))
      frame.send(Set<&View::exposure>{stops});
    tooltip("Exposure in stops. It affects only the display. Keys: E, Shift+E, and R to reset");
    ImGui::SameLine();
  }
  if (has_backdrop) {
    const bool is_opaque = view.backdrop == Backdrop::opaque;
    if (button("Checkerboard", "Show alpha over a checkerboard, or ignore it to see hidden colours. Key: T",
               !is_opaque))
      frame.send(Set<&View::backdrop>{is_opaque ? Backdrop::checkerboard : Backdrop::opaque});
    ImGui::SameLine();
  }
  constexpr std::string_view help = "Show one channel alone, as grey. Key: C";
  enum_buttons<&View::channel>(frame, "channel",
                               {{"All", help}, {"R", help}, {"G", help}, {"B", help}, {"A", help}});
}

}  // namespace

void heat_legend(const Frame& frame) {
  const Format format = frame.task().format;
  caption("0");
  const Box box = reserve_box({em(5), ImGui::GetFrameHeight()});
  tooltip("The largest difference in any channel, over all the texels that a pixel covers.");
  const auto colour = [](std::size_t stop) {
    const glm::vec3 rgb(glm::make_vec3(heat_stops.at(stop).data()));
    return ImGui::GetColorU32({rgb.x, rgb.y, rgb.z, 1});
  };
  const auto x_of = [&](std::size_t stop) {
    return box.at(static_cast<double>(stop) / (heat_stops.size() - 1), 0).x;
  };
  for (std::size_t stop = 0; stop + 1 < heat_stops.size(); ++stop)
    draw_list().AddRectFilledMultiColor({x_of(stop), box.corner.y + 3}, {x_of(stop + 1), box.end().y - 3},
                                        colour(stop), colour(stop + 1), colour(stop + 1), colour(stop));
  ImGui::SameLine();
  const double scale = heat_scale(format, frame.view.gain);
  text(is_float(format) ? fmt::format("{:.2g}%", 100 * scale) : fmt::format("{:.3g} of 255", scale), muted);
}

void mode_bar(const Frame& frame) {
  const auto clicked = button_group(
      "mode",
      {{"Side by side", "Show the source, A and B. Hold Shift for the reference. Key: S"},
       {"Wipe", "Show A and B in one picture, with a divider to drag. Key: W"},
       {"Flip", "Alternate A and B, which reveals small differences. Key: L"},
       {"Grid", "Show up to six strategies. Key: G"},
       {"Difference", "Show a heat map of the differences. Key: D"},
       {"Passes", "Show each pass's output and time. Key: P"},
       {"Reading order", "Show which texels the threads fetch, step by step. Key: O"},
       {"Scene", "Show the mip levels of A and B in 3D, from a moving camera. Key: M"},
       {"Timeline", "Show what the host, OpenGL and OpenCL do in a frame, for each transport. Key: J"}},
      static_cast<int>(frame.view.mode));
  if (clicked) frame.send(ShowMode{static_cast<Mode>(*clicked)});
  const Mode mode = frame.view.mode;
  if (mode == Mode::difference || mode == Mode::flip || mode == Mode::order) {
    ImGui::SameLine(0, em(1.2F));
    mode == Mode::difference ? difference_controls(frame) : play_controls(frame);
  }
  if (mode == Mode::timeline) {
    ImGui::SameLine(0, em(1.2F));
    caption("Frames late");
    late_buttons(frame);
    ImGui::SameLine();
    if (button("Measure again", "")) frame.ask(TraceAgain{});
  }
  if (mode != Mode::order && mode != Mode::scene && mode != Mode::timeline) display_controls(frame);
}

}  // namespace mipfold::viewer::ui
