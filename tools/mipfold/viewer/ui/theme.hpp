#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "viewer/ui/dear_imgui.hpp"

/// Colours and fonts.
namespace mipfold::viewer::ui {

/// Blue and orange come first, because colour-blind users can tell them apart.
inline constexpr std::array<ImU32, 6> slot_colours{IM_COL32(96, 176, 255, 255), IM_COL32(255, 168, 72, 255),
                                                   IM_COL32(84, 208, 176, 255), IM_COL32(226, 146, 212, 255),
                                                   IM_COL32(214, 206, 96, 255), IM_COL32(168, 152, 255, 255)};
inline constexpr std::array<const char*, 6> slot_names{"A", "B", "C", "D", "E", "F"};
inline constexpr ImU32 plain = IM_COL32(228, 231, 236, 255);
inline constexpr ImU32 muted = IM_COL32(150, 157, 169, 255);
inline constexpr ImU32 faint = IM_COL32(58, 63, 75, 255);
inline constexpr ImU32 backdrop = IM_COL32(11, 12, 15, 255);
inline constexpr ImU32 good = IM_COL32(120, 214, 140, 255);
inline constexpr ImU32 caution = IM_COL32(240, 216, 120, 255);
inline constexpr ImU32 bad = IM_COL32(255, 128, 118, 255);

/// The title font exists only in video frames.
enum class Font { body, heading, large, title };

/// Rebuilds the fonts and the style. Scale 1 suits 1280×720, and `density` is pixels per window unit.
/// `video_letters` is set for video frames, and holds the letters of their captions.
void apply_theme(float scale, float density, const std::optional<std::string>& video_letters);
/// The code points in `words` that the fonts lack.
[[nodiscard]] std::vector<unsigned> missing_letters(const std::string& words);

[[nodiscard]] ImFont* font_of(Font font);
/// A length in units of the text's size, in whole pixels.
[[nodiscard]] float em(float count);
[[nodiscard]] ImU32 faded(ImU32 colour, double opacity);

}  // namespace mipfold::viewer::ui
