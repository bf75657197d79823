#include <cmath>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {

void wipe_grip(const Frame& frame, ImVec2 size) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos({corner.x + size.x * static_cast<float>(frame.view.wipe) - em(0.85F), corner.y});
  ImGui::InvisibleButton("grip", {em(1.7F), size.y});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) frame.send(Set<&View::wipe>{(ImGui::GetIO().MousePos.x - corner.x) / size.x});
  ImGui::SetCursorScreenPos(corner);
}

void wipe_divider(const Frame& frame, const Box& picture) {
  const float x = std::round(picture.at(frame.view.wipe, 0).x);
  const ImVec2 grip(x, picture.at(0, 0.5).y);
  draw_list().AddLine({x, picture.corner.y}, {x, picture.end().y}, IM_COL32_WHITE, 2);
  draw_list().AddCircleFilled(grip, em(0.85F), IM_COL32_WHITE);
  draw_text("↔", {x, grip.y - em(0.55F)}, 0.5F, backdrop);
}

void draw_wiped_results(const Frame& frame, const Viewport& viewport) {
  const float x = std::round(viewport.at(frame.view.wipe, 0).x);
  for (const int slot : {0, 1}) {
    draw_list().PushClipRect({slot == 0 ? viewport.corner.x : x, viewport.corner.y},
                             {slot == 0 ? x : viewport.end().x, viewport.end().y}, true);
    draw_result(frame, viewport, slot);
    draw_list().PopClipRect();
  }
  wipe_divider(frame, viewport);
}

}  // namespace mipfold::viewer::ui
