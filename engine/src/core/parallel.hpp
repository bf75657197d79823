#pragma once

namespace mipfold {

[[nodiscard]] int thread_count();

namespace detail {
void run_parallel(int count, const void* body, void (*call)(const void*, int));
}

/// Calls body(0) to body(count - 1) on all cores, and returns when they are done. It allocates nothing, and
/// passes on an exception. A body must not call it again.
template <class Body>
void parallel_for(int count, const Body& body) {
  detail::run_parallel(count, &body, [](const void* f, int i) { (*static_cast<const Body*>(f))(i); });
}

}  // namespace mipfold
