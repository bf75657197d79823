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

Executor::Executor(Device& device, const Plan& plan, std::span<const Region> surfaces)
    : device_(device),
      plan_(plan),
      regions_(surfaces.begin(), surfaces.end()),
      tally_(make_buffer(plan.tally_words * sizeof(GLuint))) {
  for (const Region& region : regions_) views_.push_back(make_view(region, storage_format(plan.format)));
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
  if (launch == nullptr) return step;
  step.program = device.program(launch->form, program_text(plan_, pass));
  for (const char* name : {"sizes", "steps", "extra", "origins"})
    step.locations.push_back(glGetUniformLocation(step.program, name));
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
  glUseProgram(step.program);
  for (std::size_t i = 0; i < launch.arguments.size(); ++i)
    glUniform4iv(step.locations[i], 1, launch.arguments[i].data());
  glUniform2iv(step.locations.back(), static_cast<GLsizei>(step.origins.size() / 2), step.origins.data());
  glBindTextureUnit(0, views_[pass.input].name());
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
                         storage_format(plan_.format));
    glDispatchCompute(launch.groups.width, launch.groups.height, 1);
  }
}

void Executor::run_unfenced() const {
  for (const Step& step : steps_) {
    // The bits name the reader: a pass reads images through a sampler, and the rest as storage buffers.
    if (step.waits) {
      const GLbitfield fetches = step.pass->carry_in ? 0 : GL_TEXTURE_FETCH_BARRIER_BIT;
      const GLbitfield overwrites = plan_.tally_words != 0 ? GL_SHADER_IMAGE_ACCESS_BARRIER_BIT : 0;
      glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | fetches | overwrites);
    }
    if (const auto* work = std::get_if<Launch>(&step.pass->work))
      launch(step, *work);
    else
      glGenerateTextureMipmap(regions_[source_surface].texture);
  }
}

void Executor::run() const {
  run_unfenced();
  // The caller may do anything with the results, and the next run writes the same carries.
  if (stores_)
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_FRAMEBUFFER_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                    GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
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
