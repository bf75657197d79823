#include <cstdint>
#include <optional>
#include <utility>

#include "interop/transport.hpp"

namespace mipfold::interop {
namespace {

using Step = Timeline::Step;

// The way of the source into OpenCL.
class SourceCopy {
 public:
  virtual ~SourceCopy() = default;
  [[nodiscard]] virtual const ocl::Surface& surface() const = 0;
  virtual void send() = 0;
  /// Called once the kernels are queued.
  virtual void prepare_next() {}
};

class PlainSourceCopy final : public SourceCopy {
 public:
  PlainSourceCopy(Transport& transport, const gl::Texture& texture, const Plan& plan)
      : transport_(transport),
        region_(texture.region()),
        surface_(ocl::Surface::allocate(transport.device(), texture.size(), plan.format, plan.storage)),
        pixels_(surface_.bytes()) {}

  [[nodiscard]] const ocl::Surface& surface() const override { return surface_; }
  void send() override {
    FrameTracer& tracer = transport_.tracer();
    tracer.on_gl(Step::send, [&] { gl::download(region_, surface_.format, pixels_); });
    surface_.write(transport_.device(), pixels_.data(), CL_FALSE, tracer.event_for(Step::send));
  }

 private:
  Transport& transport_;
  gl::Region region_;
  ocl::Surface surface_;
  std::vector<std::byte> pixels_;
};

// GL reads the texture back into a pixel buffer that stays mapped, and an OpenCL buffer wraps the same
// memory. So the GPU makes both copies, and the host makes none. OpenCL allows others to change that memory
// only while it has mapped it too.
class MappedSourceCopy final : public SourceCopy {
 public:
  MappedSourceCopy(Transport& transport, const gl::Texture& texture, const Plan& plan)
      : transport_(transport),
        region_(texture.region()),
        surface_{{}, texture.size(), device_format(plan.format), plan.storage} {
    pixel_buffer_ = gl::make_buffer(surface_.bytes() + page, nullptr, access | GL_CLIENT_STORAGE_BIT);
    auto* mapped = static_cast<std::byte*>(glMapNamedBufferRange(
        pixel_buffer_.name(), 0, static_cast<GLsizeiptr>(surface_.bytes() + page), access));
    if (mapped == nullptr)
      gl::fail_for_own_error(ErrorCode::out_of_memory, "OpenGL could not map a pixel buffer");
    offset_ = page - reinterpret_cast<std::uintptr_t>(mapped) % page;
    const ocl::Device& device = transport.device();
    wrapper_ = cl::Buffer(device.context(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, surface_.bytes(),
                          mapped + offset_);
    surface_.memory = plan.storage == Storage::buffers
                          ? wrapper_
                          : ocl::Surface::allocate(device, surface_.size, plan.format, plan.storage).memory;
    prepare_next();
    device.queue().finish();
  }
  MappedSourceCopy(const MappedSourceCopy&) = delete;
  MappedSourceCopy& operator=(const MappedSourceCopy&) = delete;
  // The C calls, because the bindings throw.
  ~MappedSourceCopy() override {
    const QueueGuard guard(transport_.device());
    if (mapping_ != nullptr)
      clEnqueueUnmapMemObject(transport_.device().queue()(), wrapper_(), mapping_, 0, nullptr, nullptr);
  }

  [[nodiscard]] const ocl::Surface& surface() const override { return surface_; }

  void send() override {
    FrameTracer& tracer = transport_.tracer();
    tracer.on_gl(Step::send, [&] {
      glBindBuffer(GL_PIXEL_PACK_BUFFER, pixel_buffer_.name());
      // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset in a buffer as a pointer.
      gl::download(region_, surface_.format, {reinterpret_cast<std::byte*>(offset_), surface_.bytes()});
      glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    });
    glFinish();
    const cl::CommandQueue& queue = transport_.device().queue();
    queue.enqueueUnmapMemObject(wrapper_, std::exchange(mapping_, nullptr), nullptr,
                                tracer.event_for(Step::send));
    if (surface_.storage == Storage::images)
      queue.enqueueCopyBufferToImage(wrapper_, cl::Image2D(surface_.memory(), true), 0, {}, surface_.extent(),
                                     nullptr, tracer.event_for(Step::send));
  }

  void prepare_next() override {
    mapping_ = transport_.device().queue().enqueueMapBuffer(
        wrapper_, CL_FALSE, CL_MAP_WRITE_INVALIDATE_REGION, 0, surface_.bytes());
  }

 private:
  static constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  // Some drivers use host memory in place only if it starts at a page.
  static constexpr std::size_t page = 4096;

  Transport& transport_;
  gl::Region region_;
  gl::Buffer pixel_buffer_;
  std::size_t offset_ = 0;
  cl::Buffer wrapper_;
  ocl::Surface surface_;
  void* mapping_ = nullptr;
};

class CopiedTextures final : public HandOver {
 public:
  CopiedTextures(Transport& transport, const Plan& plan, const gl::Texture& source,
                 std::span<const gl::Texture> results)
      : transport_(transport), guard_(transport.device()) {
    if (transport.method() == TransportMethod::mapped_buffer)
      source_ = std::make_unique<MappedSourceCopy>(transport, source, plan);
    else
      source_ = std::make_unique<PlainSourceCopy>(transport, source, plan);
    std::size_t bytes = 0;
    for (const gl::Texture& texture : results) {
      const auto surface =
          ocl::Surface::allocate(transport.device(), texture.size(), plan.result_format(), plan.storage);
      results_.push_back({texture.region(), surface, bytes});
      bytes += surface.bytes();
    }
    if (bytes != 0) result_pixels_.emplace(transport.device(), bytes);
  }

  [[nodiscard]] std::vector<ocl::Surface> surfaces() const override {
    std::vector all{source_->surface()};
    for (const ResultCopy& result : results_) all.push_back(result.surface);
    return all;
  }

  void acquire() override { source_->send(); }

  void release() override {
    const cl::CommandQueue& queue = transport_.device().queue();
    source_->prepare_next();
    for (const ResultCopy& result : results_)
      result.surface.read(transport_.device(), pixels_of(result), CL_FALSE,
                          transport_.tracer().event_for(Step::receive));
    queue.enqueueMarkerWithWaitList(nullptr, &released_);
    queue.flush();
  }

  void receive() override {
    released_.wait();
    transport_.tracer().on_gl(Step::receive, [&] {
      for (const ResultCopy& result : results_)
        gl::upload(result.region, {result.surface.size, result.surface.format, pixels_of(result)});
    });
  }

 private:
  struct ResultCopy {  // NOLINT(bugprone-exception-escape): see ocl::DeviceEntry.
    gl::Region region;
    ocl::Surface surface;
    std::size_t offset = 0;  // In result_pixels_.
  };

  [[nodiscard]] std::byte* pixels_of(const ResultCopy& result) const {
    return result_pixels_.value().data() + result.offset;
  }

  Transport& transport_;
  std::unique_ptr<SourceCopy> source_;
  std::vector<ResultCopy> results_;
  std::optional<ocl::PinnedMemory> result_pixels_;
  cl::Event released_;
  QueueGuard guard_;
};

class HostCopy final : public Transport {
 public:
  using Transport::Transport;

  [[nodiscard]] Storage storage(Format format) override { return device().best_storage(format); }

  std::unique_ptr<HandOver> link(const Plan& plan, const gl::Texture& source,
                                 std::span<const gl::Texture> results) override {
    return std::make_unique<CopiedTextures>(*this, plan, source, results);
  }
};

}  // namespace

std::unique_ptr<Transport> make_host_copy(ocl::Device device, TransportMethod method) {
  return std::make_unique<HostCopy>(std::move(device), method);
}

}  // namespace mipfold::interop
