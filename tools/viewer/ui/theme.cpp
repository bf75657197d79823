#include "viewer/ui/theme.hpp"

#include <cmath>

namespace mipfold {
std::string_view embedded_font(std::string_view name);
}

namespace mipfold::viewer::ui {

void apply_theme(float scale) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  atlas.Clear();
  const std::string_view font = embedded_font("DejaVuSans.ttf");
  // Latin, Greek, Cyrillic, punctuation and arrows.
  static constexpr std::array<ImWchar, 9> glyphs{0x20,   0x17f,  0x370,  0x4ff, 0x2010,
                                                 0x2027, 0x2190, 0x2194, 0};
  ImFontConfig config;
  config.FontDataOwnedByAtlas = false;
  for (const float size : {16.0F, 21.0F, 30.0F}) {
    atlas.AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                               std::round(size * scale), &config, glyphs.data());
  }

  ImGuiStyle style;
  ImGui::StyleColorsDark(&style);
  style.WindowPadding = {14, 10};
  style.FramePadding = {8, 4};
  style.ItemSpacing = {10, 6};
  style.CellPadding = {4, 2};
  style.FrameRounding = style.ChildRounding = style.PopupRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint({ImGuiCol_Text}, plain);
  paint({ImGuiCol_WindowBg}, IM_COL32(19, 21, 26, 255));
  paint({ImGuiCol_ChildBg, ImGuiCol_PopupBg}, IM_COL32(29, 32, 39, 255));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header}, IM_COL32(48, 53, 64, 255));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive},
        IM_COL32(68, 75, 90, 255));
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonActive},
        IM_COL32(108, 118, 140, 255));
  ImGui::GetStyle() = style;
}

void text(std::string_view words, ImU32 colour, Font font) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

float width_of(std::string_view words, Font font) {
  const ImFont& face = *ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)];
  return face.CalcTextSizeA(face.FontSize, FLT_MAX, 0, words.data(), words.data() + words.size()).x;
}

void wrapped(std::string_view words, ImU32 colour) {
  ImGui::PushTextWrapPos(0);
  text(words, colour);
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
  if (!ImGui::IsItemHovered()) return;
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(ImGui::GetFontSize() * 26);
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace mipfold::viewer::ui
