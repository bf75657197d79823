#pragma once

#include <variant>

#include "io/compression.hpp"
#include "lab/why.hpp"
#include "viewer/script.hpp"
#include "viewer/session/status.hpp"

/// What the panels can ask for beyond a change of the view.
namespace mipfold::viewer {

/// Images and folders join the list, shaders fill the slots from `slot` on, and a .toml file is a view.
struct OpenFiles {
  std::vector<std::string> paths;
  int slot = 0;
};
struct SaveFile {
  enum class Kind { view, screenshot, result, copy_to_edit, script, mip_chain };

  Kind kind{};
  int slot = 0;
  std::string path{};
  std::string example{};  ///< If set, the copy is of this and not of the slot's strategy.
  std::optional<io::Compression> compression{};  ///< For a mip chain.
};
struct CopyCommand {};
/// Starts or stops a recording.
struct Record {
  enum class Framing { window, without_controls };
  Framing framing{};
};
struct RunOnce {
  Choice choice;
};
struct RunWhy {
  lab::Pace pace{};
};
struct TraceAgain {};
struct CancelWhy {};
struct Dismiss {};
struct Quit {};

using Action = std::variant<OpenFiles, SaveFile, CopyCommand, Record, RunOnce, RunWhy, TraceAgain, CancelWhy,
                            Dismiss, Quit>;

class Session;

/// What only a window can do.
struct WindowServices {
  std::function<Image()> screenshot;
  std::function<void(const std::string&)> copy_text;
  std::function<bool()> should_stop;  ///< Draws a frame if one is due, and returns whether to cancel.
  std::function<Message(Record::Framing)> record{};
  std::function<const Script&()> recorded_script{};
};

/// A failure becomes the status message. CancelWhy and Quit cannot wait for a step, so the window does them.
void perform(const Action& action, Session& session, const WindowServices& window);

/// The name that the dialog suggests. Except for images and mip chains, its extension is the only one
/// allowed.
[[nodiscard]] std::string default_name(const SaveFile& save, const View& view);

}  // namespace mipfold::viewer
