#include <utility>

#include "backends/cl/runtime/backend.hpp"
#include "core/texels.hpp"
#include "runtime/job.hpp"

namespace mipfold {
namespace {

class ClJob final : public Job {
 public:
  ClJob(ocl::ClBackend& backend, Source& source, Plan planned)
      : Job(std::move(planned)),
        devices_(source.devices()),
        device_(backend.device()),
        transport_(source.fits_gl() ? backend.transport() : nullptr),
        surfaces_(place_surfaces(source)),
        executor_(device_, plan(), surfaces_) {}

  void run() override {
    while_acquired([&] { launch([&] { executor_.run(); }); });
  }

  // The times are read at once, because most hand-overs wait for the kernels anyway.
  PendingTimes start_timed(Timed timed, const std::function<void()>& before) override {
    std::vector<double> times;
    const Clock clock = devices_.clock(Api::cl);
    while_acquired([&] {
      before();
      launch([&] {
        if (clock == Clock::host)
          times = time_on_host(timed);
        else
          times = timed == Timed::whole ? std::vector{executor_.timed_run()} : executor_.timed_passes();
      });
    });
    return known_times(std::move(times));
  }

  std::vector<std::uint32_t> read_counters() override {
    return ocl::guarded([&] { return executor_.read_counters(); });
  }

  void poison(std::byte value) override {
    while_acquired([&] {
      for (const ocl::Surface& surface : std::span(surfaces_).subspan(result_surface(0)))
        surface.write(device_, std::vector(surface.bytes(), value).data());
      executor_.fill_scratch(value);
    });
    for (const gl::Texture& texture : textures()) gl::fill(texture.region(), plan().result_format(), value);
  }

  Image read(SurfaceId id) override {
    // With semaphores, nothing else waits for OpenCL, and so nothing else notices a lost device.
    ocl::guarded([&] { device_.queue().finish(); });
    // A result is read where its user would find it, so that the way back is checked too.
    if (transport_ != nullptr && plan().is_result(id))
      return gl::download(textures()[id - result_surface(0)].region(), plan().result_format());
    Image image(surfaces_[id].size, surfaces_[id].format);
    ocl::guarded([&] { surfaces_[id].read(device_, image.bytes().data()); });
    const Format format = plan().format_of(id);
    return image.format() == format ? image : convert(image.view(), format, Conversion::keep_numbers);
  }

 private:
  [[nodiscard]] std::vector<double> time_on_host(Timed timed) const {
    device_.queue().finish();
    std::vector<double> times;
    Stopwatch watch;
    if (timed == Timed::each_pass) {
      executor_.run_each_pass([&] { times.push_back(watch.lap()); });
      return times;
    }
    executor_.run();
    device_.queue().finish();
    return {watch.lap()};
  }

  std::vector<ocl::Surface> place_surfaces(Source& source) {
    if (transport_ != nullptr) {
      allocate_textures(source.devices(), plan().results);
      hand_over_ = transport_->link(plan(), source.texture(), textures());
      return ocl::with_scratch(hand_over_->surfaces(), plan(), device_);
    }
    std::vector<ocl::Surface> surfaces = ocl::with_scratch({}, plan(), device_);
    const Image& image = source.image();
    const Format format = device_format(image.format());
    surfaces.front().write(device_,
                           format == image.format()
                               ? image.bytes().data()
                               : convert(image.view(), format, Conversion::keep_numbers).bytes().data());
    return surfaces;
  }

  // PoCL compiles again at a kernel's first launch. GL can keep drawing meanwhile, unless OpenCL holds its
  // textures.
  template <class Body>
  void launch(const Body& body) {
    if (std::exchange(has_run_, true) || devices_.info(Api::cl).transport != TransportKind::host_copy)
      return body();
    devices_.offload([&] {
      body();
      device_.queue().finish();
    });
  }

  template <class Body>
  void while_acquired(const Body& body) {
    ocl::guarded([&] {
      const auto give_back = [&] {
        if (!hand_over_) return static_cast<void>(device_.queue().finish());
        hand_over_->release();
        hand_over_->receive();
      };
      if (hand_over_) hand_over_->acquire();
      try {
        body();
      } catch (...) {
        give_back();  // The other strategies still need the source.
        throw;
      }
      give_back();
    });
  }

  Devices& devices_;
  ocl::Device& device_;
  Transport* transport_;
  std::unique_ptr<HandOver> hand_over_;
  std::vector<ocl::Surface> surfaces_;
  ocl::Executor executor_;
  bool has_run_ = false;
};

}  // namespace

std::unique_ptr<Job> ocl::ClBackend::make_job(Source& source, Plan plan) {
  return ocl::guarded([&] {
    source.devices().offload([&] { device().build_programs(plan); });
    return std::make_unique<ClJob>(*this, source, std::move(plan));
  });
}

}  // namespace mipfold
