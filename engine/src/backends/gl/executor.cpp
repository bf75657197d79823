#include "backends/gl/executor.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "plan/program_text.hpp"
#include "plan/slices.hpp"

namespace mipfold::gl {
namespace {

// After level 0, in the largest texture.
constexpr int max_levels = 15;

bool feeds(const Pass& writer, const Pass& reader) {
  if (reader.sums_in) return writer.sums_out == reader.sums_in;
  return std::ranges::any_of(writer.targets, [&](SurfaceId target) {
    return target == reader.input || std::ranges::count(reader.reads, target, &Read::surface) != 0;
  });
}

void set_uniform(GLint location, std::span<const std::int32_t> values) {
  const auto set = values.size() == 1 ? glUniform1iv : values.size() == 2 ? glUniform2iv : glUniform4iv;
  set(location, 1, values.data());
}

template <class Number, class Setter>
void set_vector(GLint location, std::span<const float> values, const std::array<Setter, 4>& setters) {
  std::array<Number, 4> numbers{};
  // A float below 0 cannot be converted straight to an unsigned number.
  using Wide = std::conditional_t<std::is_integral_v<Number>, std::int64_t, float>;
  std::ranges::transform(values, numbers.begin(),
                         [](float value) { return static_cast<Number>(static_cast<Wide>(value)); });
  setters.at(values.size() - 1)(location, 1, numbers.data());
}

void set_uniform(GLint location, const Uniform& uniform) {
  if (uniform.type == Uniform::Type::real)
    set_vector<GLfloat>(location, uniform.values,
                        std::array{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv});
  else if (uniform.type == Uniform::Type::integer)
    set_vector<GLint>(location, uniform.values,
                      std::array{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv});
  else
    set_vector<GLuint>(location, uniform.values,
                       std::array{glUniform1uiv, glUniform2uiv, glUniform3uiv, glUniform4uiv});
}

// Both flush after each slice, because a watchdog times whatever is submitted together.
void draw_in_slices(Device& device, Size groups, Size slice, const Region& target) {
  glEnable(GL_SCISSOR_TEST);
  for_each_slice(groups, slice, [&](int x, int y, Size size) {
    glScissor(target.x + x * group_side, target.y + y * group_side, size.width * group_side,
              size.height * group_side);
    device.draw();
    glFlush();
  });
  glDisable(GL_SCISSOR_TEST);
}

void dispatch_in_slices(const Program& program, Size groups, Size slice) {
  const GLint first_group = glGetUniformLocation(program.name(), "mipfold_first_group");
  for_each_slice(groups, slice, [&](int x, int y, Size size) {
    glUniform2i(first_group, x, y);
    glDispatchCompute(size.width, size.height, 1);
    glFlush();
  });
}

}  // namespace

ResidentImages::~ResidentImages() {
  for (const GLuint64 handle : handles_) glMakeImageHandleNonResidentARB(handle);
}

void ResidentImages::add(GLuint texture, GLenum format) {
  const GLuint64 handle = glGetImageHandleARB(texture, 0, GL_FALSE, 0, format);
  if (handle == 0) fail(ErrorCode::device, "OpenGL gave no handle for an image; try the knob bindless=off");
  handles_.push_back(handle);
  glMakeImageHandleResidentARB(handle, GL_WRITE_ONLY);
}

bool is_driver_mipmap(const Plan& plan) {
  return !plan.passes.empty() && std::holds_alternative<DriverMipmap>(plan.passes.front().work);
}

GLenum driver_format(const Plan& plan) {
  return plan.rules.transfer == Transfer::srgb ? GL_SRGB8_ALPHA8 : storage_format(plan.format);
}

Executor::Executor(Device& device, const Plan& plan)
    : device_(device), plan_(plan), counters_(make_buffer(plan.counter_count * sizeof(GLuint))) {
  for (const std::size_t texels : plan.sum_buffers) sum_buffers_.push_back(make_buffer(texels * sum_bytes));

  // Passes that do not feed each other get no barrier between them, so the GPU may overlap them.
  std::vector<const Pass*> unfenced;
  for (const Pass& pass : plan.passes) {
    PreparedPass& prepared = passes_.emplace_back();
    // The first never waits. A barrier there would also hide llvmpipe's late timer from the clock's probe.
    prepared.waits =
        (plan.counter_count != 0 && passes_.size() > 1) ||
        std::ranges::any_of(unfenced, [&](const Pass* earlier) { return feeds(*earlier, pass); });
    if (prepared.waits) unfenced.clear();
    const auto* launch = std::get_if<Launch>(&pass.work);
    if (launch == nullptr) continue;
    prepared.program = device.program(launch->kind, program_text(plan, pass), launch->vertex_shader);
    for (const Argument& argument : launch->arguments)
      prepared.argument_locations.push_back(
          glGetUniformLocation(prepared.program->name(), argument.name.c_str()));
    for (const Uniform& uniform : launch->uniforms)
      prepared.uniform_locations.push_back(
          glGetUniformLocation(prepared.program->name(), uniform.name.c_str()));
    if (launch->vertex_shader.empty())
      prepared.origins_location = glGetUniformLocation(prepared.program->name(), "origins");
    if (launch->is_bindless)
      prepared.targets_location = glGetUniformLocation(prepared.program->name(), "targets");
    prepared.table = make_buffer(std::span(launch->table).size_bytes(), launch->table.data());
    const bool is_compute = launch->kind == ShaderKind::compute;
    if (is_compute && !pass.targets.empty()) check_image_store(plan.format_of(pass.targets.front()));
    if (is_compute || pass.sums_out) {
      unfenced.push_back(&pass);
      stores_ = true;
    }
  }
}

Executor::Executor(Device& device, const Plan& plan, std::span<const Region> surfaces)
    : Executor(device, plan) {
  own_ = bind(surfaces);
  check_errors("preparing the passes");
}

TextureName Executor::sampled_view(const Region& region, SurfaceId id, Sampling sampling) const {
  TextureName view = make_view(
      region, sampling == Sampling::bilinear_srgb ? GL_SRGB8_ALPHA8 : storage_format(plan_.format_of(id)));
  if (sampling != Sampling::fetch) use_bilinear_taps(view.name(), plan_.rules.edges);
  return view;
}

Executor::Binding::PassImages Executor::images_of(const Pass& pass, std::span<const Region> regions) const {
  Binding::PassImages images;
  const Region& input = regions[pass.input];
  const auto* launch = std::get_if<Launch>(&pass.work);
  if (std::holds_alternative<DriverBlit>(pass.work)) {
    // In these views the hardware decodes and encodes sRGB.
    images.input = make_view(input, driver_format(plan_));
    images.target = make_view(regions[pass.targets.front()], driver_format(plan_));
    images.blit_source = make_framebuffer(images.input.name());
    images.framebuffer = make_framebuffer(images.target.name());
  }
  if (launch == nullptr) return images;
  if (launch->sampling != Sampling::fetch || input.level != 0)
    images.input = sampled_view(input, pass.input, launch->sampling);
  for (const Read& read : pass.reads)
    images.reads.push_back(sampled_view(regions[read.surface], read.surface, read.sampling));
  for (std::size_t n = 0; n < pass.targets.size() && launch->is_bindless; ++n) {
    // A handle freezes its texture's parameters for good, so each gets a view of its own.
    const GLenum format = storage_format(plan_.format_of(pass.targets[n]));
    const TextureName& view = images.bindless_views.emplace_back(make_view(regions[pass.targets[n]], format));
    images.bindless_targets.add(view.name(), format);
  }
  if (launch->kind != ShaderKind::fragment) return images;
  const Region& target = regions[pass.targets.front()];
  if (launch->encodes_srgb) images.target = make_view(target, GL_SRGB8_ALPHA8);
  images.framebuffer = launch->encodes_srgb ? make_framebuffer(images.target.name())
                                            : make_framebuffer(target.texture, target.level);
  return images;
}

Executor::Binding Executor::bind(std::span<const Region> surfaces) const {
  Binding binding;
  binding.regions_.assign(surfaces.begin(), surfaces.end());
  for (SurfaceId id = 0; id < std::ssize(surfaces); ++id) {
    Region& region = binding.regions_[id];
    if (region.is_plain || is_driver_mipmap(plan_)) continue;
    const TextureName& view =
        binding.views_.emplace_back(make_view(region, storage_format(plan_.format_of(id))));
    region = {view.name(), region.size, 0, 0, region.x, region.y, true};
  }
  binding.images_.reserve(passes_.size());
  for (const Pass& pass : plan_.passes) binding.images_.push_back(images_of(pass, binding.regions_));
  return binding;
}

void Executor::launch(std::size_t index, const Binding& binding) const {
  const Pass& pass = plan_.passes[index];
  const auto& launch = std::get<Launch>(pass.work);
  const PreparedPass& prepared = passes_[index];
  const Binding::PassImages& images = binding.images_[index];
  const Region& input = binding.regions_[pass.input];
  glUseProgram(prepared.program->name());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    set_uniform(prepared.argument_locations[i], launch.arguments[i].values);
  for (std::size_t i = 0; i < launch.uniforms.size(); ++i)
    set_uniform(prepared.uniform_locations[i], launch.uniforms[i]);
  std::array<std::array<GLint, 2>, 1 + max_levels> origins{{{input.x, input.y}}};
  for (std::size_t n = 0; n < pass.targets.size(); ++n)
    origins.at(1 + n) = {binding.regions_[pass.targets[n]].x, binding.regions_[pass.targets[n]].y};
  glUniform2iv(prepared.origins_location, static_cast<GLsizei>(1 + pass.targets.size()),
               origins.front().data());
  glBindTextureUnit(0, images.input.name() != 0 ? images.input.name() : input.texture);
  glBindSampler(0, input.sampler);
  for (GLuint read = 0; read < images.reads.size(); ++read)
    glBindTextureUnit(1 + read, images.reads[read].name());
  const auto sum_buffer = [&](std::optional<SumBufferId> id) { return id ? sum_buffers_[*id].name() : 0; };
  const std::array<GLuint, storage_buffers> buffers{prepared.table.name(), sum_buffer(pass.sums_in),
                                                    sum_buffer(pass.sums_out), counters_.name()};
  glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, buffers.size(), buffers.data());

  if (launch.kind == ShaderKind::fragment) {
    const Region& target = binding.regions_[pass.targets.front()];
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, images.framebuffer.name());
    glViewport(target.x, target.y, target.size.width, target.size.height);
    glDisable(GL_DITHER);
    if (launch.encodes_srgb) glEnable(GL_FRAMEBUFFER_SRGB);
    if (launch.slice)
      draw_in_slices(device_, launch.groups, *launch.slice, target);
    else
      device_.draw();
    if (launch.encodes_srgb) glDisable(GL_FRAMEBUFFER_SRGB);
  } else {
    if (launch.is_bindless)
      glUniformHandleui64vARB(prepared.targets_location, static_cast<GLsizei>(pass.targets.size()),
                              images.bindless_targets.handles().data());
    for (GLuint unit = 0; unit < pass.targets.size() && !launch.is_bindless; ++unit) {
      const Region& target = binding.regions_[pass.targets[unit]];
      glBindImageTexture(unit, target.texture, target.level, GL_FALSE, 0, GL_WRITE_ONLY,
                         storage_format(plan_.format_of(pass.targets[unit])));
    }
    if (launch.slice)
      dispatch_in_slices(*prepared.program, launch.groups, *launch.slice);
    else
      glDispatchCompute(launch.groups.width, launch.groups.height, 1);
  }
}

void Executor::blit(std::size_t index, const Binding& binding) const {
  const Region& from = binding.regions_[plan_.passes[index].input];
  const Region& to = binding.regions_[plan_.passes[index].targets.front()];
  const Binding::PassImages& images = binding.images_[index];
  glEnable(GL_FRAMEBUFFER_SRGB);
  glDisable(GL_DITHER);
  glBlitNamedFramebuffer(images.blit_source.name(), images.framebuffer.name(), from.x, from.y,
                         from.x + from.size.width, from.y + from.size.height, to.x, to.y,
                         to.x + to.size.width, to.y + to.size.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glDisable(GL_FRAMEBUFFER_SRGB);
}

void Executor::queue(std::size_t index, const Binding& binding) const {
  const Pass& pass = plan_.passes[index];
  // The bits describe how the data is read next: a pass reads images through a sampler, and the rest as
  // storage buffers.
  if (passes_[index].waits) {
    const GLbitfield fetches = pass.sums_in ? 0 : GL_TEXTURE_FETCH_BARRIER_BIT;
    const GLbitfield overwrites = plan_.counter_count != 0 ? GL_SHADER_IMAGE_ACCESS_BARRIER_BIT : 0;
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | fetches | overwrites);
  }
  if (std::holds_alternative<Launch>(pass.work))
    launch(index, binding);
  else if (std::holds_alternative<DriverBlit>(pass.work))
    blit(index, binding);
  else
    glGenerateTextureMipmap(binding.regions_[source_surface].texture);
}

void Executor::run_unfenced() const {
  for (std::size_t index = 0; index < passes_.size(); ++index) queue(index, own_);
}

void Executor::run(const Binding& binding) const {
  for (std::size_t index = 0; index < passes_.size(); ++index) queue(index, binding);
  fence();
}

void Executor::run_each_pass(const std::function<void()>& after) const {
  for (std::size_t index = 0; index < passes_.size(); ++index) {
    queue(index, own_);
    if (index + 1 == passes_.size()) fence();
    after();
  }
}

void Executor::fence() const {
  // The caller may do anything with the results, and the next run writes the same sum buffers.
  if (stores_)
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

std::vector<std::uint32_t> Executor::read_counters() const {
  std::vector<std::uint32_t> words(plan_.counter_count);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(counters_.name(), 0, static_cast<GLsizeiptr>(std::span(words).size_bytes()),
                          words.data());
  return words;
}

void Executor::fill_scratch(std::byte value) const {
  const GLuint word = std::to_integer<GLuint>(value) * 0x01010101U;
  const auto fill = [&](const Buffer& buffer) {
    if (buffer.name() != 0)
      glClearNamedBufferData(buffer.name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
  };
  std::ranges::for_each(sum_buffers_, fill);
  fill(counters_);
}

}  // namespace mipfold::gl
