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

std::error_code write_in_place(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  return file ? std::error_code() : last_error();
}

}  // namespace

std::string read_file(const fs::path& path) {
  if (std::error_code missing; fs::is_directory(path, missing))
    fail(ErrorCode::bad_file, "cannot read {}: it is a folder", path.string());
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail(ErrorCode::bad_file, "cannot read {}: {}", path.string(), last_error().message());
  std::ostringstream content;
  content << file.rdbuf();
  return std::move(content).str();
}

void write_file(const fs::path& path, std::string_view content) {
  std::error_code error;
  if (fs::is_other(path, error) || fs::is_symlink(path, error)) {
    // Renaming would replace the pipe, device or link itself, such as /dev/stdout.
    error = write_in_place(path, content);
  } else {
    const fs::path temporary =
        path.parent_path() / fmt::format(".mipfold-{:08x}.part", std::random_device()());
    error = write_in_place(temporary, content);
    if (!error) fs::rename(temporary, path, error);
    if (std::error_code ignored; error) fs::remove(temporary, ignored);
  }
  if (error) fail(ErrorCode::bad_file, "cannot write {}: {}", path.string(), error.message());
}

}  // namespace mipfold::io
