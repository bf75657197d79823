#include "measure/probes.hpp"

#include <algorithm>

#include "backends/cpu/kernel.hpp"
#include "core/parallel.hpp"
#include "plan/probes.hpp"
#include "plan/program_text.hpp"

namespace mipfold {
namespace {

Probe host_floor(const Image& image, std::size_t bytes) {
  return [&image, target = std::vector<std::byte>(bytes)](const std::function<void()>& before) mutable {
    before();
    return known_times({host_microseconds([&] {
      const std::byte value{cpu::stream_bytes(image.bytes())};
      constexpr std::size_t share = 1 << 18;
      parallel_for(static_cast<int>(ceil_div(target.size(), share)), [&](int item) {
        std::fill_n(&target[item * share], std::min(share, target.size() - item * share), value);
      });
    })});
  };
}

}  // namespace

std::vector<Probe> floor_probes(Source& source, const Task& task, Api api) {
  if (info_of(api).is_host())
    return {host_floor(source.image(), result_texels(task) * texel_bytes(task.format))};
  std::vector<Probe> probes;
  for (Plan& plan :
       floor_plans(info_of(api).shader_kinds.front(), task, source.devices().limits(api, task.format))) {
    const std::shared_ptr<Job> job = make_job(source, std::move(plan));
    probes.emplace_back(
        [job](const std::function<void()>& before) { return job->start_timed(Timed::whole, before); });
  }
  return probes;
}

void CacheFlush::operator()(Api api) {
  if (devices_.info(api).processor == Processor::cpu) {
    // Twice the largest cache of a desktop processor.
    host_bytes_.resize(std::size_t{128} << 20, std::byte{1});
    cpu::stream_bytes(host_bytes_);
    return;
  }
  devices_.backend(api).flush_gpu_caches();
  // A single flush keeps a GPU awake, but does not wake it.
  if (is_awake()) since_gpu_flush_.emplace();
}

// An H100 slows down after about three idle seconds, and has recovered after half a second of work.
bool CacheFlush::is_awake() const { return since_gpu_flush_ && since_gpu_flush_->elapsed() < 1e6; }

void CacheFlush::wake(Api api) {
  constexpr double waking_us = 0.7e6;
  if (devices_.info(api).processor != Processor::gpu || is_awake()) return;
  for (const Stopwatch watch; watch.elapsed() < waking_us;) {
    (*this)(api);
    devices_.backend(api).finish();
  }
  since_gpu_flush_.emplace();
}

FrameClock::FrameClock(gl::Device& device)
    : device_(device),
      program_(
          device.program(ShaderKind::fragment, std::string(embedded_shader("shaders/probes/touch.frag")))),
      pixel_({1, 1}, GL_RGBA8),
      framebuffer_(gl::make_framebuffer(pixel_.name())) {}

void FrameClock::queue_draw(GLuint texture) {
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, 1, 1);
  glUseProgram(program_->name());
  glBindTextureUnit(0, texture);
  device_.draw();
}

void FrameClock::draw_from(GLuint texture) {
  queue_draw(texture);
  glFinish();
}

double FrameClock::microseconds(Job& job, GLuint source) {
  draw_from(source);
  return host_microseconds([&] {
    job.run();
    draw_from(job.texture(job.plan().results - 1));
  });
}

}  // namespace mipfold
