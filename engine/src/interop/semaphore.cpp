#include "interop/semaphore.hpp"

#include <array>

#include "backends/gl/device.hpp"

namespace mipfold::interop {
namespace {

template <class Function>
Function semaphore_function(const ocl::Device& device, const char* name) {
  return extension_function<Function>(device.entry(), name, "cl_khr_semaphore");
}

}  // namespace

Semaphore::Semaphore(const Exporter& exporter, const ocl::Device& device, std::vector<GLuint> textures)
    : device_(device),
      textures_(std::move(textures)),
      // OpenCL knows nothing of layouts, so the images stay in the one that allows every use.
      layouts_(textures_.size(), GL_LAYOUT_GENERAL_EXT),
      wait_(semaphore_function<clEnqueueWaitSemaphoresKHR_fn>(device, "clEnqueueWaitSemaphoresKHR")),
      signal_(semaphore_function<clEnqueueSignalSemaphoresKHR_fn>(device, "clEnqueueSignalSemaphoresKHR")) {
  if (!gl::has_extension(platform::semaphore_kind.gl_extension) || glGenSemaphoresEXT == nullptr)
    fail(ErrorCode::unavailable, "OpenGL has no {}", platform::semaphore_kind.gl_extension);
  exported_ = exporter.make_semaphore();
  in_gl_ = gl::create<gl::Semaphore>(glGenSemaphoresEXT);
  platform::import_semaphore_into_gl(*exported_.shared, in_gl_.name());

  const auto create =
      semaphore_function<clCreateSemaphoreWithPropertiesKHR_fn>(device, "clCreateSemaphoreWithPropertiesKHR");
  const auto release = semaphore_function<clReleaseSemaphoreKHR_fn>(device, "clReleaseSemaphoreKHR");
  exported_.shared->import_with([&](std::uint64_t handle) {
    const std::array<cl_semaphore_properties_khr, 5> properties{
        CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, platform::semaphore_kind.opencl_property, handle,
        0};
    cl_int error = CL_SUCCESS;
    cl_semaphore_khr imported = create(device.context()(), properties.data(), &error);
    if (error != CL_SUCCESS)
      fail(ErrorCode::unavailable,
           "{} does not import semaphores (clCreateSemaphoreWithPropertiesKHR gave {})",
           device.entry().platform, ocl::enum_name(error));
    in_opencl_.reset(imported, release);
  });
}

void Semaphore::signal_in_gl() const {
  glSignalSemaphoreEXT(in_gl_.name(), 0, nullptr, static_cast<GLuint>(textures_.size()), textures_.data(),
                       layouts_.data());
  glFlush();
}

void Semaphore::wait_in_gl() const {
  glWaitSemaphoreEXT(in_gl_.name(), 0, nullptr, static_cast<GLuint>(textures_.size()), textures_.data(),
                     layouts_.data());
}

void Semaphore::signal_in_opencl() const {
  enqueue(signal_, "clEnqueueSignalSemaphoresKHR");
  device_.queue().flush();
}

void Semaphore::wait_in_opencl() const { enqueue(wait_, "clEnqueueWaitSemaphoresKHR"); }

void Semaphore::enqueue(clEnqueueWaitSemaphoresKHR_fn call, const char* name) const {
  cl_semaphore_khr semaphore = in_opencl_.get();
  const cl_int error = call(device_.queue()(), 1, &semaphore, nullptr, 0, nullptr, nullptr);
  if (error != CL_SUCCESS) throw cl::Error(error, name);
}

}  // namespace mipfold::interop
