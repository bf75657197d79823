#include "platform/posix.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>

namespace mipfold::platform {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

void Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

std::filesystem::path settings_folder() {
  const std::filesystem::path base = variable("XDG_CONFIG_HOME");
  return (base.empty() ? std::filesystem::path(variable("HOME")) / ".config" : base) / "mipfold";
}

std::size_t resident_bytes() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

bool has_display() { return !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty(); }

bool has_terminal() { return isatty(STDERR_FILENO) != 0; }

std::string processor_name() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);)
    if (line.starts_with("model name") && line.find(": ") != std::string::npos)
      return line.substr(line.find(": ") + 2);
  return "the host's processor";
}

}  // namespace mipfold::platform
