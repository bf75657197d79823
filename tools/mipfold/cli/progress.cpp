#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cmath>
#include <utility>

#include "cli/console.hpp"
#include "platform/terminal.hpp"

namespace mipfold::cli {

void Progress::show(const std::string& what, double share) {
  seconds_ += watch_.lap() / 1e6;
  const bool is_terminal = platform::has_terminal();
  if (is_terminal ? is_visible_ && seconds_ < shown_at_ + 0.1
                  : log_ == Log::nothing || seconds_ < shown_at_ + 2)
    return;
  shown_at_ = seconds_;
  std::string line = fmt::format("{:3.0f}% {}", 100 * share, what);
  if (share > 0 && seconds_ > 0.5) {
    const long left = std::lround(seconds_ * (1 - share) / share);
    line += fmt::format(", {}:{:02} left", left / 60, left % 60);
  }
  is_visible_ = is_terminal;
  if (is_terminal)
    platform::write_text(platform::Stream::error,
                         fmt::format("\r[{:24}] {}\x1b[K", std::string(std::lround(24 * share), '#'), line));
  else if (std::exchange(logged_, line) != line)
    tell(line);
}

void Progress::erase() {
  if (std::exchange(is_visible_, false)) platform::write_text(platform::Stream::error, "\r\x1b[K");
}

}  // namespace mipfold::cli
