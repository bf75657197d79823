#include "gl/executor.hpp"
#include "runtime/job.hpp"

namespace mipfold {
namespace {

GLuint64 nanoseconds_of(const gl::Query& query) {
  GLuint64 nanoseconds = 0;
  glGetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &nanoseconds);
  return nanoseconds;
}

class GlJob final : public Job {
 public:
  GlJob(Source& source, Plan planned)
      : Job(std::move(planned)),
        device_(source.devices().gl()),
        regions_(place_surfaces(source)),
        executor_(device_, plan(), regions_),
        timer_(gl::create<gl::Query>(glCreateQueries, GLenum{GL_TIME_ELAPSED})) {}

  void run() override { executor_.run(); }

  double time_passes(const std::function<void()>& before) override {
    if (device_.limits().processor == Processor::cpu) {
      // A software renderer's timer queries miss most of the work.
      glFinish();
      before();
      return host_microseconds([&] {
        run();
        glFinish();
      });
    }
    before();
    glBeginQuery(GL_TIME_ELAPSED, timer_.name());
    run();
    glEndQuery(GL_TIME_ELAPSED);
    return static_cast<double>(nanoseconds_of(timer_)) / 1000;
  }

  std::vector<double> time_each_pass(const std::function<void()>& before) override {
    std::vector<double> times;
    if (device_.limits().processor == Processor::cpu) {
      glFinish();
      before();
      Stopwatch watch;
      executor_.run_stepwise([&] {
        glFinish();
        times.push_back(watch.lap());
      });
      return times;
    }
    std::vector<gl::Query> stamps(plan().passes.size() + 1);
    for (gl::Query& stamp : stamps) stamp = gl::create<gl::Query>(glCreateQueries, GLenum{GL_TIMESTAMP});
    auto next = stamps.begin();
    const auto stamp_next = [&] { glQueryCounter(next++->name(), GL_TIMESTAMP); };
    before();
    stamp_next();
    executor_.run_stepwise(stamp_next);
    for (std::size_t i = 1; i < stamps.size(); ++i)
      times.push_back(static_cast<double>(nanoseconds_of(stamps[i]) - nanoseconds_of(stamps[i - 1])) / 1000);
    return times;
  }

  void poison(std::byte value) override {
    for (SurfaceId id = result_surface(0); id < std::ssize(regions_); ++id)
      gl::fill(regions_[id], plan().format_of(id), value);
    executor_.fill_scratch(value);
  }

  Image read(SurfaceId surface) override {
    return gl::download(regions_[surface], plan().format_of(surface));
  }

  [[nodiscard]] GLuint texture(int level) const override {
    return chain_ ? level_views_[level].name() : Job::texture(level);
  }

 private:
  std::vector<gl::Region> place_surfaces(Source& source) {
    if (!plan().passes.empty() && std::holds_alternative<DriverMipmap>(plan().passes.front().work))
      return place_in_chain(source);
    allocate_textures(source.devices(), static_cast<int>(plan().surfaces.size()) - 1);
    std::vector<gl::Region> regions{source.texture().region()};
    for (const gl::Texture& texture : textures()) regions.push_back(texture.region());
    return regions;
  }

  // The driver wants the source as level 0 of the texture that it fills. An application would have it there
  // already, so the copy is made here, where it is not timed.
  std::vector<gl::Region> place_in_chain(Source& source) {
    const auto& targets = plan().passes.front().targets;
    const GLenum storage = gl::storage_format(plan().format);
    chain_.emplace(plan().surfaces[source_surface], gl::driver_format(plan()),
                   static_cast<int>(targets.size()) + 1);
    gl::copy(source.texture().region(), chain_->region());
    std::vector<gl::Region> regions(plan().surfaces.size(), chain_->region());
    for (int i = 0; i < std::ssize(targets); ++i) regions[targets[i]] = chain_->region(i + 1);
    for (int level = 0; level < plan().results; ++level)
      level_views_.push_back(gl::make_view(regions[result_surface(level)], storage));
    return regions;
  }

  gl::Device& device_;
  std::optional<gl::Texture> chain_;
  std::vector<gl::TextureName> level_views_;
  std::vector<gl::Region> regions_;
  gl::Executor executor_;
  gl::Query timer_;
};

}  // namespace

std::unique_ptr<Job> make_gl_job(Source& source, Plan plan) {
  return std::make_unique<GlJob>(source, std::move(plan));
}

}  // namespace mipfold
