#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mipfold/request.hpp"

namespace mipfold::io {

/// Those that are written. More are read.
enum class FileType { png, jpeg, hdr, exr, dds, ktx2 };

/// What a file says of its pixels beyond their format.
struct Tags {
  std::optional<FileType> type{};
  bool is_premultiplied = false;
  std::string profile{};           ///< ICC.
  std::optional<int> png_gamma{};  ///< In 100,000ths, where it is all that the file says of its colours.
  std::string lone_channel = "Y";  ///< What an EXR of one channel calls it.

  /// With automatic alpha as the file has it.
  [[nodiscard]] Rules applied_to(Rules rules) const {
    if (rules.alpha == Alpha::automatic && is_premultiplied) rules.alpha = Alpha::premultiplied;
    return rules;
  }
};

struct ImageFile {
  Image image{};  ///< Upright.
  Tags tags{};
  std::vector<std::string> omissions{};  ///< What the file has that is not read, each completing "NAME …".
};

}  // namespace mipfold::io
