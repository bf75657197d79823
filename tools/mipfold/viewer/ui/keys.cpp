#include <GLFW/glfw3.h>

#include "viewer/scene/examples.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

struct Shortcut {
  const char* keys;
  const char* does;
  std::vector<KeyPress> presses{};
  /// `which` is the index in `presses`.
  void (*act)(const Frame& frame, int which) = nullptr;
};

std::vector<KeyPress> pressed(KeyPress::Kind kind, const std::vector<int>& codes) {
  std::vector<KeyPress> presses(codes.size(), {kind});
  for (std::size_t i = 0; i < codes.size(); ++i) presses[i].code = codes[i];
  return presses;
}

std::vector<KeyPress> typed(std::string_view keys) {
  return pressed(KeyPress::Kind::character, {keys.begin(), keys.end()});
}

void step_factor(const Frame& frame, int which) {
  // The view may be newer than the task.
  Task task = frame.task();
  if (std::holds_alternative<By>(frame.view.setup.target)) task.target = frame.view.setup.target;
  const int stop = std::clamp<int>(nearest_factor_index(task) + 2 * which - 1, 0, factors.size() - 1);
  frame.change_setup(&Setup::target, By{factors.at(stop)});
}

template <class SimpleAction>
void ask(const Frame& frame, int /*which*/) {
  frame.ask(SimpleAction{});
}

bool next_after(bool value) { return !value; }
template <class Enum>
Enum next_after(Enum value) {
  return static_cast<Enum>((static_cast<std::size_t>(value) + 1) % names_in(value).size());
}

template <auto Field>
void cycle(const Frame& frame, int /*which*/) {
  frame.send(Set<Field>{next_after(frame.view.*Field)});
}

std::span<const Shortcut> shortcuts() {
  using enum KeyPress::Kind;
  static const std::vector<Shortcut> all{
      {"S  W  L  G  D", "Side by side, wipe, flip, grid, difference", typed("swlgdpomj"),
       [](const Frame& frame, int which) { frame.send(ShowMode{static_cast<Mode>(which)}); }},
      {"P  O  M  J", "Passes, reading order, 3D scene, timeline"},
      {"A  I", "In the scene: fly or stop, and tint the mip levels", typed("ai"),
       [](const Frame& frame, int which) {
         which == 0 ? cycle<&View::is_flying>(frame, 0) : cycle<&View::is_tinted>(frame, 0);
       }},
      {"hold Shift", "Show the reference"},
      {"X", "Swap A and B", typed("x"), [](const Frame& frame, int) { frame.send(SwapSides{}); }},
      {"←  →", "Previous or next image",
       pressed(key, {GLFW_KEY_LEFT, GLFW_KEY_RIGHT, GLFW_KEY_PAGE_UP, GLFW_KEY_PAGE_DOWN}),
       [](const Frame& frame, int which) { frame.send(StepImage{2 * (which % 2) - 1}); }},
      {"↑  ↓", "Previous or next face or layer", pressed(key, {GLFW_KEY_UP, GLFW_KEY_DOWN}),
       [](const Frame& frame, int which) { frame.step_slice(2 * which - 1); }},
      {"1 to 9", "Show that image", typed("123456789"),
       [](const Frame& frame, int which) { frame.send(Set<&View::image>{which}); }},
      {"[  ]", "Smaller or larger blocks", typed("[]"), step_factor},
      {",  .", "Previous or next mip level", typed(",."),
       [](const Frame& frame, int which) { frame.send(Set<&View::level>{frame.level() + 2 * which}); }},
      {"wheel,  +  -", "Zoom. At high zoom, texels show their values", typed("-+="),
       [](const Frame& frame, int which) {
         frame.send(Zoom{which == 0 ? 0.5 : 2, frame.view.centre});
       }},
      {"drag", "Pan"},
      {"F, double-click", "Fit the image", typed("f"),
       [](const Frame& frame, int) { frame.send(Set<&View::zoom>{1}); }},
      {"C", "Show the next channel alone", typed("c"), cycle<&View::channel>},
      {"T", "Show alpha over a checkerboard, or ignore it", typed("t"), cycle<&View::backdrop>},
      {"E  Shift+E  R", "Raise, lower or reset the exposure", typed("eEr"),
       [](const Frame& frame, int which) {
         frame.send(Set<&View::exposure>{which == 2 ? 0 : frame.view.exposure + 0.5 - which});
       }},
      {"V", "Move the source", typed("v"), cycle<&View::is_moving>},
      {"B  N", "Step the animation back or forward", typed("bn"),
       [](const Frame& frame, int which) { frame.send(StepAnimation{2 * which - 1}); }},
      {"K", "Play or stop the animation", typed("k"), cycle<&View::is_playing>},
      {"H", "Flush the cache before each run, or keep it", typed("h"),
       [](const Frame& frame, int) {
         frame.change_setup(&Setup::cache, next_after(frame.view.setup.cache));
       }},
      {"Space", "Pause", typed(" "), cycle<&View::is_paused>},
      {"Tab", "Show the next chart, or none", pressed(key, {GLFW_KEY_TAB}), cycle<&View::panel>},
      {"Ctrl+O, or drop", "Open images, shaders or a view", pressed(control_key, {GLFW_KEY_O}),
       [](const Frame& frame, int) { ask_for_path(frame, OpenFiles{}); }},
      {"Ctrl+S  P  R", "Save the view, a screenshot or A's result",
       pressed(control_key, {GLFW_KEY_S, GLFW_KEY_P, GLFW_KEY_R}),
       [](const Frame& frame, int which) {
         ask_for_path(frame, SaveFile{static_cast<SaveFile::Kind>(which)});
       }},
      {"F9  F10", "Record or stop, with or without the controls", pressed(key, {GLFW_KEY_F9, GLFW_KEY_F10}),
       [](const Frame& frame, int which) { frame.ask(Record{static_cast<Record::Framing>(which)}); }},
      {"Ctrl+T", "Save the recording as a script", pressed(control_key, {GLFW_KEY_T}),
       [](const Frame& frame, int) { ask_for_path(frame, SaveFile{SaveFile::Kind::script}); }},
      {"Ctrl+C", "Copy the command line", pressed(control_key, {GLFW_KEY_C}), ask<CopyCommand>},
      {"Ctrl+Q", "Quit", pressed(control_key, {GLFW_KEY_Q}), ask<Quit>},
      {"?", "Show this list", typed("?"),
       [](const Frame& frame, int) { frame.state.shows_keys = !frame.state.shows_keys; }},
      {"Esc", "Close this list, a menu or a message", pressed(key, {GLFW_KEY_ESCAPE}),
       [](const Frame& frame, int) {
         frame.state.shows_keys = false;
         frame.ask(Dismiss{});
       }}};
  return all;
}

}  // namespace

void read_keys(const Frame& frame) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool is_typing = frame.state.dialog || io.WantTextInput;
  if (const bool shows_reference = io.KeyShift && !is_typing; shows_reference != frame.view.shows_reference)
    frame.send(Set<&View::shows_reference>{shows_reference});
  if (is_typing) return;
  for (KeyPress press : frame.presses) {
    // E is the only shortcut whose capital means something else.
    if (press.kind == KeyPress::Kind::character && press.code >= 'A' && press.code <= 'Z' &&
        press.code != 'E')
      press.code += 'a' - 'A';
    for (const Shortcut& shortcut : shortcuts())
      if (const auto found = std::ranges::find(shortcut.presses, press); found != shortcut.presses.end())
        shortcut.act(frame, static_cast<int>(found - shortcut.presses.begin()));
  }
}

bool close_on_escape(const Frame& frame) {
  if (std::ranges::count(frame.presses, KeyPress{KeyPress::Kind::key, GLFW_KEY_ESCAPE}) == 0) return false;
  ImGui::CloseCurrentPopup();
  return true;
}

void keys_window(const Frame& frame) {
  if (!frame.state.shows_keys) return;
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_PopupBg));
  ImGui::Begin("Keys", &frame.state.shows_keys,
               ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse);
  for (const Shortcut& shortcut : shortcuts()) {
    text(shortcut.keys, slot_colours.front());
    ImGui::SameLine(em(10));
    text(shortcut.does);
  }
  ImGui::End();
  ImGui::PopStyleColor();
}

}  // namespace mipfold::viewer::ui
