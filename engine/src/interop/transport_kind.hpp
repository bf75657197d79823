#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace mipfold {

enum class TransportKind { gl_sharing, external_memory, host_copy };

/// In the order in which they are tried.
inline constexpr std::array<TransportKind, 3> transport_kinds{
    TransportKind::gl_sharing, TransportKind::external_memory, TransportKind::host_copy};

constexpr std::array<std::string_view, 3> names_in(TransportKind /*kind*/) {
  return {"gl-sharing", "external-memory", "host-copy"};
}
[[nodiscard]] constexpr std::string_view to_string(TransportKind kind) {
  return names_in(kind).at(static_cast<std::size_t>(kind));
}

/// How a transport keeps GL and OpenCL in step. Each has a fast method, and can fall back on finishes.
enum class TransportMethod { implicit_sync, semaphores, mapped_buffer, finishes };
enum class Finishes { if_needed, always };

constexpr std::array<std::string_view, 4> names_in(TransportMethod /*kind*/) {
  return {"implicit-sync", "semaphores", "mapped-buffer", "finishes"};
}
[[nodiscard]] constexpr TransportMethod fastest_method(TransportKind kind) {
  using enum TransportMethod;
  return std::array{implicit_sync, semaphores, mapped_buffer}.at(static_cast<std::size_t>(kind));
}

/// Such as "external-memory with semaphores".
[[nodiscard]] inline std::string transport_text(std::string_view kind,
                                                std::optional<TransportMethod> method) {
  constexpr std::array words{" with implicit sync", " with semaphores", " with a mapped buffer",
                             " with finishes"};
  return std::string(kind) + (method ? words.at(static_cast<std::size_t>(*method)) : "");
}

/// A result can be taken this many frames late at most.
inline constexpr int max_late_frames = 7;

}  // namespace mipfold
