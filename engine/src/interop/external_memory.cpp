#include <CL/cl_ext.h>

#include <optional>

#include "backends/gl/device.hpp"
#include "interop/semaphore.hpp"
#include "interop/transport.hpp"
#include "interop/vulkan_memory.hpp"

namespace mipfold::interop {
namespace {

// Acquire and release have the same signature.
struct OwnershipCall {
  OwnershipCall(const ocl::DeviceEntry& entry, const char* called)
      : name(called),
        function(extension_function<clEnqueueAcquireExternalMemObjectsKHR_fn>(entry, name,
                                                                              "cl_khr_external_memory")) {}

  void operator()(const ocl::Device& device, std::span<const cl_mem> images, cl::Event* event) const {
    cl::Event done;
    const cl_int error = function(device.queue()(), static_cast<cl_uint>(images.size()), images.data(), 0,
                                  nullptr, event != nullptr ? &done() : nullptr);
    if (error != CL_SUCCESS) throw cl::Error(error, name);
    if (event != nullptr) *event = done;
  }

  const char* name;
  clEnqueueAcquireExternalMemObjectsKHR_fn function;
};

Uuid common_device(const ocl::DeviceEntry& entry) {
  if (!gl::has_extension(platform::handle_kind.gl_extension) || glGetUnsignedBytei_vEXT == nullptr)
    fail(ErrorCode::unavailable, "OpenGL has no {}", platform::handle_kind.gl_extension);
  Uuid of_gl{};
  glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, of_gl.data());
  if (entry.hardware.uuid != of_gl)
    fail(ErrorCode::unavailable, "{} is not the device that OpenGL runs on", entry.name);
  return of_gl;
}

struct ImportedMemory final : gl::Backing {
  ImportedMemory(ExportedImage exported, gl::Memory imported)
      : image(std::move(exported)), in_gl(std::move(imported)) {}

  ExportedImage image;
  gl::Memory in_gl;
};

ocl::Surface import_image(const ocl::Device& device, const gl::Texture& texture, Format format) {
  const cl::ImageFormat image_format = ocl::image_format(format);
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = texture.size().width;
  shape.image_height = texture.size().height;
  ocl::Surface surface{{}, texture.size(), device_format(format), Storage::images};
  const auto& imported = dynamic_cast<const ImportedMemory&>(*texture.backing());
  imported.image.memory->import_with([&](std::uint64_t handle) {
    const std::array<cl_mem_properties, 3> properties{platform::handle_kind.opencl_property, handle, 0};
    cl_int error = CL_SUCCESS;
    surface.memory =
        cl::Memory(clCreateImageWithProperties(device.context()(), properties.data(), CL_MEM_READ_WRITE,
                                               &image_format, &shape, nullptr, &error),
                   false);
    if (error != CL_SUCCESS)
      fail(ErrorCode::unsupported, "{} does not import {} images (clCreateImageWithProperties gave {})",
           device.entry().platform, to_string(format), ocl::enum_name(error));
  });
  return surface;
}

class ExternalMemory final : public Transport {
 public:
  ExternalMemory(ocl::Device opened, TransportMethod chosen)
      : Transport(std::move(opened), chosen),
        acquire(device().entry(), "clEnqueueAcquireExternalMemObjectsKHR"),
        release(device().entry(), "clEnqueueReleaseExternalMemObjectsKHR"),
        exporter(common_device(device().entry())) {}

  gl::Texture allocate(Size size, Format format) override {
    if (is_packed(format)) return Transport::allocate(size, format);  // OpenCL will never see it.
    ExportedImage image = exporter.allocate(size, format);
    auto [memory, name] = import_into_gl(image.texture, *image.memory, gl::storage_format(format));
    gl::use_nearest_texels(name.name());
    return {std::move(name), size, std::make_unique<ImportedMemory>(std::move(image), std::move(memory))};
  }

  std::unique_ptr<HandOver> link(const Plan& plan, const gl::Texture& source,
                                 std::span<const gl::Texture> results) override;

  const OwnershipCall acquire;
  const OwnershipCall release;
  const Exporter exporter;
};

class ImportedTextures final : public HandOver {
 public:
  ImportedTextures(ExternalMemory& transport, const Plan& plan, const gl::Texture& source,
                   std::span<const gl::Texture> results)
      : transport_(transport), guard_(transport.device()) {
    std::vector names{add(source, plan.format, source_copies_)};
    for (const gl::Texture& result : results)
      names.push_back(add(result, plan.result_format(), result_copies_));
    if (transport.method() == TransportMethod::semaphores)
      semaphores_.emplace(Semaphores{{transport.exporter, transport.device(), names},
                                     {transport.exporter, transport.device(), names}});
  }

  [[nodiscard]] std::vector<ocl::Surface> surfaces() const override { return surfaces_; }

  void acquire() override {
    for (const SharedCopy& copy : source_copies_)
      transport_.tracer().on_gl(Timeline::Step::send, [&] { gl::copy(copy.original, copy.shared.region()); });
    if (semaphores_) {
      semaphores_->gl_is_done.signal_in_gl();
      semaphores_->gl_is_done.wait_in_opencl();
    } else {
      glFinish();
    }
    transport_.acquire(transport_.device(), images_, nullptr);
  }

  void release() override {
    transport_.release(transport_.device(), images_, semaphores_ ? nullptr : &released_);
    if (semaphores_)
      semaphores_->opencl_is_done.signal_in_opencl();
    else
      transport_.device().queue().flush();
  }

  void receive() override {
    if (semaphores_)
      semaphores_->opencl_is_done.wait_in_gl();
    else
      released_.wait();
    for (const SharedCopy& copy : result_copies_)
      transport_.tracer().on_gl(Timeline::Step::receive,
                                [&] { gl::copy(copy.shared.region(), copy.original); });
  }

 private:
  // For a texture that is not in Vulkan's memory.
  struct SharedCopy {
    gl::Region original;
    gl::Texture shared;
  };
  struct Semaphores {
    Semaphore gl_is_done;
    Semaphore opencl_is_done;
  };

  // Returns the texture that OpenCL sees.
  GLuint add(const gl::Texture& texture, Format format, std::vector<SharedCopy>& copies) {
    const bool is_shared = dynamic_cast<const ImportedMemory*>(texture.backing()) != nullptr;
    if (!is_shared) copies.push_back({texture.region(), transport_.allocate(texture.size(), format)});
    const gl::Texture& shared = is_shared ? texture : copies.back().shared;
    surfaces_.push_back(import_image(transport_.device(), shared, format));
    images_.push_back(surfaces_.back().memory());
    return shared.name();
  }

  ExternalMemory& transport_;
  std::vector<SharedCopy> source_copies_;
  std::vector<SharedCopy> result_copies_;
  std::vector<ocl::Surface> surfaces_;
  std::vector<cl_mem> images_;
  std::optional<Semaphores> semaphores_;
  cl::Event released_;
  QueueGuard guard_;
};

std::unique_ptr<HandOver> ExternalMemory::link(const Plan& plan, const gl::Texture& source,
                                               std::span<const gl::Texture> results) {
  return std::make_unique<ImportedTextures>(*this, plan, source, results);
}

}  // namespace

std::unique_ptr<Transport> make_external_memory(ocl::Device device, TransportMethod method) {
  return std::make_unique<ExternalMemory>(std::move(device), method);
}

}  // namespace mipfold::interop
