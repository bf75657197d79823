#include "viewer/ui/theme.hpp"

#include <algorithm>
#include <cmath>

namespace mipfold {
std::string_view embedded_font(std::string_view name);
}

namespace mipfold::viewer::ui {

void apply_theme(float scale, float density, const std::optional<std::string>& video_letters) {
  // Latin, Greek, Cyrillic, punctuation, arrows and ≈.
  static constexpr std::array<ImWchar, 11> glyphs{0x20,   0x17f,  0x370,  0x4ff,  0x2010, 0x2027,
                                                  0x2190, 0x2194, 0x2248, 0x2248, 0};
  ImFontGlyphRangesBuilder letters;
  letters.AddRanges(glyphs.data());
  letters.AddText(video_letters.value_or("").c_str());
  ImVector<ImWchar> ranges;
  letters.BuildRanges(&ranges);
  std::vector<float> sizes{15, 21, 27};
  if (video_letters) sizes.push_back(46);
  for (float& size : sizes) size = std::round(size * scale);
  load_fonts(embedded_font("DejaVuSans.ttf"), sizes, density, ranges.Data);

  ImGuiStyle style;
  ImGui::StyleColorsDark(&style);
  style.WindowPadding = {10, 8};
  style.FramePadding = {7, 4};
  style.ItemSpacing = {8, 4};
  style.CellPadding = {4, 2};
  style.FrameRounding = style.ChildRounding = style.PopupRounding = style.GrabRounding = 4;
  style.WindowBorderSize = 0;
  style.ScaleAllSizes(scale);
  const auto paint = [&](std::initializer_list<ImGuiCol> parts, ImU32 colour) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  };
  paint({ImGuiCol_Text}, plain);
  paint({ImGuiCol_TitleBgActive}, faint);
  paint({ImGuiCol_ModalWindowDimBg}, IM_COL32(0, 0, 0, 150));
  paint({ImGuiCol_PlotHistogram}, IM_COL32(54, 104, 160, 255));
  paint({ImGuiCol_WindowBg}, IM_COL32(19, 21, 26, 255));
  paint({ImGuiCol_ChildBg}, IM_COL32(27, 30, 37, 255));
  paint({ImGuiCol_PopupBg}, IM_COL32(34, 38, 47, 255));
  paint({ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header}, IM_COL32(48, 53, 64, 255));
  paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive},
        IM_COL32(68, 75, 90, 255));
  paint({ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_ButtonActive}, IM_COL32(82, 94, 120, 255));
  ImGui::GetStyle() = style;
}

std::vector<unsigned> missing_letters(const std::string& words) {
  ImFontGlyphRangesBuilder letters;
  letters.AddText(words.c_str());
  std::vector<unsigned> missing;
  for (unsigned code = ' '; code <= IM_UNICODE_CODEPOINT_MAX; ++code)
    if (letters.GetBit(code) && !has_letter(*font_of(Font::body), static_cast<ImWchar>(code)))
      missing.push_back(code);
  return missing;
}

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

float em(float count) { return std::round(count * ImGui::GetFontSize()); }

ImU32 faded(ImU32 colour, double opacity) {
  return (colour & ~IM_COL32_A_MASK) | static_cast<ImU32>(255 * std::clamp(opacity, 0.0, 1.0))
                                           << IM_COL32_A_SHIFT;
}

}  // namespace mipfold::viewer::ui
