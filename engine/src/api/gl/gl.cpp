#include "mipfold/gl.hpp"

#include <algorithm>
#include <bit>

#include "api/gl/work.hpp"
#include "api/method.hpp"
#include "core/fail.hpp"
#include "platform/current_context.hpp"

namespace mipfold {
namespace {

using api::Access;
using api::BorrowedTexture;
using api::GlWork;

// This many levels are made from a changed rectangle. It is widened to whole texels of the last of them.
constexpr int max_partial_levels = 6;

int levels_to_make(const BorrowedTexture& texture, const MipRange& range) {
  const int levels =
      texture.immutable_levels > 0 ? texture.immutable_levels : texture.level + mip_level_count(texture.size);
  const int last = levels - 1;
  if (!range.last_level)
    return std::max(0, std::min(last, texture.parameter(GL_TEXTURE_MAX_LEVEL)) - texture.level);
  if (*range.last_level < texture.level || *range.last_level > last)
    fail(ErrorCode::bad_request, "the last level must be from {} to {}, not {}", texture.level, last,
         *range.last_level);
  return *range.last_level - texture.level;
}

void check_layers(const BorrowedTexture& texture, int first, int count) {
  if (first < 0 || first >= texture.layers)
    fail(ErrorCode::bad_request, "texture {} has no layer {}: its last is {}", texture.name, first,
         texture.layers - 1);
  if (count < 1 || count > texture.layers - first)
    fail(ErrorCode::bad_request, "the layer count must be from 1 to {}, not {}", texture.layers - first,
         count);
}

// A part of the source, and how many levels come from it. The rest come from the whole of the last of those.
struct Portion {
  Rect rect;
  int levels = 0;
};

Portion portion_of(const BorrowedTexture& texture, int count, const Rules& rules,
                   const std::optional<Rect>& changed) {
  const Size size = texture.size;
  const Portion whole{{0, 0, size.width, size.height}, count};
  if (!changed) return whole;
  const auto [x, y, width, height] = *changed;
  if (std::min({x, y, width, height}) < 0 || width > size.width - x || height > size.height - y)
    fail(ErrorCode::bad_request, "the changed {}x{} at {}, {} does not lie within {}", width, height, x, y,
         to_string(size));
  if (!texture.has_levels(count)) return whole;
  if (width == 0 || height == 0) return {};
  const int near = std::min(
      {count, max_partial_levels, std::countr_zero(static_cast<unsigned>(size.width | size.height))});
  // A later level that cuts through those texels would blur, and normals that were already normalised would
  // give a wrong mean.
  const Size last = mip_size(size, near);
  for (int level = 1; level <= count - near; ++level)
    if (!Footprint::even(last, mip_size(last, level)).is_whole() || rules.op == Op::normal) return whole;
  if (near == 0 || rules.coverage || rules.filter != Filter::box) return whole;
  const int side = 1 << near;
  const Rect rect{x / side * side, y / side * side, (ceil_div(x + width, side) - x / side) * side,
                  (ceil_div(y + height, side) - y / side) * side};
  return Size{rect.width, rect.height} == size ? whole : Portion{rect, near};
}

// The rectangle is in level `first`, and shrinks with each level after it.
void add_chain(GlWork& work, const BorrowedTexture& texture, GLuint plain, int layer, int first,
               const Portion& portion, const Method& method, Access access) {
  const auto [x, y, width, height] = portion.rect;
  std::vector<gl::Region> regions;
  regions.reserve(portion.levels + 1);
  for (int level = 0; level <= portion.levels; ++level)
    regions.push_back(
        {plain, mip_size({width, height}, level), first + level, 0, x >> level, y >> level, true});
  work.copy_in(texture, layer, regions.front());
  const api::PlanKey key{{width, height}, texture.format,  Mips{}, portion.levels,
                         method.rules,    method.strategy, access};
  work.add(work.cache().reduction(key), regions);
  for (const gl::Region& region : std::span(regions).subspan(1)) work.copy_out(texture, layer, region);
}

GlWork reduce_work(GlImage source, GlImage target, const Method& method) {
  GlWork work;
  const auto from = BorrowedTexture::inspect(source.texture, source.level);
  const auto to = BorrowedTexture::inspect(target.texture, target.level);
  check_layers(from, source.layer, 1);
  check_layers(to, target.layer, 1);
  if (from.name == to.name && from.level == to.level && source.layer == target.layer)
    fail(ErrorCode::bad_request, "the source and the target are the same image");
  if (to.is_depth || to.format != from.format)
    fail(ErrorCode::unsupported, "the source is {}, so the target must be too, and not {}",
         to_string(from.format), to.is_depth ? "depth" : to_string(to.format));
  const api::PlanKey key{from.size, from.format, To{to.size}, 1, method.rules, method.strategy};
  auto input = work.sampled_source(from, key);
  if (!input) {
    input = {{.texture = work.open(from, 1, source.layer), .size = from.size, .is_plain = true},
             work.cache().reduction(key)};
    work.copy_in(from, source.layer, input->region);
  }
  const gl::Region output{.texture = work.open(to, 1, target.layer), .size = to.size, .is_plain = true};
  work.add(input->reduction, {input->region, output});
  work.copy_out(to, target.layer, output);
  work.allocate();
  return work;
}

bool can_make_immutable(unsigned name, const Hardware& hardware) {
  // With NVIDIA's driver 580, a texture of 64 MiB became 20 times slower this way, or the GPU stopped.
  constexpr std::size_t max_nvidia_bytes = std::size_t{16} << 20;
  const auto texture = BorrowedTexture::inspect(name, 0);
  return hardware.vendor != Vendor::nvidia ||
         area(texture.size) * texture.layers * texel_bytes(device_format(texture.format)) <= max_nvidia_bytes;
}

// The images that are there wait in other textures meanwhile.
void make_immutable(unsigned name) {
  const Method copying{{.color = Color::linear, .alpha = Alpha::independent}, "compute.box"};
  const auto texture = BorrowedTexture::inspect(name, 0);
  std::vector<std::pair<GlImage, gl::Texture>> kept;
  for (int level = 0; level < mip_level_count(texture.size); ++level) {
    for (int layer = 0; layer < texture.layers && texture.has_level(level); ++layer) {
      const auto& [image, copy] = kept.emplace_back(
          GlImage{name, level, layer}, gl::Texture(mip_size(texture.size, level), texture.sized_format()));
      reduce_work(image, {copy.name()}, copying).run();
    }
  }
  glFinish();  // The old storage is about to be freed.
  texture.allocate_immutable();
  for (const auto& [image, copy] : kept) reduce_work({copy.name()}, image, copying).run();
}

// What a call for mip levels asks of its texture.
struct MipCall {
  BorrowedTexture texture;
  int count = 0;  // Of the levels to make.
  int first_layer = 0;
  int layers = 0;
  Portion near;
};

MipCall checked_mip_call(unsigned name, const Method& method, const MipRange& range) {
  auto texture = BorrowedTexture::inspect(name, range.source_level);
  if (texture.is_depth)
    fail(ErrorCode::unsupported,
         "shaders cannot store to depth texture {}; reduce it into a GL_R32F texture, and make that one's "
         "levels",
         name);
  const int count = levels_to_make(texture, range);
  if (texture.immutable_levels == 0)
    texture.is_complete =
        texture.level == texture.parameter(GL_TEXTURE_BASE_LEVEL) && count == levels_to_make(texture, {});
  const int layers = range.layer_count.value_or(texture.layers - std::max(range.first_layer, 0));
  check_layers(texture, range.first_layer, layers);
  return {texture, count, range.first_layer, layers,
          portion_of(texture, count, api::rules_of(method), range.changed)};
}

api::PlanKey whole_chain_key(const MipCall& call, const Method& method) {
  return {call.texture.size, call.texture.format, Mips{}, call.count, method.rules, method.strategy};
}

// `access` is for a texture that has views.
void add_layers(GlWork& work, const MipCall& call, const Method& method, Access access) {
  const auto& [texture, count, first_layer, layers, near] = call;
  const bool is_whole = Size{near.rect.width, near.rect.height} == texture.size;
  if (is_whole && work.add_in_place(texture, whole_chain_key(call, method))) return;
  if (!texture.has_views()) access = Access::views;
  const Size last_near = mip_size(texture.size, near.levels);
  const Portion rest{{0, 0, last_near.width, last_near.height}, count - near.levels};
  for (int layer = first_layer; layer < first_layer + layers; ++layer) {
    const GLuint plain = work.open(texture, count + 1, layer);
    add_chain(work, texture, plain, layer, 0, near, method, access);
    if (rest.levels > 0) add_chain(work, texture, plain, layer, near.levels, rest, method, access);
  }
}

GlWork mipmap_work(unsigned name, const Method& method, MipRange range, Access access) {
  GlWork work;
  MipCall call = checked_mip_call(name, method, range);
  if (range.may_make_immutable && call.near.levels > 0 && call.texture.immutable_levels == 0 &&
      can_make_immutable(name, work.cache().device().hardware())) {
    // A wrong method must fail while the texture is unchanged.
    static_cast<void>(work.cache().reduction(whole_chain_key(call, method)));
    // The missing levels are about to exist, but with no pixels to keep.
    if (!call.texture.has_levels(call.count)) range.changed.reset();
    make_immutable(name);
    call = checked_mip_call(name, method, range);
  }
  if (call.near.levels == 0) return work;
  add_layers(work, call, method, access);
  work.allocate();
  // Last, when nothing else can fail.
  call.texture.define_levels(call.count);
  return work;
}

class GlRequest final : public PreparedRequest {
 public:
  explicit GlRequest(GlWork work) : work_(std::make_shared<const GlWork>(std::move(work))) {}
  GlRequest(const GlRequest&) = delete;
  GlRequest& operator=(const GlRequest&) = delete;
  ~GlRequest() override {
    if (!work_->cache().is_current()) api::abandon(work_);
  }

  void run() override {
    if (!work_->cache().is_current()) {
      if (platform::current_context() != nullptr) gl::check_not_lost();
      fail(ErrorCode::unavailable, "the context that this request was prepared in is not current");
    }
    work_->run();
  }

 private:
  std::shared_ptr<const GlWork> work_;
};

}  // namespace

void generate_mipmap(unsigned texture, const Method& method, const MipRange& range) {
  mipmap_work(texture, method, range, Access::views).run();
}

void reduce(GlImage source, GlImage target, const Method& method) {
  reduce_work(source, target, method).run();
}

std::unique_ptr<PreparedRequest> prepare_mipmap(unsigned texture, const Method& method,
                                                const MipRange& range) {
  return std::make_unique<GlRequest>(mipmap_work(texture, method, range, Access::bindless));
}

std::unique_ptr<PreparedRequest> prepare_reduce(GlImage source, GlImage target, const Method& method) {
  return std::make_unique<GlRequest>(reduce_work(source, target, method));
}

void release_gl_context() { api::GlCache::release_current(); }

}  // namespace mipfold
