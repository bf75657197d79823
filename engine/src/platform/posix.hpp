#pragma once

#include <filesystem>
#include <string>

namespace mipfold::platform {

/// Owns a file descriptor until an importer takes it.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  void release() { number_ = -1; }

 private:
  int number_;
};

/// Where this user's settings for mipfold live. It may not exist yet.
[[nodiscard]] std::filesystem::path settings_folder();

/// Of this process.
[[nodiscard]] std::size_t resident_bytes();
[[nodiscard]] bool has_display();
[[nodiscard]] std::string processor_name();

}  // namespace mipfold::platform
