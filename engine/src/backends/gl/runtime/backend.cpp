#include "runtime/backend.hpp"
#include "backends/gl/executor.hpp"
#include "plan/probes.hpp"
#include "runtime/job.hpp"

namespace mipfold {
namespace {

// The queries are one of elapsed time, or timestamps whose differences are wanted.
PendingTimes read_later(Timed timed, std::vector<gl::Query> queries) {
  return [timed, all = std::make_shared<std::vector<gl::Query>>(std::move(queries))](
             Wait wait) -> std::optional<std::vector<double>> {
    GLuint is_ready = GL_TRUE;
    if (wait == Wait::no) glGetQueryObjectuiv(all->back().name(), GL_QUERY_RESULT_AVAILABLE, &is_ready);
    if (is_ready == GL_FALSE) return std::nullopt;
    std::vector<double> times;
    GLuint64 before = 0;
    for (const gl::Query& query : *all) {
      GLuint64 nanoseconds = 0;
      glGetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &nanoseconds);
      if (timed == Timed::whole || &query != &all->front())
        times.push_back(static_cast<double>(nanoseconds - before) / 1000);
      before = nanoseconds;
    }
    gl::check_not_lost();
    return times;
  };
}

class GlJob final : public Job {
 public:
  GlJob(Source& source, Plan planned)
      : Job(std::move(planned)),
        source_(source),
        device_(source.devices().gl()),
        regions_(place_surfaces(source)),
        executor_(device_, plan(), regions_) {}

  void run() override { executor_.run(); }

  PendingTimes start_timed(Timed timed, const std::function<void()>& before) override {
    if (source_.devices().clock(Api::gl) == Clock::host) return known_times(time_on_host(timed, before));
    std::vector<gl::Query> queries(timed == Timed::whole ? 1 : plan().passes.size() + 1);
    for (gl::Query& query : queries)
      query = gl::create<gl::Query>(glCreateQueries,
                                    timed == Timed::whole ? GLenum{GL_TIME_ELAPSED} : GLenum{GL_TIMESTAMP});
    before();
    if (timed == Timed::whole) {
      glBeginQuery(GL_TIME_ELAPSED, queries.front().name());
      run();
      glEndQuery(GL_TIME_ELAPSED);
    } else {
      auto next = queries.begin();
      const auto stamp = [&] { glQueryCounter(next++->name(), GL_TIMESTAMP); };
      stamp();
      executor_.run_each_pass(stamp);
    }
    return read_later(timed, std::move(queries));
  }

  void follow_source() override {
    if (chain_) gl::copy(source_.texture().region(), chain_->region());
  }

  std::vector<std::uint32_t> read_counters() override { return executor_.read_counters(); }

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
  std::vector<double> time_on_host(Timed timed, const std::function<void()>& before) {
    glFinish();
    before();
    std::vector<double> times;
    Stopwatch watch;
    const auto lap = [&] {
      glFinish();
      times.push_back(watch.lap());
    };
    if (timed == Timed::each_pass) {
      executor_.run_each_pass(lap);
    } else {
      run();
      lap();
    }
    gl::check_not_lost();
    return times;
  }

  std::vector<gl::Region> place_surfaces(Source& source) {
    if (gl::is_driver_mipmap(plan())) return place_in_chain(source);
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

  Source& source_;
  gl::Device& device_;
  std::optional<gl::Texture> chain_;
  std::vector<gl::TextureName> level_views_;
  std::vector<gl::Region> regions_;
  gl::Executor executor_;
};

class GlBackend final : public Backend {
 public:
  explicit GlBackend(gl::Device& device)
      : device_(device), info_{device.renderer(), device.version(), device.limits().processor} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  Limits limits(Format /*format*/) override { return device_.limits(); }
  std::unique_ptr<Job> make_job(Source& source, Plan plan) override {
    return std::make_unique<GlJob>(source, std::move(plan));
  }
  void finish() override { glFinish(); }

  void flush_gpu_caches() override {
    if (!flush_) flush_.emplace(device_);
    // A driver may put off a barrier until the next dispatch, which is the one being timed.
    flush_->executor.run_unfenced();
  }

 private:
  struct Flush {
    explicit Flush(gl::Device& device)
        : plan(flush_plan(ShaderKind::compute, device.limits())),
          executor(device, plan, std::array{unused.region()}) {
      executor.fill_scratch(std::byte{0x3c});
    }

    Plan plan;
    gl::Texture unused{{1, 1}, GL_RGBA8};
    gl::Executor executor;
  };

  gl::Device& device_;
  DeviceInfo info_;
  std::optional<Flush> flush_;
};

}  // namespace

std::unique_ptr<Backend> open_gl_backend(Devices& devices) {
  return std::make_unique<GlBackend>(devices.gl());
}

}  // namespace mipfold
