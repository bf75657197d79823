#include "io/files.hpp"

#include <cerrno>
#include <fstream>
#include <random>
#include <sstream>

#include "core/fail.hpp"

namespace mipfold::io {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_in_place(const fs::path& path, const std::function<void(std::ofstream&)>& write) {
  std::ofstream file(path, std::ios::binary);
  try {
    if (file) write(file);
  } catch (const std::exception&) {
    if (file) throw;  // Otherwise the system's reason is the clearer one.
  }
  file.close();
  return file ? std::error_code() : last_error();
}

void check_written(const fs::path& path, std::error_code error) {
  if (error) fail(ErrorCode::bad_file, "cannot write {}: {}", path.string(), error.message());
}

}  // namespace

std::ifstream open_file(const fs::path& path) {
  if (std::error_code missing; fs::is_directory(path, missing))
    fail(ErrorCode::bad_file, "cannot read {}: it is a folder", path.string());
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(ErrorCode::bad_file, "cannot read {}: {}", path.string(), last_error().message());
  return file;
}

std::string read_file(const fs::path& path) {
  std::ostringstream content;
  content << open_file(path).rdbuf();
  return std::move(content).str();
}

fs::path followed(const fs::path& path) {
  std::error_code broken;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, broken), broken);
  return broken ? path : real;
}

void check_place(const fs::path& path) {
  std::error_code missing;
  if (fs::is_directory(path, missing))
    fail(ErrorCode::bad_file, "cannot write {}: it is a folder", path.string());
  if (path.has_parent_path() && !fs::is_directory(path.parent_path(), missing))
    fail(ErrorCode::bad_file, "cannot write {}: there is no folder {}", path.string(),
         path.parent_path().string());
}

Draft::Draft(const fs::path& beside)
    : path_(followed(beside).parent_path() / fmt::format(".mipfold-{:08x}.part", std::random_device()())) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Draft::publish(const fs::path& name) const {
  std::error_code error;
  fs::rename(path_, followed(name), error);
  check_written(name, error);
}

void write_file(const fs::path& path, std::string_view content) {
  write_file(path, [&](std::ofstream& file) { file << content; });
}

void write_file(const fs::path& path, const std::function<void(std::ofstream&)>& write) {
  // /dev/stdout may lead to a plain file, which the shell holds open.
  if (std::error_code missing; fs::is_other(path, missing) || path.parent_path() == "/dev")
    return check_written(path, write_in_place(path, write));
  const Draft draft(path);
  check_written(path, write_in_place(draft.path(), write));
  draft.publish(path);
}

fs::path unused_name(const fs::path& path) {
  fs::path name = path;
  std::error_code missing;
  for (int number = 2; fs::exists(name, missing); ++number)
    name.replace_filename(fmt::format("{}-{}{}", path.stem().string(), number, path.extension().string()));
  return name;
}

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

}  // namespace mipfold::io
