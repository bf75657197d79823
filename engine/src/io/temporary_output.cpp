#include "io/temporary_output.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <random>
#include <set>

#include "io/files.hpp"
#include "platform/paths.hpp"

namespace mipfold::io {
namespace {

namespace fs = std::filesystem;

struct Registry {
  std::mutex mutex;
  std::set<fs::path> paths;
};

// Never destroyed, because a signal may come while the program exits.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

// Errors are ignored, because some file systems have no permissions.
void copy_permissions(const fs::path& from, const fs::path& to) {
  std::error_code ignored;
  if (const fs::file_status status = fs::status(from, ignored); fs::is_regular_file(status))
    fs::permissions(to, status.permissions(), ignored);
}

void check_replaceable(const fs::path& output) {
  std::error_code error;
  const fs::file_status status = fs::status(output, error);
  if (error && status.type() != fs::file_type::not_found) cannot_write(output, error.message());
  if (!fs::is_regular_file(status)) return;
  // A rename ignores the permissions of the file that it replaces, and root can open a read-only file.
  constexpr fs::perms writable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((status.permissions() & writable) == fs::perms::none) cannot_write(output, "it is read-only");
  if (!std::ofstream(output, std::ios::app))
    cannot_write(output, "it is read-only, or another program has locked it");
}

}  // namespace

TemporaryOutput::TemporaryOutput(const fs::path& output, Kind kind)
    : path_(platform::resolved_path(output).parent_path() /
            fmt::format(".mipfold-{:08x}.part", std::random_device()())) {
  if (kind == Kind::file) check_replaceable(output);
  const std::lock_guard lock(registry().mutex);
  std::error_code error;
  if (kind == Kind::folder)
    fs::create_directory(path_, error);
  else if (std::ofstream(path_))
    copy_permissions(output, path_);  // Now, so that private content is never readable by others.
  else
    error = {errno, std::generic_category()};
  if (error) cannot_write(output, error.message());
  registry().paths.insert(path_);
}

TemporaryOutput::~TemporaryOutput() {
  const std::lock_guard lock(registry().mutex);
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  registry().paths.erase(path_);
}

void TemporaryOutput::publish(const fs::path& output) const { replace_file(path_, output); }

void TemporaryOutput::remove_all() {
  registry().mutex.lock();
  std::error_code ignored;
  for (const fs::path& path : registry().paths) fs::remove_all(path, ignored);
}

void replace_file(const fs::path& file, const fs::path& output) {
  check_replaceable(output);
  copy_permissions(output, file);
  std::error_code error;
  fs::rename(file, platform::resolved_path(output), error);
  if (error) cannot_write(output, error.message());
}

}  // namespace mipfold::io
