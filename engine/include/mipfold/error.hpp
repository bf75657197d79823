#pragma once

#include <stdexcept>
#include <string>

namespace mipfold {

enum class ErrorCode {
  bad_request,    ///< The request is wrong whatever the device: an impossible size, an unknown name.
  unsupported,    ///< The strategy cannot serve this request on this device.
  unavailable,    ///< An API, device or transport is missing.
  bad_file,       ///< A file could not be read, decoded or written.
  device,         ///< A driver failed.
  out_of_memory,  ///< The device has no room.
};

/// The one exception that mipfold throws, std::bad_alloc aside. Programs match the code; people read what().
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace mipfold
