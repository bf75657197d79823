#include "viewer/session/actions.hpp"

#include "batch/batch.hpp"
#include "io/files.hpp"
#include "io/image_names.hpp"
#include "io/write_image.hpp"
#include "platform/paths.hpp"
#include "runtime/choices.hpp"
#include "user/user_shader.hpp"
#include "viewer/command_line.hpp"
#include "viewer/script_file.hpp"
#include "viewer/session/session.hpp"

namespace mipfold::viewer {
namespace {

struct Perform {
  Session& session;
  const WindowServices& window;
  const View view = session.view().copy();
  Message& message = session.status().message;

  void send(const Command& command) const { session.view().send(command); }

  void operator()(const OpenFiles& open) const {
    message = {};
    std::vector<std::string> images;
    int slot = open.slot;
    for (const std::string& path : open.paths) {
      if (io::extension_of(path) == ".toml")
        send(ReplaceView{load_view(path)});
      else if (shader_kind_of_file(path))
        send(PickStrategy{slot++, open_choice(path)});
      else
        images.push_back(path);
    }
    send(AddImages{io::expand_folders(images)});
  }

  void operator()(const SaveFile& save) const {
    using Kind = SaveFile::Kind;
    if (save.kind == Kind::script && window.recorded_script().scenes.empty())
      fail(ErrorCode::bad_request,
           "There is no script to save, because nothing has been recorded. Press F9 to record.");
    const bool is_picture = save.kind == Kind::result || save.kind == Kind::screenshot ||
                            (save.kind == Kind::mip_chain && io::extension_of(save.path) == ".dds");
    if (const std::string wanted = io::extension_of(default_name(save, view));
        !is_picture && io::extension_of(save.path) != wanted)
      io::cannot_write(save.path,
                       "it must be a " + wanted + (save.kind == Kind::mip_chain ? " or .dds file" : " file"));
    io::Inputs(files_of(view)).protect_from(save.path);
    const std::string saved = platform::absolute_path(save.path).string();
    message = {"Saved " + saved + write(save)};
  }

  void operator()(CopyCommand /*copy*/) const {
    std::string command = command_for(view);
    if (const std::string& device = session.devices().options().gl_device; !device.empty())
      command += " " + command_line(std::vector<std::string>{"--gl-device", device});
    window.copy_text(command);
    message = {"Copied: " + command};
  }
  void operator()(Record record) const { message = window.record(record.framing); }
  void operator()(const RunOnce& run) const { session.run_once(run.choice); }
  void operator()(RunWhy run) const { session.run_why(run.pace, window.should_stop); }
  void operator()(TraceAgain /*trace*/) const { session.forget_timelines(); }
  void operator()(CancelWhy /*cancel*/) const {}
  void operator()(Dismiss /*dismiss*/) const { message = {}; }
  void operator()(Quit /*quit*/) const {}

  // Each returns what to add to the message.
  [[nodiscard]] std::string write(const SaveFile& save) const {
    if (save.kind == SaveFile::Kind::result) return write_result(save);
    if (save.kind == SaveFile::Kind::mip_chain) return write_chain(save);
    if (save.kind == SaveFile::Kind::script) return write_script(save);
    if (save.kind == SaveFile::Kind::copy_to_edit) return write_copy(save);
    if (save.kind == SaveFile::Kind::screenshot) io::write_image(save.path, window.screenshot().view());
    if (save.kind == SaveFile::Kind::view) save_view(save.path, view);
    return "";
  }

  [[nodiscard]] std::string write_result(const SaveFile& save) const {
    const Snapshot& snapshot = session.snapshot();
    const SlotState slot = snapshot.slot(view, save.slot);
    if (!slot.details.pixels || slot.result.value().status != Result::Status::ok)
      io::cannot_write(save.path, slot.choice.name() + " has no result");
    std::string losses;
    for (const std::string& loss :
         io::write_image(save.path, slot.details.pixels->view(),
                         {slot.choice.own_rules().over(snapshot.setup.rules), snapshot.source->metadata()}))
      losses += ". " + loss;
    return losses;
  }

  // It is `mipfold reduce --mips`, so the view's target and the moving of its source make no difference.
  [[nodiscard]] std::string write_chain(const SaveFile& save) const {
    const Choice& choice = view.slots.at(save.slot);
    const Rules rules = view.rules_of(save.slot);
    std::string notes;
    const auto note = [&](const std::string& words) { notes += ". " + words; };
    batch::Batch work(
        {{view.image_name()},
         {save.path, true},
         {Mips{}, rules},
         view.setup.format,
         choice,
         {view.setup.part.layer},
         {.compression = save.compression}},
        [&]() -> Devices& { return session.devices(); }, note);
    batch::Outcome done;
    work.run([&](std::size_t /*input*/, const batch::Outcome& outcome) { done = outcome; });
    if (done.error && done.error->code() == ErrorCode::unsupported)
      fail(ErrorCode::unsupported,
           "Nothing was saved. Choose another strategy for the mip chain, such as auto. {}",
           done.error->what());
    if (done.error) throw Error(*done.error);
    std::ranges::for_each(done.warnings, note);
    return ": " + done.work + notes;
  }

  [[nodiscard]] std::string write_script(const SaveFile& save) const {
    save_script(save.path, window.recorded_script());
    return ". `mipfold record` renders it at any size.";
  }

  [[nodiscard]] std::string write_copy(const SaveFile& save) const {
    const Choice old = save.example.empty() ? view.slots.at(save.slot) : open_choice(save.example);
    const Strategy& strategy = old.strategy();
    const SourceImage& source = *session.snapshot().source;
    const Task task = view.setup.tasks_for(source.image(), source.metadata())(old.own_rules());
    io::write_file(save.path, strategy.file
                                  ? strategy.file->text
                                  : copy_of(old, task, session.devices().limits(strategy.api, task.format)));
    // A copy of a built-in has the knobs' values written into it.
    send(PickStrategy{
        save.slot, open_choice(save.path + (strategy.file ? old.settings() : "")).with(old.chosen_rules())});
    return ". Open it in your editor. The viewer reloads it whenever you save.";
  }
};

}  // namespace

void perform(const Action& action, Session& session, const WindowServices& window) {
  try {
    std::visit(Perform{session, window}, action);
  } catch (const std::exception& error) {
    session.status().message = {error.what(), Message::Kind::error};
  }
}

std::string default_name(const SaveFile& save, const View& view) {
  if (save.kind == SaveFile::Kind::view) return "view.toml";
  if (save.kind == SaveFile::Kind::script) return "script.toml";
  if (save.kind == SaveFile::Kind::mip_chain)
    return io::is_pattern(view.image_name())
               ? "mips.ktx2"
               : std::filesystem::path(view.image_name()).stem().string() + "_mips.ktx2";
  if (save.kind != SaveFile::Kind::copy_to_edit)
    return save.kind == SaveFile::Kind::screenshot ? "screenshot.png" : "result.png";
  if (!save.example.empty()) return "my_" + save.example.substr(example_prefix.size());
  const Strategy& strategy = view.slots.at(save.slot).strategy();
  if (strategy.file) return "my_" + strategy.name.substr(strategy.name.find_last_of("/:") + 1);
  return fmt::format("my_{}{}", strategy.name.substr(strategy.name.find('.') + 1),
                     extension_of(strategy.shader_kind.value()));
}

}  // namespace mipfold::viewer
