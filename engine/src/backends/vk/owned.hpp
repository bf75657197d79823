#pragma once

#include <functional>
#include <utility>

namespace mipfold::vk {

/// Owns a Vulkan object. Whatever it was made from must outlive it.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  Owned(Handle handle, std::function<void(Handle)> destroy) : handle_(handle), destroy_(std::move(destroy)) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    destroy_.swap(other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != Handle{}) destroy_(handle_);
  }

  /// A reference, because many calls take arrays of handles.
  [[nodiscard]] const Handle& get() const { return handle_; }

 private:
  Handle handle_{};
  std::function<void(Handle)> destroy_;
};

}  // namespace mipfold::vk
