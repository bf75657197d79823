#include "interop/transport.hpp"
#include "platform/gl_binding.hpp"

namespace mipfold::interop {
namespace {

bool is_intel_gl() {
  return vendor_in(reinterpret_cast<const char*>(glGetString(GL_VENDOR))) == Vendor::intel;
}

// With cl_khr_gl_event, acquire and release order the two APIs themselves, if GL's context is current on the
// calling thread. Without it, the specification promises nothing unless the host waits for each API.
class SharedTextures final : public HandOver {
 public:
  SharedTextures(Transport& transport, const Plan& plan, const gl::Texture& source,
                 std::span<const gl::Texture> results)
      : device_(transport.device()),
        host_waits_(transport.method() == TransportMethod::finishes),
        guard_(device_) {
    glFinish();  // The textures must exist before OpenCL looks for them.
    share(source, plan.format, CL_MEM_READ_ONLY);
    // A chain reads the results that it has written.
    for (const gl::Texture& result : results) share(result, plan.result_format(), CL_MEM_READ_WRITE);
  }

  [[nodiscard]] std::vector<ocl::Surface> surfaces() const override { return surfaces_; }

  void acquire() override {
    if (host_waits_) glFinish();
    device_.queue().enqueueAcquireGLObjects(&images_);
  }
  void release() override {
    device_.queue().enqueueReleaseGLObjects(&images_, nullptr, host_waits_ ? &released_ : nullptr);
    device_.queue().flush();
  }
  void receive() override {
    if (host_waits_) released_.wait();
  }

 private:
  void share(const gl::Texture& texture, Format format, cl_mem_flags access) {
    try {
      images_.push_back(cl::ImageGL(device_.context(), access, GL_TEXTURE_2D, 0, texture.name()));
    } catch (const cl::Error& error) {
      fail(ErrorCode::unsupported, "{} does not share GL's {} textures (clCreateFromGLTexture gave {})",
           device_.entry().platform, to_string(format), ocl::enum_name(error.err()));
    }
    surfaces_.push_back({images_.back(), texture.size(), device_format(format), Storage::images});
  }

  const ocl::Device& device_;
  bool host_waits_;
  std::vector<cl::Memory> images_;
  std::vector<ocl::Surface> surfaces_;
  cl::Event released_;
  QueueGuard guard_;
};

class GlSharing final : public Transport {
 public:
  using Transport::Transport;

  std::unique_ptr<HandOver> link(const Plan& plan, const gl::Texture& source,
                                 std::span<const gl::Texture> results) override {
    return std::make_unique<SharedTextures>(*this, plan, source, results);
  }
};

}  // namespace

ocl::Device device_sharing_with_gl(const ocl::DeviceEntry& entry) {
  const platform::GlBinding binding = platform::current_gl_binding();
  if (entry.platform.starts_with("Intel") && platform::is_unsafe_for_intel_opencl(is_intel_gl()))
    fail(ErrorCode::unavailable,
         "{} shares only with Intel's OpenGL in a Mesa that has eglGLInteropFlushObjectsMESA",
         entry.platform);
  try {
    return ocl::Device(entry, binding.sharing);
  } catch (const Error& error) {
    fail(ErrorCode::unavailable, "{} does not share with this {} context{}: {}", entry.platform, binding.name,
         binding.name == "EGL" ? " (some drivers share only under GLX, which needs a display)" : "",
         error.what());
  }
}

std::unique_ptr<Transport> make_gl_sharing(ocl::Device device, TransportMethod method) {
  const ocl::DeviceEntry& entry = device.entry();
  if (method == TransportMethod::implicit_sync &&
      entry.device.getInfo<CL_DEVICE_EXTENSIONS>().find("cl_khr_gl_event") == std::string::npos)
    fail(ErrorCode::unavailable, "{} does not list cl_khr_gl_event", entry.platform);
  return std::make_unique<GlSharing>(std::move(device), method);
}

}  // namespace mipfold::interop
