#include "support/allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {
thread_local std::size_t calls = 0;
}

// Not inlined, or GCC takes malloc() and free() for a mismatch with `new` and `delete`.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++calls;
  if (void* memory = std::malloc(std::max<std::size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}
// A sanitizer's own version of this would not go through the one above, though its memory comes to `delete`.
[[gnu::noinline]] void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(bytes);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

std::size_t mipfold::testing::allocations() { return calls; }
