#include "backends/gl/device.hpp"

#include <algorithm>
#include <mutex>

#include "backends/gl/executor.hpp"
#include "core/fail.hpp"
#include "core/names.hpp"
#include "plan/probes.hpp"
#include "plan/program_text.hpp"

namespace mipfold::gl {
namespace {

std::string string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

int subgroup_lanes() {
  if (!has_extension("GL_KHR_shader_subgroup")) return 0;
  const bool shuffles =
      (integer(GL_SUBGROUP_SUPPORTED_STAGES_KHR) & GL_COMPUTE_SHADER_BIT) != 0 &&
      (integer(GL_SUBGROUP_SUPPORTED_FEATURES_KHR) & GL_SUBGROUP_FEATURE_SHUFFLE_BIT_KHR) != 0;
  return shuffles ? integer(GL_SUBGROUP_SIZE_KHR) : 0;
}

// GL has no query for this. Only labels and the choice of `auto` depend on it, and no result does.
bool is_software(std::string_view renderer) {
  return mentions(renderer, "llvmpipe") || mentions(renderer, "softpipe") ||
         mentions(renderer, "SwiftShader");
}

std::optional<Uuid> device_uuid() {
  if (!has_extension("GL_EXT_memory_object") || glGetUnsignedBytei_vEXT == nullptr) return std::nullopt;
  Uuid uuid{};
  glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, uuid.data());
  return uuid;
}

std::size_t max_storage_block_bytes() {
  GLint64 bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  return static_cast<std::size_t>(bytes);
}

template <class GetInteger, class GetLog>
void check(GLuint name, GLenum status, GetInteger get_integer, GetLog get_log) {
  GLint value = 0;
  get_integer(name, status, &value);
  if (value != 0) return;
  std::string log(4096, '\0');
  get_log(name, static_cast<GLsizei>(log.size()), &value, log.data());
  log.resize(value);
  fail(ErrorCode::device, "a shader did not build:\n{}", log);
}

// Once, because other threads may be calling them. With libglvnd they serve every context and driver.
void load_functions(GLADloadfunc load) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (mipfold_GLAD_GL_VERSION_4_5 == 0 && (mipfold_gladLoadGL(load) == 0 || mipfold_GLAD_GL_VERSION_4_5 == 0))
    fail(ErrorCode::unavailable, "the driver does not offer OpenGL 4.5");
}

}  // namespace

void attach(const Program& program, GLenum stage, std::string_view text) {
  const Shader shader(glCreateShader(stage));
  const char* start = text.data();
  const auto length = static_cast<GLint>(text.size());
  glShaderSource(shader.name(), 1, &start, &length);
  glCompileShader(shader.name());
  check(shader.name(), GL_COMPILE_STATUS, glGetShaderiv, glGetShaderInfoLog);
  glAttachShader(program.name(), shader.name());
}

void link(const Program& program) {
  glLinkProgram(program.name());
  check(program.name(), GL_LINK_STATUS, glGetProgramiv, glGetProgramInfoLog);
}

int integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

bool has_extension(std::string_view name) {
  for (int index = integer(GL_NUM_EXTENSIONS); index-- > 0;)
    if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index))) return true;
  return false;
}

Device::Device(GLADloadfunc load) {
  load_functions(load);
  if (std::pair(integer(GL_MAJOR_VERSION), integer(GL_MINOR_VERSION)) < std::pair(4, 5))
    fail(ErrorCode::unavailable, "the context is older than OpenGL 4.5");
  renderer_ = string(GL_RENDERER);
  version_ = string(GL_VERSION);
  hardware_ = {is_software(renderer_) ? Processor::cpu : Processor::gpu,
               vendor_in(string(GL_VENDOR) + " " + renderer_), device_uuid()};
  limits_ = {.processor = hardware_.processor,
             .max_side = std::min(integer(GL_MAX_TEXTURE_SIZE), max_shader_side),
             .max_buffer_bytes = max_storage_block_bytes(),
             .max_lanes = integer(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
             .max_targets =
                 std::min({integer(GL_MAX_COMPUTE_IMAGE_UNIFORMS), integer(GL_MAX_IMAGE_UNITS), max_images}),
             .subgroup_lanes = subgroup_lanes(),
             .has_bindless_images = has_extension("GL_ARB_bindless_texture"),
             .watchdog_seconds = watchdog_seconds(hardware_)};
  // Mesa's software renderers cannot allocate more, and GL has no query for it.
  if (hardware_.processor == Processor::cpu) limits_.max_surface_bytes = std::size_t{2} << 30;
}

void Device::probe_loops() {
  const Plan plan = loop_probe(ShaderKind::compute, probed_iterations);
  const Texture unused({1, 1}, GL_RGBA8);
  const Executor executor(*this, plan);
  executor.fill_scratch(std::byte{0});
  executor.run(
      executor.bind(std::array{Region{.texture = unused.name(), .size = unused.size(), .is_plain = true}}));
  limits_.loop_limit = loop_limit_from(executor.read_counters());
}

SharedProgram Device::program(ShaderKind kind, const std::string& text, const std::string& vertex_shader) {
  const std::string key = vertex_shader + text;
  if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
  if (programs_.size() >= max_cached_programs)
    std::erase_if(programs_, [](const auto& entry) { return entry.second.use_count() == 1; });
  Program program(glCreateProgram());
  if (kind == ShaderKind::fragment)
    attach(program, GL_VERTEX_SHADER,
           vertex_shader.empty() ? embedded_shader("shaders/common/cover.vert")
                                 : std::string_view(vertex_shader));
  attach(program, kind == ShaderKind::fragment ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, text);
  link(program);
  return programs_[key] = std::make_shared<const Program>(std::move(program));
}

void Device::draw() {
  if (no_vertices_.name() == 0) no_vertices_ = create<VertexArray>(glCreateVertexArrays);
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace mipfold::gl
