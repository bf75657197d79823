#include <algorithm>
#include <cmath>

#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {

void image_panel(const Frame& frame, Picture& picture, GLuint texture, glm::dvec2 extent, ImVec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::InvisibleButton("picture", size);

  const Size source = frame.session.task().size;
  const glm::dvec2 texels(source.width, source.height);
  const glm::dvec2 room(size.x, size.y);
  // How much of the image one unit of the window spans.
  const glm::dvec2 unit = 1.0 / (texels * std::min(room.x / texels.x, room.y / texels.y) * frame.view.zoom);
  const glm::dvec2 top_left = frame.view.centre - unit * room / 2.0;

  if (ImGui::IsItemActive() && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0))
    frame.commands.emplace_back(Pan{-unit * glm::dvec2(io.MouseDelta.x, io.MouseDelta.y)});
  if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    const glm::dvec2 mouse(io.MousePos.x - corner.x, io.MousePos.y - corner.y);
    frame.commands.emplace_back(Zoom{std::pow(1.25, io.MouseWheel), top_left + unit * mouse});
  }
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
    frame.commands.emplace_back(FitImage{});

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 end(corner.x + size.x, corner.y + size.y);
  canvas.AddRectFilled(corner, end, IM_COL32(11, 12, 15, 255));
  if (texture == 0) return;
  const double density = io.DisplayFramebufferScale.x;
  const Shot shot{texture,
                  frame.session.generation(),
                  frame.session.task().format,
                  {static_cast<int>(room.x * density), static_cast<int>(room.y * density)},
                  extent,
                  top_left,
                  unit / density};
  const std::uintptr_t name = picture.render(frame.session.source().devices().gl(), shot);
  canvas.AddImage(reinterpret_cast<ImTextureID>(name), corner, end);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace mipfold::viewer::ui
