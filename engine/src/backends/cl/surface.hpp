#pragma once

#include "backends/cl/device.hpp"

namespace mipfold::ocl {

/// An image or a buffer of unpadded rows, in a device format.
struct Surface {  // NOLINT(bugprone-exception-escape): see DeviceEntry.
  cl::Memory memory;
  Size size;
  Format format;
  Storage storage;

  [[nodiscard]] static Surface allocate(const Device& device, Size size, Format format, Storage storage);

  [[nodiscard]] std::size_t bytes() const { return area(size) * texel_bytes(format); }
  [[nodiscard]] cl::array<cl::size_type, 3> extent() const;
  /// Unless the copy `blocks`, the pixels must be left alone until its command is complete.
  void write(const Device& device, const std::byte* pixels, cl_bool blocks = CL_TRUE,
             cl::Event* event = nullptr) const;
  void read(const Device& device, std::byte* pixels, cl_bool blocks = CL_TRUE,
            cl::Event* event = nullptr) const;
};

/// `given`, followed by a new surface for each one that the plan has besides.
[[nodiscard]] std::vector<Surface> with_scratch(std::vector<Surface> given, const Plan& plan,
                                                const Device& device);

/// Host memory that the driver has locked, so that it can copy from it without staging.
class PinnedMemory {
 public:
  PinnedMemory(const Device& device, std::size_t bytes);
  PinnedMemory(const Device& device, std::span<const std::byte> content);
  PinnedMemory(const PinnedMemory&) = delete;
  PinnedMemory& operator=(const PinnedMemory&) = delete;
  ~PinnedMemory();

  [[nodiscard]] std::byte* data() const { return data_; }

 private:
  const Device& device_;
  cl::Buffer buffer_;
  std::byte* data_;
};

}  // namespace mipfold::ocl
