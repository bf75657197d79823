#include "backends/cl/surface.hpp"

#include <algorithm>

namespace mipfold::ocl {

Surface Surface::allocate(const Device& device, Size size, Format format, Storage storage) {
  Surface surface{{}, size, device_format(format), storage};
  if (storage == Storage::buffers)
    surface.memory = cl::Buffer(device.context(), CL_MEM_READ_WRITE, surface.bytes());
  else
    surface.memory =
        cl::Image2D(device.context(), CL_MEM_READ_WRITE, image_format(format), size.width, size.height);
  return surface;
}

cl::array<cl::size_type, 3> Surface::extent() const {
  return {static_cast<cl::size_type>(size.width), static_cast<cl::size_type>(size.height), 1};
}

void Surface::write(const Device& device, const std::byte* pixels, cl_bool blocks, cl::Event* event) const {
  if (storage == Storage::buffers)
    device.queue().enqueueWriteBuffer(cl::Buffer(memory(), true), blocks, 0, bytes(), pixels, nullptr, event);
  else
    device.queue().enqueueWriteImage(cl::Image2D(memory(), true), blocks, {}, extent(), 0, 0, pixels, nullptr,
                                     event);
}

void Surface::read(const Device& device, std::byte* pixels, cl_bool blocks, cl::Event* event) const {
  if (storage == Storage::buffers)
    device.queue().enqueueReadBuffer(cl::Buffer(memory(), true), blocks, 0, bytes(), pixels, nullptr, event);
  else
    device.queue().enqueueReadImage(cl::Image2D(memory(), true), blocks, {}, extent(), 0, 0, pixels, nullptr,
                                    event);
}

std::vector<Surface> with_scratch(std::vector<Surface> given, const Plan& plan, const Device& device) {
  for (auto id = static_cast<SurfaceId>(given.size()); id < std::ssize(plan.surfaces); ++id)
    given.push_back(Surface::allocate(device, plan.surfaces[id], plan.format_of(id), plan.storage));
  return given;
}

PinnedMemory::PinnedMemory(const Device& device, std::size_t bytes)
    : device_(device),
      buffer_(device.context(), CL_MEM_ALLOC_HOST_PTR, bytes),
      data_(static_cast<std::byte*>(
          device.queue().enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes))) {}

PinnedMemory::PinnedMemory(const Device& device, std::span<const std::byte> content)
    : PinnedMemory(device, content.size()) {
  std::ranges::copy(content, data_);
}

// The C calls, because the bindings throw.
PinnedMemory::~PinnedMemory() {
  clEnqueueUnmapMemObject(device_.queue()(), buffer_(), data_, 0, nullptr, nullptr);
  clFinish(device_.queue()());
}

}  // namespace mipfold::ocl
