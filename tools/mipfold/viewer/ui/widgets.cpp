#include "viewer/ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace mipfold::viewer::ui {

void text(std::string_view words, ImU32 colour, Font font) {
  push_font(font_of(font));
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(words.data(), words.data() + words.size());
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

ImVec2 wrapped_size(std::string_view words, float width, Font font) {
  return font_of(font)->CalcTextSizeA(size_of(*font_of(font)), FLT_MAX, width, words.data(),
                                      words.data() + words.size());
}

float width_of(std::string_view words, Font font) { return wrapped_size(words, 0, font).x; }

std::string broken_at_spaces(std::string words, float width, Font font) {
  std::size_t line = 0;
  for (std::size_t gap = words.find_first_of(" \n"); gap != std::string::npos;) {
    const std::size_t next = words.find_first_of(" \n", gap + 1);
    if (width_of(std::string_view(words).substr(0, next).substr(line), font) > width) words[gap] = '\n';
    if (words[gap] == '\n') line = gap + 1;
    gap = next;
  }
  return words;
}

void wrapped(std::string_view words, ImU32 colour, Font font) {
  ImGui::PushTextWrapPos(0);
  text(words, colour, font);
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

void caption(std::string_view words, ImU32 colour) {
  ImGui::AlignTextToFramePadding();
  text(words, colour);
  ImGui::SameLine();
}

std::string elided(std::string_view words, float width) {
  if (width_of(words) <= width) return std::string(words);
  const auto starts_letter = [&](std::size_t at) { return (words[at] & 0xc0) != 0x80; };
  for (std::size_t kept = std::min<std::size_t>(words.size() / 2, 200); kept > 1; --kept) {
    std::size_t head = kept;
    std::size_t tail = words.size() - kept;
    while (head > 0 && !starts_letter(head)) --head;
    while (tail + 1 < words.size() && !starts_letter(tail)) ++tail;
    std::string shorter = std::string(words.substr(0, head)).append("…").append(words.substr(tail));
    if (width_of(shorter) <= width) return shorter;
  }
  return "…";
}

void draw_text(std::string_view words, ImVec2 at, float anchor, ImU32 colour) {
  at.x = std::round(at.x - anchor * ImGui::CalcTextSize(words.data(), words.data() + words.size()).x);
  draw_list().AddText(at, colour, words.data(), words.data() + words.size());
}

void pane(const char* name, ImVec2 size, const std::function<void()>& draw) {
  ImGui::BeginChild(name, size, false, no_scrolling | ImGuiWindowFlags_NoBackground);
  draw();
  ImGui::EndChild();
}

Box reserve_box(ImVec2 size, ImU32 colour) {
  const Box box{ImGui::GetCursorScreenPos(), size};
  ImGui::Dummy(size);
  fill_rect(box.corner, box.end(), colour);
  return box;
}

void overlay_text(std::string_view words, const Box& box, ImVec2 anchor, ImU32 colour) {
  const ImVec2 at = box.at(anchor.x, anchor.y);
  const ImVec2 size(width_of(words) + em(0.8F), em(1.4F));
  const ImVec2 corner(std::round(at.x - anchor.x * size.x), std::round(at.y - anchor.y * size.y));
  fill_rect(corner, {corner.x + size.x, corner.y + size.y}, faded(backdrop, 0.8));
  draw_text(words, {corner.x + em(0.4F), corner.y + em(0.2F)}, 0, colour);
}

void align_right(std::initializer_list<std::string_view> labels, float more) {
  for (const std::string_view label : labels)
    more += std::ceil(width_of(label)) + 2 * ImGui::GetStyle().FramePadding.x;
  ImGui::SameLine(
      std::max(ImGui::GetItemRectMax().x + em(0.5F), ImGui::GetWindowContentRegionMax().x - more));
}

bool button(const char* label, std::string_view help, bool is_on) {
  for (const ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered})
    ImGui::PushStyleColor(part, is_on ? IM_COL32(205, 212, 224, 255) : ImGui::GetColorU32(part));
  ImGui::PushStyleColor(ImGuiCol_Text, is_on ? backdrop : plain);
  const bool is_clicked = ImGui::Button(label);
  ImGui::PopStyleColor(3);
  if (!help.empty()) tooltip(help);
  return is_clicked;
}

bool list_item(int index, std::string_view words, bool is_selected, std::string_view note) {
  ImGui::PushID(index);
  const float left = ImGui::GetCursorPosX();
  const bool is_clicked = ImGui::Selectable("##item", is_selected);
  ImGui::SameLine(left);
  text(words);
  if (!note.empty()) {
    ImGui::SameLine(left + std::max(em(10.5F), width_of(words) + em(1)));
    text(note, muted);
  }
  ImGui::PopID();
  return is_clicked;
}

std::optional<int> button_group(const char* id, const std::vector<Option>& all, int current, int per_line) {
  std::optional<int> clicked;
  ImGui::PushID(id);
  const float left = ImGui::GetCursorPosX();
  for (int i = 0; i < std::ssize(all); ++i) {
    i % per_line > 0 ? ImGui::SameLine(0, 2) : ImGui::SetCursorPosX(left);
    if (button(all[i].label.c_str(), all[i].help, i == current)) clicked = i;
  }
  ImGui::PopID();
  return clicked;
}

std::optional<int> int_on_release(const char* id, int current, const std::function<void(int&)>& widget) {
  const ImGuiID key = ImGui::GetID(id);
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  int value = storage.GetInt(key, -1) >= 0 ? storage.GetInt(key) : current;
  ImGui::PushID(id);
  widget(value);
  ImGui::PopID();
  storage.SetInt(key, ImGui::IsItemActive() ? std::max(value, 0) : -1);
  return ImGui::IsItemDeactivatedAfterEdit() ? std::optional(value) : std::nullopt;
}

void row_label(const char* label) {
  caption(label, plain);
  ImGui::SameLine(em(7.5F));
}

}  // namespace mipfold::viewer::ui
