#pragma once

#include <filesystem>
#include <string>

namespace mipfold::testing {

/// A fresh folder to run commands in, which is also their home for settings. It is removed afterwards.
class Sandbox {
 public:
  struct Outcome {
    int status;
    std::string out;
    std::string err;
  };

  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  /// Runs a shell command, with the mipfold that was built beside the tests first on PATH.
  // NOLINTNEXTLINE(modernize-use-nodiscard): some commands are run only for their effect.
  Outcome run(const std::string& command) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace mipfold::testing
