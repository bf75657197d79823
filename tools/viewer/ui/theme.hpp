#pragma once

#include <imgui.h>

#include <array>
#include <string_view>

namespace mipfold::viewer::ui {

/// Blue and orange, which stay apart for colour-blind readers too.
inline constexpr std::array<ImU32, 2> side_colours{IM_COL32(96, 176, 255, 255), IM_COL32(255, 168, 72, 255)};
inline constexpr std::array side_names{"A", "B"};
inline constexpr ImU32 plain = IM_COL32(228, 231, 236, 255);
inline constexpr ImU32 muted = IM_COL32(150, 157, 169, 255);
inline constexpr ImU32 good = IM_COL32(120, 214, 140, 255);
inline constexpr ImU32 bad = IM_COL32(255, 128, 118, 255);

enum class Font { body, heading, figure };

/// Rebuilds the fonts and the style. A scale of 1 suits a window of 1600×900.
void apply_theme(float scale);

/// Never a format string, so that a file's name stays as it is.
void text(std::string_view words, ImU32 colour = plain, Font font = Font::body);
[[nodiscard]] float width_of(std::string_view words, Font font);
void wrapped(std::string_view words, ImU32 colour = plain);
/// Explains the widget before it while the mouse rests there.
void tooltip(std::string_view words);

}  // namespace mipfold::viewer::ui
