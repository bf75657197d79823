#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

/// Skips the test unless `is_there`. In CI it fails instead, so that no test is lost there unnoticed.
#define SKIP_WITHOUT(what, is_there)                                       \
  do {                                                                     \
    if (is_there) break;                                                   \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI must provide " << (what); \
    GTEST_SKIP() << "this test needs " << (what);                          \
  } while (false)
