#pragma once

#include <functional>
#include <string_view>

#include "viewer/ui/theme.hpp"

/// Widgets that know nothing of the view. Text is never a format string or an ID, so any file name is safe.
namespace mipfold::viewer::ui {

[[nodiscard]] inline ImVec2 free_space() { return ImGui::GetContentRegionAvail(); }
[[nodiscard]] inline ImDrawList& draw_list() { return *ImGui::GetWindowDrawList(); }

inline void fill_rect(ImVec2 from, ImVec2 to, ImU32 colour, float rounding = 0) {
  draw_list().AddRectFilled(from, to, colour, rounding);
}
inline constexpr ImGuiWindowFlags no_scrolling =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
/// A child window without a background.
void pane(const char* name, ImVec2 size, const std::function<void()>& draw);

/// A rectangle in screen coordinates.
struct Box {
  ImVec2 corner;
  ImVec2 size;

  /// `x` and `y` go from 0 to 1.
  [[nodiscard]] ImVec2 at(double x, double y) const {
    return {corner.x + size.x * static_cast<float>(x), corner.y + size.y * static_cast<float>(y)};
  }
  [[nodiscard]] ImVec2 end() const { return at(1, 1); }
};
/// Takes this space at the cursor, and fills it.
Box reserve_box(ImVec2 size, ImU32 colour = IM_COL32_BLACK_TRANS);

void text(std::string_view words, ImU32 colour = plain, Font font = Font::body);
/// Text on the line of the widgets that follow it.
void caption(std::string_view words, ImU32 colour = muted);
[[nodiscard]] float width_of(std::string_view words, Font font = Font::body);
void wrapped(std::string_view words, ImU32 colour = plain, Font font = Font::body);
[[nodiscard]] ImVec2 wrapped_size(std::string_view words, float width, Font font);
/// Dear ImGui also breaks lines after a full stop, which would split a number such as 1.15.
[[nodiscard]] std::string broken_at_spaces(std::string words, float width, Font font = Font::body);
/// Replaces the middle with "…" if the text is too wide.
[[nodiscard]] std::string elided(std::string_view words, float width);
void tooltip(std::string_view words);
/// Draws text without taking space. `anchor` is 0 if `at` is its top left, and 1 if it is its top right.
void draw_text(std::string_view words, ImVec2 at, float anchor, ImU32 colour);
/// Text on a dark background, inside the box. `anchor` goes from 0 to 1.
void overlay_text(std::string_view words, const Box& box, ImVec2 anchor = {}, ImU32 colour = plain);

/// Moves to the right end of the line, leaving space for these buttons and `more`.
void align_right(std::initializer_list<std::string_view> labels, float more);
bool button(const char* label, std::string_view help, bool is_on = false);
/// `index` is its ID.
bool list_item(int index, std::string_view words, bool is_selected, std::string_view note = "");

struct Option {
  std::string label;
  std::string_view help{};
};
/// One or more lines of buttons, of which one is on. Returns the one that was clicked.
[[nodiscard]] std::optional<int> button_group(const char* id, const std::vector<Option>& all, int current,
                                              int per_line = 99);

/// Each new value must be verified, which is slow, so it is returned only when the widget is released.
std::optional<int> int_on_release(const char* id, int current, const std::function<void(int&)>& widget);
/// The label of a row in a menu. The widgets after it line up with those of the other rows.
void row_label(const char* label);

}  // namespace mipfold::viewer::ui
