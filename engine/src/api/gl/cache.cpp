#include "api/gl/cache.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include "api/gl/state.hpp"
#include "api/method.hpp"
#include "platform/current_context.hpp"

namespace mipfold::api {
namespace {

constexpr std::size_t max_cached_reductions = 32;

struct Registry {
  std::mutex mutex;
  std::map<const void*, std::shared_ptr<GlCache>> caches;
  std::vector<std::shared_ptr<const void>> abandoned;
};

// Never destroyed, because when a program exits its contexts are gone.
Registry& registry() {
  static auto* const all = new Registry;
  return *all;
}

Plan plan_of(const PlanKey& key, Limits limits) {
  const Method method{key.rules, key.strategy};
  limits.has_bindless_images &= key.access == Access::bindless;
  Plan plan = make_plan(choice_of(method, ShaderKind::compute),
                        task_of(key.size, key.format, key.target, method, key.results), limits);
  if (key.access == Access::sampler && key.format.transfer == Transfer::srgb)
    for (Pass& pass : plan.passes)
      std::get<Launch>(pass.work).defines["FETCHES_BY_SAMPLER"] = pass.input == source_surface ? 1 : 0;
  return plan;
}

}  // namespace

Reduction::Reduction(gl::Device& device, PlanKey key)
    : key_(std::move(key)), plan_(plan_of(key_, device.limits())), executor_(device, plan_) {
  for (SurfaceId id = result_surface(plan_.results); id < std::ssize(plan_.surfaces); ++id)
    scratch_.emplace_back(plan_.surfaces[id], gl::storage_format(plan_.format_of(id)));
  for (const Pass& pass : plan_.passes)
    if (!std::get<Launch>(pass.work).is_bindless) image_units_ = std::max(image_units_, pass.targets.size());
}

bool Reduction::filters() const {
  return std::ranges::any_of(
      plan_.passes, [](const Pass& pass) { return std::get<Launch>(pass.work).sampling != Sampling::fetch; });
}

bool Reduction::reads_results() const {
  return std::ranges::any_of(plan_.passes, [&](const Pass& pass) { return plan_.is_result(pass.input); });
}

gl::Executor::Binding Reduction::bind(std::vector<gl::Region> regions) const {
  for (const gl::Texture& texture : scratch_)
    regions.push_back({.texture = texture.name(), .size = texture.size(), .is_plain = true});
  return executor_.bind(regions);
}

GlCache::GlCache(const void* context)
    : context_(context),
      device_(platform::find_gl_function),
      mark_(gl::create<gl::Buffer>(glCreateBuffers)),
      label_(fmt::format("mipfold {}", static_cast<const void*>(this))) {
  glObjectLabel(GL_BUFFER, mark_.name(), -1, label_.c_str());
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glSamplerParameteri(sampler(), filter, GL_NEAREST);
  if (can_skip_decoding_) glSamplerParameteri(sampler(), GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
  const SavedSubroutines subroutines;
  const SavedBindings bindings(0);
  device_.probe_loops();
}

bool GlCache::is_current() const {
  if (platform::current_context() != context_ || glIsBuffer(mark_.name()) == GL_FALSE) return false;
  std::array<char, 32> label{};
  glGetObjectLabel(GL_BUFFER, mark_.name(), label.size(), nullptr, label.data());
  return label_ == label.data();
}

std::shared_ptr<GlCache> GlCache::current() {
  const void* context = platform::current_context();
  if (context == nullptr) fail(ErrorCode::unavailable, "no OpenGL context is current on this thread");
  const std::lock_guard lock(registry().mutex);
  std::shared_ptr<GlCache>& cache = registry().caches[context];
  if (cache && !cache->is_current()) {
    gl::check_not_lost();
    registry().abandoned.push_back(std::exchange(cache, nullptr));
  }
  if (!cache) cache = std::make_shared<GlCache>(context);
  return cache;
}

void GlCache::release_current() {
  const std::lock_guard lock(registry().mutex);
  auto node = registry().caches.extract(platform::current_context());
  if (node && node.mapped() && !node.mapped()->is_current()) registry().abandoned.push_back(node.mapped());
}

std::shared_ptr<const Reduction> GlCache::reduction(PlanKey key) {
  const auto found = std::ranges::find_if(recent_, [&](const auto& known) { return known->key() == key; });
  if (found != recent_.end())
    recent_.splice(recent_.begin(), recent_, found);
  else
    recent_.push_front(std::make_shared<const Reduction>(device_, std::move(key)));
  if (recent_.size() > max_cached_reductions) recent_.pop_back();
  return recent_.front();
}

std::shared_ptr<const gl::Texture> GlCache::staging_texture(Size size, GLenum format, int levels) {
  const std::tuple key(size, format, levels);
  if (staging_.use_count() != 1 || staging_shape_ != key) {
    staging_.reset();
    staging_ = std::make_shared<const gl::Texture>(size, format, levels);
    staging_shape_ = key;
  }
  return staging_;
}

void abandon(std::shared_ptr<const void> owner) {
  const std::lock_guard lock(registry().mutex);
  registry().abandoned.push_back(std::move(owner));
}

}  // namespace mipfold::api
