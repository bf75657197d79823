#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

void file_menu(const Frame& frame) {
  using enum SaveFile::Kind;
  if (ImGui::MenuItem("Open an image, a shader or a view…", "Ctrl+O")) ask_for_path(frame, OpenFiles{});
  if (ImGui::MenuItem("Save the view…", "Ctrl+S")) ask_for_path(frame, SaveFile{view});
  if (ImGui::MenuItem("Save A's result…", "Ctrl+R")) ask_for_path(frame, SaveFile{result});
  if (ImGui::MenuItem("Save A's mip chain…")) ask_for_path(frame, SaveFile{mip_chain, 0});
  if (ImGui::MenuItem("Save B's mip chain…")) ask_for_path(frame, SaveFile{mip_chain, 1});
  if (ImGui::MenuItem("Save a screenshot…", "Ctrl+P")) ask_for_path(frame, SaveFile{screenshot});
  const bool is_recording = frame.state.is_recording;
  if (ImGui::MenuItem(is_recording ? "Stop recording" : "Record the window", "F9"))
    frame.ask(Record{Record::Framing::window});
  if (ImGui::MenuItem("Record without the controls", "F10", false, !is_recording))
    frame.ask(Record{Record::Framing::without_controls});
  if (ImGui::MenuItem("Save the recording as a script…", "Ctrl+T")) ask_for_path(frame, SaveFile{script});
  if (ImGui::MenuItem("Copy the command line", "Ctrl+C")) frame.ask(CopyCommand{});
  if (ImGui::MenuItem("Quit", "Ctrl+Q")) frame.ask(Quit{});
}

std::optional<int> side_field(const char* id, int current) {
  ImGui::SetNextItemWidth(em(4));
  const auto typed = int_on_release(id, current, [](int& value) { ImGui::InputInt("##side", &value, 0); });
  ImGui::SameLine();
  return typed;
}

void target_controls(const Frame& frame) {
  const Target& target = frame.view.setup.target;
  const Task& task = frame.task();
  const Size size = frame.footprint().target();
  const auto set = [&](const Target& wanted) { frame.change_setup(&Setup::target, wanted); };
  const std::vector<Option> kinds{{"To", "Reduce to an exact size."},
                                  {"Fit", "Set the longer side, and keep the aspect ratio."},
                                  {"By", "Average blocks of N×N texels. Keys: [ and ]"},
                                  {"Mips", "Make every mip level. Comma and full stop choose the level."}};
  caption("Reduce");
  const int nearest = nearest_factor_index(task);
  const std::array<Target, 4> alike{To{size}, Fit{std::max(size.width, size.height)}, By{factors.at(nearest)},
                                    Mips{}};
  if (const auto kind = button_group("target", kinds, static_cast<int>(target.index()))) set(alike.at(*kind));
  ImGui::SameLine();
  const float end = ImGui::GetCursorPosX() + em(12);
  ImGui::SetNextItemWidth(em(11));
  if (const auto* by = std::get_if<By>(&target)) {
    const auto stop = int_on_release("factor", nearest, [&](int& value) {
      const auto label = fmt::format("blocks of {0}×{0}", value == nearest ? by->factor : factors.at(value));
      ImGui::SliderInt("##factor", &value, 0, factors.size() - 1, label.c_str(), ImGuiSliderFlags_NoInput);
    });
    if (stop) set(By{factors.at(*stop)});
  } else if (const auto* to = std::get_if<To>(&target)) {
    if (const auto width = side_field("width", to->size.width)) set(To{{*width, to->size.height}});
    caption("×");
    if (const auto height = side_field("height", to->size.height)) set(To{{to->size.width, *height}});
  } else if (const auto* fit = std::get_if<Fit>(&target)) {
    if (const auto side = side_field("side", fit->side)) set(Fit{*side});
  } else {
    int level = frame.level() + 1;
    if (ImGui::SliderInt("##level", &level, 1, static_cast<int>(task.levels.size()), "show level %d",
                         ImGuiSliderFlags_NoInput))
      frame.send(Set<&View::level>{level});
  }
  ImGui::SameLine(end);
}

void rules_menu(const Frame& frame) {
  const Setup& current = frame.view.setup;
  text("These set all sides together. Knobs sets one side alone.", muted);
  rule_rows(frame, std::nullopt);
  row_label("Format");
  const std::string format = current.format ? to_string(*current.format) : "same as the image";
  ImGui::SetNextItemWidth(em(16));
  if (!ImGui::BeginCombo("##format", format.c_str(), ImGuiComboFlags_HeightLarge)) return;
  if (ImGui::Selectable("same as the image", !current.format)) frame.change_setup(&Setup::format, {});
  for (const NamedFormat& named : named_formats())
    if (ImGui::Selectable(named.name.c_str(), named.format == current.format))
      frame.change_setup(&Setup::format, named.format);
  ImGui::EndCombo();
}

void opencl_menu(const Frame& frame) {
  const Setup& current = frame.view.setup;
  const auto& names = frame.snapshot.opencl_names;
  if (names.empty()) return text("No OpenCL device works here. `mipfold doctor` says why.", muted);
  const std::vector<Option> kinds{{"auto", "Use the first transport that works."},
                                  {"gl-sharing", "OpenCL uses the OpenGL textures directly."},
                                  {"external-memory", "Both APIs use memory that Vulkan allocates."},
                                  {"host-copy", "The pixels are copied through host memory."}};
  row_label("Transport");
  if (const auto kind =
          button_group("transport", kinds, current.transport ? static_cast<int>(*current.transport) + 1 : 0))
    frame.change_setup(&Setup::transport,
                       *kind == 0 ? std::nullopt : std::optional(transport_kinds.at(*kind - 1)));
  row_label("Frames late");
  late_buttons(frame);
  ImGui::Separator();
  for (int index = -1; index < std::ssize(names); ++index) {
    const std::string value = index < 0 ? "" : std::to_string(index);
    if (list_item(index, index < 0 ? "The first that works" : names[index], value == current.cl_device))
      frame.change_setup(&Setup::cl_device, value);
  }
}

}  // namespace

void late_buttons(const Frame& frame) {
  std::vector<Option> counts;
  for (int late = 0; late <= max_late_frames; ++late)
    counts.push_back(
        {std::to_string(late),
         "Take OpenCL's result this many frames later, so that the GPU changes between the APIs less "
         "often. It affects the time between frames, and not the pictures."});
  if (const auto late = button_group("late", counts, frame.view.setup.late))
    frame.change_setup(&Setup::late, *late);
}

void menu_button(const Frame& frame, const char* label, std::string_view help, bool is_on,
                 const std::function<void()>& draw) {
  if (button(label, help, is_on)) ImGui::OpenPopup(label);
  // A menu's size is known from the frame before. It opens below its button, unless it would leave the
  // window.
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  ImGui::PushID(label);
  const ImGuiID width = ImGui::GetID("width");
  const ImGuiID height = ImGui::GetID("height");
  ImGui::PopID();
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({std::min(ImGui::GetItemRectMin().x, window.x - storage.GetFloat(width)),
                           std::min(ImGui::GetItemRectMax().y + 2, window.y - storage.GetFloat(height))});
  if (!ImGui::BeginPopup(label)) return;
  storage.SetFloat(width, ImGui::GetWindowWidth());
  storage.SetFloat(height, ImGui::GetWindowHeight());
  draw();
  close_on_escape(frame);
  ImGui::EndPopup();
}

void top_bar(const Frame& frame) {
  menu_button(frame, "File", "", false, [&] { file_menu(frame); });
  ImGui::SameLine(0, em(1.5F));
  question_buttons(frame);
  software_notice(frame);
  align_right({"Keys"}, 0);
  if (button("Keys", "Key: ?")) frame.state.shows_keys = true;
}

void toolbar(const Frame& frame) {
  const View& view = frame.view;
  const auto menu = [&](const char* label, std::string_view help, bool is_on, void (*draw)(const Frame&)) {
    menu_button(frame, label, help, is_on, [&] { draw(frame); });
    ImGui::SameLine();
  };
  target_controls(frame);
  menu("Rules", "Sets the filter, edges, colour space, alpha, operation and texture format.",
       view.setup.rules != Rules{} || view.setup.format, rules_menu);
  menu("OpenCL", "Sets the OpenCL device, and how textures reach it.",
       view.setup.transport || !view.setup.cl_device.empty() || view.setup.late != 0, opencl_menu);
  const bool flushes = view.setup.cache == MeasureOptions::Cache::cold;
  if (button("Flush the cache",
             "Flush it before each run, as if the texture had not been used lately. The command line calls "
             "that cold, and the opposite hot. Key: H",
             flushes))
    frame.change_setup(&Setup::cache, flushes ? MeasureOptions::Cache::hot : MeasureOptions::Cache::cold);

  align_right({"Move the source", "Pause", "Charts"}, 2 * ImGui::GetStyle().ItemSpacing.x);
  toggle_button<&View::is_moving>(frame, "Move the source",
                                  "Scroll the source. A wrong result flickers. Key: V");
  ImGui::SameLine();
  toggle_button<&View::is_paused>(frame, "Pause", "Stop timing and animation. Key: Space");
  ImGui::SameLine();
  if (button("Charts", "Show or hide the panel at the right. Key: Tab", view.panel != Panel::hidden))
    frame.send(Set<&View::panel>{view.panel == Panel::hidden ? Panel::ranking : Panel::hidden});
}

}  // namespace mipfold::viewer::ui
