#include "runtime/job.hpp"

#include <algorithm>
#include <iterator>

#include "backends/vk/executor.hpp"
#include "backends/vk/runtime/backend.hpp"
#include "backends/vk/runtime/timer.hpp"
#include "backends/vk/runtime/transfers.hpp"
#include "core/fail.hpp"

namespace mipfold::vk {
namespace {

class VkJob final : public Job {
 public:
  VkJob(VkBackend& backend, Source& source, Plan planned)
      : Job(std::move(planned)),
        source_(source),
        backend_(backend),
        queue_(backend.queue()),
        transport_(source.fits_gl() ? backend.info().transport : std::nullopt),
        executor_(queue_.pipelines(), plan()),
        images_(make_images(backend)),
        binding_(executor_.bind(regions())),
        passes_(record(executor_.steps())) {
    queue_.run_once([&](VkCommandBuffer commands) { executor_.record_setup(commands); });
    if (transport_) link_to_gl(*transport_);
    follow_source();
  }

  void run() override {
    while_acquired([&] { submit(passes_); });
  }

  // Giving the textures back waits for the passes anyway.
  PendingTimes start_timed(Timed timed, const std::function<void()>& before) override {
    if (plan().passes.empty()) return known_times(std::vector<double>(timed == Timed::whole ? 1 : 0));
    if (source_.devices().clock(Api::vk) == Clock::host) return known_times(time_on_host(timed, before));
    Timer timer(queue_, timed == Timed::whole ? 1 : count_of(plan().passes));
    Batch batch;
    while_acquired([&] {
      before();
      batch = record(executor_.steps(), &timer, timed);
      submit(batch);
    });
    return known_times(timer.read());
  }

  // An application would keep its source in the shared image, so this copy is not part of a run.
  void follow_source() override {
    if (transport_ == TransportKind::external_memory)
      gl::copy(source_.texture().region(), images_.front()->shared());
    if (!transport_) upload(queue_, images_.front()->texture().region(), source_.image());
  }

  std::vector<std::uint32_t> read_counters() override {
    std::vector<std::uint32_t> words = download(queue_, executor_.buffer().counters());
    words.resize(plan().counter_count);
    return words;
  }

  void poison(std::byte value) override {
    while_acquired([&] {
      for (SurfaceId id = result_surface(0); id < std::ssize(plan().surfaces); ++id)
        fill(queue_, texture_of(id), plan().format_of(id), value);
      queue_.run_once([&](VkCommandBuffer commands) { executor_.buffer().record_fill(commands, value); });
    });
  }

  Image read(SurfaceId id) override {
    // A result is read where its user would find it, so that the way back is checked too.
    if (transport_ && id <= plan().results) return gl::download(in_gl(id), plan().format_of(id));
    return download(queue_, texture_of(id).region(), plan().surfaces[id], plan().format_of(id));
  }

  [[nodiscard]] GLuint texture(int level) const override {
    return transport_ ? in_gl(result_surface(level)).texture : 0;
  }

 private:
  using Batch = std::vector<Commands>;

  std::vector<std::shared_ptr<LinkedImage>> make_images(VkBackend& backend) const {
    std::vector images{backend.image_of(source_, transport_, image_format(plan(), source_surface))};
    for (SurfaceId id = result_surface(0); plan().is_result(id); ++id)
      images.push_back(std::make_shared<LinkedImage>(queue_, transport_, plan().surfaces[id],
                                                     plan().format_of(id), image_format(plan(), id)));
    return images;
  }

  [[nodiscard]] std::vector<Region> regions() const {
    std::vector<Region> all(images_.size());
    std::ranges::transform(images_, all.begin(), [](const auto& image) { return image->texture().region(); });
    return all;
  }

  [[nodiscard]] const Texture& texture_of(SurfaceId id) const {
    return id <= plan().results ? images_[id]->texture() : executor_.scratch(id);
  }

  [[nodiscard]] gl::Region in_gl(SurfaceId id) const {
    if (transport_ == TransportKind::external_memory) return images_[id]->shared();
    return (id == source_surface ? source_.texture() : textures()[id - result_surface(0)]).region();
  }

  void link_to_gl(TransportKind transport) {
    if (transport == TransportKind::host_copy) allocate_textures(source_.devices(), plan().results);
    const auto link_of = [&](SurfaceId id) { return HandOver::Link{images_[id].get(), in_gl(id)}; };
    std::vector<HandOver::Link> results;
    for (SurfaceId id = result_surface(0); plan().is_result(id); ++id) results.push_back(link_of(id));
    hand_over_.emplace(queue_, transport, link_of(source_surface), std::move(results));
  }

  // Each slice is submitted alone, because a watchdog times whatever is submitted together.
  Batch record(std::span<const Executor::Step> steps, Timer* timer = nullptr,
               Timed timed = Timed::whole) const {
    const bool is_sliced = executor_.steps().size() > plan().passes.size();
    const std::size_t together = is_sliced ? 1 : steps.size();
    const auto record_step = [&](VkCommandBuffer commands, std::size_t i) {
      if (timer != nullptr && i == 0) {
        timer->record_reset(commands);
        backend_.record_due_flush(commands);
        timer->record_mark(commands);
      }
      executor_.record(commands, binding_, steps[i]);
      const bool ends_lap =
          i + 1 == steps.size() || (timed == Timed::each_pass && steps[i + 1].pass != steps[i].pass);
      if (timer != nullptr && ends_lap) timer->record_mark(commands);
    };
    Batch batch;
    for (std::size_t first = 0; first < steps.size(); first += together) {
      batch.push_back(queue_.record([&](VkCommandBuffer commands) {
        for (std::size_t i = first; i < first + together; ++i) record_step(commands, i);
      }));
    }
    return batch;
  }

  void submit(const Batch& batch) {
    for (const Commands& commands : batch) queue_.submit(commands);
  }

  std::vector<double> time_on_host(Timed timed, const std::function<void()>& before) {
    std::vector<Batch> laps;
    if (timed == Timed::whole) laps.push_back(record(executor_.steps()));
    for (std::size_t pass = 0; timed == Timed::each_pass && pass < plan().passes.size(); ++pass) {
      std::vector<Executor::Step> steps;
      std::ranges::copy_if(executor_.steps(), std::back_inserter(steps),
                           [&](const Executor::Step& step) { return step.pass == pass; });
      laps.push_back(record(steps));
    }
    std::vector<double> times;
    while_acquired([&] {
      queue_.wait();
      before();
      backend_.finish();
      Stopwatch watch;
      for (const Batch& lap : laps) {
        submit(lap);
        queue_.wait();
        times.push_back(watch.lap());
      }
    });
    return times;
  }

  template <class Body>
  void while_acquired(const Body& body) {
    const auto give_back = [&] { hand_over_ ? hand_over_->release() : queue_.wait(); };
    if (hand_over_) hand_over_->acquire();
    try {
      body();
    } catch (...) {
      give_back();  // The other jobs still need the source.
      throw;
    }
    give_back();
  }

  Source& source_;
  VkBackend& backend_;
  Queue& queue_;
  std::optional<TransportKind> transport_;  // Empty where GL does not hold the source.
  Executor executor_;
  std::vector<std::shared_ptr<LinkedImage>> images_;  // The source, then the results.
  Executor::Binding binding_;
  Batch passes_;
  std::optional<HandOver> hand_over_;
};

}  // namespace

std::unique_ptr<Job> VkBackend::make_job(Source& source, Plan plan) {
  source.devices().offload([&] {
    for (const Pass& pass : plan.passes) {
      if (std::holds_alternative<Launch>(pass.work))
        static_cast<void>(queue_->pipelines().of(plan, pass));
      else if (!queue_->can_blit())
        fail(ErrorCode::unsupported, "blits need a graphics queue, and this device has none");
    }
  });
  return std::make_unique<VkJob>(*this, source, std::move(plan));
}

}  // namespace mipfold::vk
