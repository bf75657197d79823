#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "mipfold/error.hpp"

namespace mipfold::testing {

using ::testing::HasSubstr;

/// The message of the Error that `body` must throw with this code.
inline std::string error_of(ErrorCode code, const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace mipfold::testing
