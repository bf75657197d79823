#include <utility>

#include "core/names.hpp"
#include "io/image_names.hpp"
#include "platform/paths.hpp"
#include "viewer/ui/panels.hpp"

namespace mipfold::viewer::ui {
namespace {

namespace fs = std::filesystem;

void type_into(FileDialog& dialog, std::string_view words) {
  dialog.typed = {};
  words.copy(dialog.typed.data(), dialog.typed.size() - 1);
  dialog.wants_focus = true;
}

void enter_folder(FileDialog& dialog, const fs::path& folder) {
  std::error_code unreadable;
  dialog.folder = platform::resolved_path(folder);
  dialog.names = {"../"};
  for (const auto& entry : fs::directory_iterator(dialog.folder, unreadable)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.')) dialog.names.push_back(entry.is_directory(unreadable) ? name + '/' : name);
  }
  std::sort(dialog.names.begin() + 1, dialog.names.end(), [](const std::string& a, const std::string& b) {
    return std::pair(!a.ends_with('/'), lower_case(a)) < std::pair(!b.ends_with('/'), lower_case(b));
  });
  const std::vector<std::string> drives = platform::drives();
  if (!dialog.folder.has_relative_path())
    dialog.names.insert(dialog.names.begin() + 1, drives.begin(), drives.end());
}

// Returns whether the action was sent.
bool submit(const Frame& frame, FileDialog& dialog, std::string name) {
  // Explorer's "Copy as path" adds quotes.
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
  const fs::path path = platform::path_in(dialog.folder, name);
  std::error_code missing;
  auto* save = std::get_if<SaveFile>(&dialog.action);
  if (!name.empty() && fs::is_directory(path, missing)) {
    enter_folder(dialog, path);
    type_into(dialog, save != nullptr ? default_name(*save, frame.view) : "");
    return false;
  }
  dialog.wants_focus = true;
  if (save == nullptr) {
    frame.ask(
        OpenFiles{{io::is_pattern(name) ? name : path.string()}, std::get<OpenFiles>(dialog.action).slot});
    return true;
  }
  if (name.empty()) return false;
  save->path =
      path.string() + (path.has_extension() ? "" : io::extension_of(default_name(*save, frame.view)));
  if (fs::exists(save->path, missing) && std::exchange(dialog.replacing, save->path) != save->path)
    return false;
  frame.ask(*save);
  return true;
}

void compression_choice(std::optional<io::Compression>& chosen) {
  if (ImGui::RadioButton("Uncompressed", !chosen)) chosen.reset();
  for (const std::string_view name : names_in(io::Compression{})) {
    const io::Compression compression = io::parse_compression(name);
    ImGui::SameLine();
    if (ImGui::RadioButton(upper_case(name).c_str(), chosen == compression)) chosen = compression;
  }
}

std::string dialog_title(const SaveFile* save) {
  if (save == nullptr) return "Open an image, a shader or a view";
  const char* side = slot_names.at(save->slot);
  switch (save->kind) {
    case SaveFile::Kind::view: return "Save the view";
    case SaveFile::Kind::screenshot: return "Save a screenshot";
    case SaveFile::Kind::result: return fmt::format("Save {}'s result", side);
    case SaveFile::Kind::copy_to_edit: return "Save a copy to edit";
    case SaveFile::Kind::script: return "Save the recording as a script";
    case SaveFile::Kind::mip_chain: break;
  }
  return fmt::format("Save {}'s mip chain, as .ktx2 or .dds", side);
}

// Returns whether the dialog should close.
bool dialog_body(const Frame& frame, FileDialog& dialog) {
  auto* save = std::get_if<SaveFile>(&dialog.action);
  const bool saves = save != nullptr;
  std::optional<std::string> chosen;
  text(elided(dialog.folder.string(), em(38)), muted);
  ImGui::BeginChild("names", {em(38), em(20)});
  for (int index = 0; index < std::ssize(dialog.names); ++index) {
    const std::string& name = dialog.names[index];
    if (!list_item(index, name, false)) continue;
    if (saves && !name.ends_with('/'))
      type_into(dialog, name);
    else
      chosen = name;
  }
  ImGui::EndChild();
  if (saves && save->kind == SaveFile::Kind::mip_chain) {
    compression_choice(frame.state.compression);
    save->compression = frame.state.compression;
  }
  if (std::exchange(dialog.wants_focus, false)) ImGui::SetKeyboardFocusHere();
  ImGui::SetNextItemWidth(em(38));
  const bool has_entered =
      ImGui::InputTextWithHint("##path", "A name or a path", dialog.typed.data(), dialog.typed.size(),
                               ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  if (ImGui::IsItemEdited()) dialog.replacing.clear();
  const char* label = !dialog.replacing.empty()   ? "Replace"
                      : saves                     ? "Save"
                      : dialog.typed.front() == 0 ? "Open this folder's images"
                                                  : "Open";
  if (ImGui::Button(label) || has_entered) chosen = dialog.typed.data();
  ImGui::SameLine();
  if (ImGui::Button("Cancel") || close_on_escape(frame)) return true;
  if (!dialog.replacing.empty()) {
    ImGui::SameLine();
    text(elided(short_name(dialog.replacing), em(20)) + " already exists.", bad);
  }
  return chosen && submit(frame, dialog, *chosen);
}

}  // namespace

void ask_for_path(const Frame& frame, const std::variant<OpenFiles, SaveFile>& action) {
  const auto* save = std::get_if<SaveFile>(&action);
  // The action then says that there is nothing to save, before the user has chosen a name.
  if (save != nullptr && save->kind == SaveFile::Kind::script && !frame.state.has_recorded)
    return frame.ask(*save);
  FileDialog& dialog = frame.state.dialog.emplace(FileDialog{action, {}});
  enter_folder(dialog, frame.state.folder);
  if (save != nullptr) type_into(dialog, default_name(*save, frame.view));
}

void file_dialog(const Frame& frame) {
  auto& dialog = frame.state.dialog;
  if (!dialog) return;
  const std::string title = dialog_title(std::get_if<SaveFile>(&dialog->action));
  ImGui::OpenPopup(title.c_str());
  ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), ImGuiCond_Always, {0.5F, 0.5F});
  if (!ImGui::BeginPopupModal(title.c_str(), nullptr, ImGuiWindowFlags_AlwaysAutoResize)) return;
  if (dialog_body(frame, *dialog)) {
    frame.state.folder = dialog->folder;
    dialog.reset();
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

}  // namespace mipfold::viewer::ui
