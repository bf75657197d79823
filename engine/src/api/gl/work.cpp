#include "api/gl/work.hpp"

#include <algorithm>
#include <climits>

#include "api/gl/state.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"

namespace mipfold::api {
namespace {

gl::Region in_callers_texture(const BorrowedTexture& texture, int layer, gl::Region region) {
  region.texture = texture.name;
  region.level += texture.level;
  region.layer = layer;
  return region;
}

PixelCopy with_pixel_buffer(PixelCopy copy, const BorrowedTexture& texture) {
  if (texture.has_copies()) return copy;
  const Format format = device_format(texture.format);
  copy.buffered_as =
      texture.is_depth ? gl::HostLayout{GL_DEPTH_COMPONENT, GL_FLOAT} : gl::host_layout(format);
  copy.buffer_bytes = area(copy.from.size) * texel_bytes(format);
  return copy;
}

}  // namespace

GLuint GlWork::open(const BorrowedTexture& texture, int count, int layer) {
  if (texture.has_views()) return views_.emplace_back(texture.view(count, layer)).name();
  // All the layers of a mip chain reuse one staging texture.
  if (count == 1 || staging_textures_.empty())
    staging_textures_.push_back(cache_->staging_texture(texture.size, texture.plain_format(), count));
  return staging_textures_.back()->name();
}

void GlWork::copy_in(const BorrowedTexture& texture, int layer, const gl::Region& region) {
  if (!texture.has_views())
    steps_.emplace_back(with_pixel_buffer(
        {texture.target, in_callers_texture(texture, layer, region), GL_TEXTURE_2D, region}, texture));
}

void GlWork::copy_out(const BorrowedTexture& texture, int layer, const gl::Region& region) {
  if (!texture.has_views())
    steps_.emplace_back(with_pixel_buffer(
        {GL_TEXTURE_2D, region, texture.target, in_callers_texture(texture, layer, region)}, texture));
}

// They share one image, because attaching another to a framebuffer takes longer than copying a small level.
std::vector<gl::Region> GlWork::stage_levels(const BorrowedTexture& texture, int count) {
  const Size first = mip_size(texture.size, 1);
  std::vector<gl::Region> regions{{.size = first, .is_plain = true}};
  int width = 0;
  for (int offset = 2; offset <= count; ++offset) {
    regions.push_back(
        {.size = mip_size(texture.size, offset), .x = width, .y = first.height, .is_plain = true});
    width += regions.back().size.width;
  }
  const Size all{std::max(width, first.width), first.height + mip_size(first, 1).height};
  staging_textures_.push_back(cache_->staging_texture(all, texture.plain_format(), 1));
  for (gl::Region& region : regions) region.texture = staging_textures_.back()->name();
  return regions;
}

std::optional<GlWork::Input> GlWork::sampled_source(const BorrowedTexture& texture, PlanKey key) {
  // With its descriptor buffers, zink reads another image if two calls in a row sample the same texture.
  if (mentions(cache_->device().renderer(), "zink")) return std::nullopt;
  const bool decodes = texture.format.transfer == Transfer::srgb && !cache_->can_skip_decoding();
  if (texture.has_views() || decodes || !texture.can_be_sampled()) return std::nullopt;
  key.access = Access::sampler;
  const auto reduction = cache_->reduction(std::move(key));
  if (reduction->filters()) return std::nullopt;
  // A sampler counts levels from the base level.
  return Input{
      {.texture = texture.name, .size = texture.size, .is_plain = true, .sampler = cache_->sampler()},
      reduction};
}

bool GlWork::add_in_place(const BorrowedTexture& texture, const PlanKey& key) {
  const auto source = sampled_source(texture, key);
  if (!source) return false;
  std::vector<gl::Region> levels;
  for (int offset = 1; offset <= key.results; ++offset)
    levels.push_back({texture.name, mip_size(texture.size, offset), texture.level + offset, 0, 0, 0, true});
  const bool stores_in_place = texture.has_image_store() && !source->reduction->reads_results();
  const std::vector<gl::Region> targets = stores_in_place ? levels : stage_levels(texture, key.results);
  std::vector<gl::Region> regions{source->region};
  regions.insert(regions.end(), targets.begin(), targets.end());
  add(source->reduction, std::move(regions));
  if (stores_in_place) return true;

  if (texture.format.channels == Channels::rgb && texture.format.encoding == Encoding::unorm8) {
    steps_.emplace_back(FramebufferCopies{cache_->framebuffer(), targets, levels});
    return true;
  }
  for (std::size_t i = 0; i < levels.size(); ++i)
    steps_.emplace_back(with_pixel_buffer({GL_TEXTURE_2D, targets[i], texture.target, levels[i]}, texture));
  return true;
}

void GlWork::add(const std::shared_ptr<const Reduction>& reduction, std::vector<gl::Region> regions) {
  image_units_ = std::max(image_units_, reduction->image_units());
  steps_.emplace_back(Passes{reduction, reduction->bind(std::move(regions))});
}

void GlWork::allocate() {
  std::size_t bytes = 0;
  for (const auto& step : steps_)
    if (const auto* copy = std::get_if<PixelCopy>(&step)) bytes = std::max(bytes, copy->buffer_bytes);
  if (bytes > INT_MAX)
    fail(ErrorCode::unsupported,
         "a level of over 2 GiB must be in an immutable texture of 1, 2 or 4 channels");
  pixels_ = gl::make_buffer(bytes, nullptr, GL_CLIENT_STORAGE_BIT);
}

void GlWork::run() const {
  const SavedSubroutines subroutines;
  const SavedBindings bindings(image_units_);
  std::optional<SavedPixelStore> store;
  if (pixels_.name() != 0) store.emplace(pixels_.name());
  for (const auto& step : steps_) {
    if (const auto* passes = std::get_if<Passes>(&step))
      passes->reduction->executor().run(passes->binding);
    else if (const auto* copies = std::get_if<FramebufferCopies>(&step))
      copies->run();
    else
      std::get<PixelCopy>(step).run();
  }
}

}  // namespace mipfold::api
