#include "gl/executor.hpp"

#include <algorithm>

#include "plan/program_text.hpp"

namespace mipfold::gl {
namespace {

Buffer make_buffer(std::size_t bytes, const void* content = nullptr) {
  if (bytes == 0) return {};
  auto buffer = create<Buffer>(glCreateBuffers);
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), content, 0);
  return buffer;
}

bool feeds(const Pass& writer, const Pass& reader) {
  if (reader.carry_in) return writer.carry_out == reader.carry_in;
  return std::ranges::count(writer.targets, reader.input) != 0;
}

}  // namespace

GLenum driver_format(const Plan& plan) {
  return plan.filter.transfer == Transfer::srgb ? GL_SRGB8_ALPHA8 : storage_format(plan.format);
}

Executor::Executor(Device& device, const Plan& plan, std::span<const Region> surfaces)
    : device_(device),
      plan_(plan),
      regions_(surfaces.begin(), surfaces.end()),
      tally_(make_buffer(plan.tally_words * sizeof(GLuint))) {
  for (SurfaceId id = 0; id < std::ssize(regions_); ++id)
    views_.push_back(make_view(regions_[id], storage_format(plan.format_of(id))));
  for (const std::size_t texels : plan.carries) carries_.push_back(make_buffer(texels * carry_texel_bytes));

  // Passes that do not feed each other get no barrier between them, so the GPU may overlap them.
  std::vector<const Pass*> unfenced;
  for (const Pass& pass : plan.passes) {
    Step& step = steps_.emplace_back(prepare(device, pass));
    step.waits = plan.tally_words != 0 ||
                 std::ranges::any_of(unfenced, [&](const Pass* earlier) { return feeds(*earlier, pass); });
    if (step.waits) unfenced.clear();
    const auto* launch = std::get_if<Launch>(&pass.work);
    if (launch != nullptr && launch->form == Form::compute) {
      unfenced.push_back(&pass);
      stores_ = true;
    }
  }
  check_errors("preparing the passes");
}

Executor::Step Executor::prepare(Device& device, const Pass& pass) const {
  Step step;
  step.pass = &pass;
  const auto* launch = std::get_if<Launch>(&pass.work);
  if (std::holds_alternative<DriverBlit>(pass.work)) {
    step.filtered_input = make_view(regions_[pass.input], driver_format(plan_));
    step.blit_target = make_view(regions_[pass.targets.front()], driver_format(plan_));
    step.blit_source = make_framebuffer(step.filtered_input.name());
    step.framebuffer = make_framebuffer(step.blit_target.name());
  }
  if (launch == nullptr) return step;
  if (launch->sampling != Sampling::fetch) {
    step.filtered_input = make_view(regions_[pass.input], launch->sampling == Sampling::bilinear_srgb
                                                              ? GL_SRGB8_ALPHA8
                                                              : storage_format(plan_.format_of(pass.input)));
    use_bilinear_taps(step.filtered_input.name());
  }
  step.program = device.program(launch->form, program_text(plan_, pass));
  for (const char* name : {"sizes", "steps", "extra", "origins"})
    step.locations.push_back(glGetUniformLocation(step.program->name(), name));
  step.origins = {regions_[pass.input].x, regions_[pass.input].y};
  for (const SurfaceId target : pass.targets) {
    step.origins.insert(step.origins.end(), {regions_[target].x, regions_[target].y});
    step.images.push_back(views_[target].name());
  }
  step.table = make_buffer(std::span(launch->table).size_bytes(), launch->table.data());
  if (launch->form == Form::fragment) step.framebuffer = make_framebuffer(step.images.front());
  return step;
}

void Executor::launch(const Step& step, const Launch& launch) const {
  const Pass& pass = *step.pass;
  glUseProgram(step.program->name());
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    glUniform4iv(step.locations[i], 1, launch.arguments[i].data());
  glUniform2iv(step.locations.back(), static_cast<GLsizei>(step.origins.size() / 2), step.origins.data());
  glBindTextureUnit(0,
                    (launch.sampling == Sampling::fetch ? views_[pass.input] : step.filtered_input).name());
  glBindSampler(0, 0);
  const auto carry = [&](std::optional<CarryId> id) { return id ? carries_[*id].name() : 0; };
  const std::array buffers{step.table.name(), carry(pass.carry_in), carry(pass.carry_out), tally_.name()};
  glBindBuffersBase(GL_SHADER_STORAGE_BUFFER, 0, buffers.size(), buffers.data());

  if (launch.form == Form::fragment) {
    const Region& target = regions_[pass.targets.front()];
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, step.framebuffer.name());
    glViewport(target.x, target.y, target.size.width, target.size.height);
    glDisable(GL_DITHER);
    device_.draw();
  } else {
    for (GLuint unit = 0; unit < step.images.size(); ++unit)
      glBindImageTexture(unit, step.images[unit], 0, GL_FALSE, 0, GL_WRITE_ONLY,
                         storage_format(plan_.format_of(pass.targets[unit])));
    glDispatchCompute(launch.groups.width, launch.groups.height, 1);
  }
}

void Executor::blit(const Step& step) const {
  const Region& from = regions_[step.pass->input];
  const Region& to = regions_[step.pass->targets.front()];
  glEnable(GL_FRAMEBUFFER_SRGB);
  glDisable(GL_DITHER);
  glBlitNamedFramebuffer(step.blit_source.name(), step.framebuffer.name(), from.x, from.y,
                         from.x + from.size.width, from.y + from.size.height, to.x, to.y,
                         to.x + to.size.width, to.y + to.size.height, GL_COLOR_BUFFER_BIT, GL_LINEAR);
  glDisable(GL_FRAMEBUFFER_SRGB);
}

void Executor::queue(const Step& step) const {
  // The bits name the reader: a pass reads images through a sampler, and the rest as storage buffers.
  if (step.waits) {
    const GLbitfield fetches = step.pass->carry_in ? 0 : GL_TEXTURE_FETCH_BARRIER_BIT;
    const GLbitfield overwrites = plan_.tally_words != 0 ? GL_SHADER_IMAGE_ACCESS_BARRIER_BIT : 0;
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | fetches | overwrites);
  }
  if (const auto* work = std::get_if<Launch>(&step.pass->work))
    launch(step, *work);
  else if (std::holds_alternative<DriverBlit>(step.pass->work))
    blit(step);
  else
    glGenerateTextureMipmap(regions_[source_surface].texture);
}

void Executor::run_unfenced() const {
  for (const Step& step : steps_) queue(step);
}

void Executor::run() const {
  run_unfenced();
  fence();
}

void Executor::run_stepwise(const std::function<void()>& after) const {
  for (const Step& step : steps_) {
    queue(step);
    if (&step == &steps_.back()) fence();
    after();
  }
}

void Executor::fence() const {
  // The caller may do anything with the results, and the next run writes the same carries.
  if (stores_)
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

std::vector<std::uint32_t> Executor::read_tally() const {
  std::vector<std::uint32_t> words(plan_.tally_words);
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  glGetNamedBufferSubData(tally_.name(), 0, static_cast<GLsizeiptr>(std::span(words).size_bytes()),
                          words.data());
  return words;
}

void Executor::fill_scratch(std::byte value) const {
  const GLuint word = std::to_integer<GLuint>(value) * 0x01010101U;
  const auto fill = [&](const Buffer& buffer) {
    if (buffer.name() != 0)
      glClearNamedBufferData(buffer.name(), GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
  };
  std::ranges::for_each(carries_, fill);
  fill(tally_);
}

}  // namespace mipfold::gl
