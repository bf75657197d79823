#include "cl/executor.hpp"
#include "core/texels.hpp"
#include "interop/transport.hpp"
#include "runtime/job.hpp"

namespace mipfold {
namespace {

class ClJob final : public Job {
 public:
  ClJob(Source& source, Plan planned)
      : Job(std::move(planned)),
        device_(source.devices().opencl()),
        transport_(usable_transport(source)),
        surfaces_(place_surfaces(source)),
        executor_(device_, plan(), surfaces_) {}

  void run() override {
    while_acquired([&] { executor_.run(); });
  }

  double time_passes(const std::function<void()>& before) override {
    double microseconds = 0;
    while_acquired([&] {
      before();
      microseconds = executor_.timed_run();
    });
    return microseconds;
  }

  std::vector<double> time_each_pass(const std::function<void()>& before) override {
    std::vector<double> times;
    while_acquired([&] {
      before();
      times = executor_.timed_steps();
    });
    return times;
  }

  void poison(std::byte value) override {
    while_acquired([&] {
      for (const ocl::Surface& surface : std::span(surfaces_).subspan(result_surface(0)))
        surface.write(device_, std::vector(surface.bytes(), value).data());
      executor_.fill_scratch(value);
    });
    for (const gl::Texture& texture : textures()) gl::fill(texture.region(), plan().format, value);
  }

  Image read(SurfaceId id) override {
    // A result is read where its user would find it, so that the way back is checked too.
    if (transport_ != nullptr && plan().is_result(id))
      return gl::download(textures()[id - result_surface(0)].region(), plan().format);
    Image image(surfaces_[id].size, surfaces_[id].format);
    ocl::guarded([&] { surfaces_[id].read(device_, image.bytes().data()); });
    const Format format = plan().format_of(id);
    return image.format() == format ? image : convert(image.view(), format, Conversion::keep_numbers);
  }

 private:
  static Transport* usable_transport(Source& source) {
    Devices& devices = source.devices();
    if (source.fits_gl()) return devices.transport();
    if (devices.transport_kind() != TransportKind::host_copy)
      fail(ErrorCode::unsupported, "OpenGL cannot hold {}, so there is no texture to share",
           to_string(source.image().size()));
    return nullptr;
  }

  std::vector<ocl::Surface> place_surfaces(Source& source) {
    std::vector<ocl::Surface> surfaces;
    if (transport_ != nullptr) {
      allocate_textures(source.devices(), plan().results);
      links_.add(transport_->link(source.texture(), plan().format, plan().storage, Link::Flow::to_opencl));
      for (const gl::Texture& texture : textures())
        links_.add(transport_->link(texture, plan().format, plan().storage, Link::Flow::to_gl));
      for (const Link& link : links_.all) surfaces.push_back(link.surface);
    }
    for (auto id = static_cast<SurfaceId>(surfaces.size()); id < std::ssize(plan().surfaces); ++id)
      surfaces.push_back(
          ocl::Surface::allocate(device_, plan().surfaces[id], plan().format_of(id), plan().storage));
    if (transport_ == nullptr) {
      const Image& image = source.image();
      const Format format = device_format(image.format());
      surfaces.front().write(device_,
                             format == image.format()
                                 ? image.bytes().data()
                                 : convert(image.view(), format, Conversion::keep_numbers).bytes().data());
    }
    return surfaces;
  }

  template <class Body>
  void while_acquired(const Body& body) {
    ocl::guarded([&] {
      const auto give_back = [&] {
        if (transport_ != nullptr) transport_->release(links_);
        device_.queue().finish();
      };
      if (transport_ != nullptr) transport_->acquire(links_);
      try {
        body();
      } catch (...) {
        give_back();  // The other strategies still need the source.
        throw;
      }
      give_back();
    });
  }

  ocl::Device& device_;
  Transport* transport_;
  Links links_;
  std::vector<ocl::Surface> surfaces_;
  ocl::Executor executor_;
};

}  // namespace

std::unique_ptr<Job> make_cl_job(Source& source, Plan plan) {
  return ocl::guarded([&] { return std::make_unique<ClJob>(source, std::move(plan)); });
}

}  // namespace mipfold
