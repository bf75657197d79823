#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

/// Everything here throws ErrorCode::bad_file, naming the file and the cause.
namespace mipfold::io {

[[nodiscard]] std::ifstream open_file(const std::filesystem::path& path);
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Absolute, and through any links, so that two names of one file are equal.
[[nodiscard]] std::filesystem::path followed(const std::filesystem::path& path);
/// Throws unless a file could be there.
void check_place(const std::filesystem::path& path);

/// A hidden name beside a file, to write under and then rename, so that a failure leaves an earlier file
/// whole. What has not been published is removed with the draft, a folder too.
class Draft {
 public:
  explicit Draft(const std::filesystem::path& beside);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// A link is followed, not replaced.
  void publish(const std::filesystem::path& name) const;

 private:
  std::filesystem::path path_;
};

/// Through a draft, unless it is a pipe or a device.
void write_file(const std::filesystem::path& path, std::string_view content);
void write_file(const std::filesystem::path& path, const std::function<void(std::ofstream&)>& write);

/// The path, or the first of NAME-2.EXT, NAME-3.EXT and so on that does not exist. For a file that the user
/// did not name.
[[nodiscard]] std::filesystem::path unused_name(const std::filesystem::path& path);

/// In lower case, with its dot.
[[nodiscard]] std::string extension_of(const std::filesystem::path& path);

}  // namespace mipfold::io
