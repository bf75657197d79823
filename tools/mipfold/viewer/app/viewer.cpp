#include "viewer/app/viewer.hpp"

#include <GLFW/glfw3.h>

#include <future>
#include <utility>

#include "io/utf8.hpp"
#include "platform/signals.hpp"
#include "platform/terminal.hpp"

namespace mipfold::viewer {
namespace {

constexpr double idle_after_seconds = 0.7;
constexpr double file_poll_seconds = 0.2;

std::string title_of(const View& view, const Snapshot& snapshot) {
  if (!snapshot.source) return "mipfold";
  return fmt::format("mipfold: {} against {}, {}, {}, {}", view.slots[0].name(), view.slots[1].name(),
                     describe(snapshot.run.task), name_of(view.mode), snapshot.source->name());
}

}  // namespace

Viewer::Viewer(Devices& devices, Window* window, std::optional<Size> size, View view, double budget_seconds)
    : window_(window),
      view_(std::move(view)),
      screen_(devices.gl(), window, size.value_or(default_size)),
      session_(devices, ViewHandle(view_), budget_seconds, [this] { tick(); }),
      recorder_(devices) {
  if (window_ == nullptr) return;
  window_->show();
  devices.offload = [this](const std::function<void()>& work) { offload(work); };
}

Viewer::~Viewer() { session_.devices().offload = run_here; }

void Viewer::draw_frame() {
  const double now = glfwGetTime();
  // After a long step, an animation goes on from where it was.
  update(view_, AdvanceTime{std::min(now - std::exchange(last_frame_, now), 0.25)});
  if (screen_.has_pending_input()) last_input_ = now;
  frames_to_draw_ = screen_.has_pending_input() ? 3 : std::max(frames_to_draw_ - 1, 0);
  const ui::Outbox outbox = screen_.draw(view_, snapshot(), status());
  recorder_.add_frame(view_, snapshot(), status(), screen_.pixels());
  before_swap();
  glfwSwapBuffers(window_->handle());
  if (const std::string title = title_of(view_, snapshot()); std::exchange(title_, title) != title)
    glfwSetWindowTitle(window_->handle(), io::as_utf8(title).c_str());
  for (const Command& command : outbox.commands) update(view_, command);
  for (const Action& action : outbox.actions) {
    if (std::holds_alternative<Quit>(action)) glfwSetWindowShouldClose(window_->handle(), GLFW_TRUE);
    is_cancelled_ = std::holds_alternative<CancelWhy>(action) ||
                    (is_cancelled_ && !std::holds_alternative<RunWhy>(action));
    actions_.push_back(action);
  }
}

Message Viewer::record(Record::Framing framing) {
  // Ctrl-C must not end the program before the video is finished.
  platform::defer_interrupt(platform::Deferred::ctrl_c_and_terminate);
  screen_.set_recording(!recorder_.is_running());
  if (!recorder_.is_running()) return recorder_.start(framing, screen_.pixels());
  status().message = {"Saving the video…"};
  frames_to_draw_ = 3;
  return recorder_.stop(view_);
}

// A slow step draws only for input and the progress bar, because a software renderer competes for the CPU.
void Viewer::tick() {
  if (window_ == nullptr) return;
  glfwPollEvents();
  if (screen_.has_pending_input() || frames_to_draw_ > 0 || glfwGetTime() - last_frame_ > 0.2) draw_frame();
}

void Viewer::offload(const std::function<void()>& work) {
  auto done = std::async(std::launch::async, work);
  while (done.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready) tick();
  done.get();
}

void Viewer::iterate() {
  glfwPollEvents();
  const double now = glfwGetTime();
  const WindowServices window{
      [this] { return screen_.capture(view_, snapshot(), status()); },
      [this](const std::string& text) { glfwSetClipboardString(window_->handle(), text.c_str()); },
      [this] {
        tick();
        return is_cancelled_ || glfwWindowShouldClose(window_->handle()) == GLFW_TRUE;
      },
      [this](Record::Framing framing) { return record(framing); },
      [this]() -> const Script& { return recorder_.script(); }};
  bool has_changed = !actions_.empty();
  for (const Action& action : std::exchange(actions_, {})) perform(action, session_, window);
  if (now - last_poll_ > file_poll_seconds) {
    last_poll_ = now;
    gl::check_not_lost();
    has_changed |= session_.reload_files();
  }
  const User resting = recorder_.is_running() ? User::recording : User::idle;
  has_changed |= session_.advance(now - last_input_ < idle_after_seconds ? User::busy : resting);
  if (has_changed && view_.is_paused) frames_to_draw_ = 3;
  if (has_changed || frames_to_draw_ > 0 || recorder_.is_running() || screen_.has_pending_input())
    draw_frame();
  else
    glfwWaitEventsTimeout(1.1 * file_poll_seconds);
}

void Viewer::run() {
  while (glfwWindowShouldClose(window_->handle()) == GLFW_FALSE && !platform::is_interrupted()) iterate();
  if (recorder_.is_running()) platform::write_text(platform::Stream::error, record({}).text + "\n");
  Window::check_connection();
}

Image Viewer::measure_and_capture() {
  session_.measure_all();
  return screen_.capture(view_, snapshot(), status());
}

}  // namespace mipfold::viewer
