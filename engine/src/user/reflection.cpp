#include "user/reflection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/gl/context.hpp"
#include "backends/gl/device.hpp"
#include "platform/current_context.hpp"
#include "user/shader_file.hpp"

namespace mipfold {
namespace {

constexpr std::size_t max_uniforms = 128;

std::function<std::unique_ptr<Context>()>& context_opener() {
  static std::function<std::unique_ptr<Context>()> open;
  return open;
}

struct Resource {
  std::string name;
  GLenum type = 0;
  GLint elements = 1;
  GLint location = -1;
};

// Without GLSL's own, such as gl_FragCoord.
std::vector<Resource> resources_of(const gl::Program& program, GLenum kind) {
  GLint count = 0;
  GLint longest = 0;
  glGetProgramInterfaceiv(program.name(), kind, GL_ACTIVE_RESOURCES, &count);
  glGetProgramInterfaceiv(program.name(), kind, GL_MAX_NAME_LENGTH, &longest);
  std::vector<Resource> all;
  for (GLint index = 0; index < count; ++index) {
    std::string name(longest, '\0');
    GLsizei length = 0;
    glGetProgramResourceName(program.name(), kind, index, longest, &length, name.data());
    name.resize(length);
    constexpr std::array<GLenum, 3> wanted{GL_TYPE, GL_ARRAY_SIZE, GL_LOCATION};
    std::array<GLint, 3> values{};
    glGetProgramResourceiv(program.name(), kind, index, wanted.size(), wanted.data(), values.size(), nullptr,
                           values.data());
    if (!name.starts_with("gl_")) all.push_back({name, static_cast<GLenum>(values[0]), values[1], values[2]});
  }
  return all;
}

std::string names_of(std::span<const Resource> resources) {
  std::string names;
  for (const Resource& resource : resources) names += (names.empty() ? "" : ", ") + resource.name;
  return names;
}

struct VectorTypes {
  std::array<GLenum, 4> by_length;
  Uniform::Type type;
};
constexpr auto vector_types = std::to_array<VectorTypes>({
    {{GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_VEC3, GL_FLOAT_VEC4}, Uniform::Type::real},
    {{GL_INT, GL_INT_VEC2, GL_INT_VEC3, GL_INT_VEC4}, Uniform::Type::integer},
    {{GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, GL_UNSIGNED_INT_VEC3, GL_UNSIGNED_INT_VEC4},
     Uniform::Type::unsigned_integer},
    {{GL_BOOL, GL_BOOL_VEC2, GL_BOOL_VEC3, GL_BOOL_VEC4}, Uniform::Type::integer},
});

// 0 if the type is not in the row.
std::size_t length_in(const VectorTypes& row, GLenum type) {
  const auto* found = std::ranges::find(row.by_length, type);
  return found == row.by_length.end() ? 0 : found - row.by_length.begin() + 1;
}

void add_uniform(Reflection& reflection, const gl::Program& program, const Resource& resource) {
  if (resource.location < 0)
    refuse_shader("{} is in a uniform block; make it a plain uniform", resource.name);
  const auto* row = std::ranges::find_if(
      vector_types, [&](const VectorTypes& types) { return length_in(types, resource.type) != 0; });
  if (row == vector_types.end())
    refuse_shader("the uniform {} is not a number, a vector or a sampler2D", resource.name);
  const bool is_array = resource.name.ends_with("[0]");
  for (int element = 0; element < resource.elements; ++element) {
    if (reflection.uniforms.size() == max_uniforms)
      refuse_shader("it has over {} uniforms, with those of {}", max_uniforms, resource.name);
    Uniform uniform{is_array
                        ? fmt::format("{}[{}]", resource.name.substr(0, resource.name.size() - 3), element)
                        : resource.name,
                    std::vector<float>(length_in(*row, resource.type)), row->type};
    const GLint location = glGetUniformLocation(program.name(), uniform.name.c_str());
    if (location < 0) continue;
    glGetUniformfv(program.name(), location, uniform.values.data());
    if (row->by_length[0] == GL_BOOL) reflection.switches.push_back(uniform.name);
    reflection.uniforms.push_back(std::move(uniform));
  }
}

void read_uniforms(Reflection& reflection, const gl::Program& program) {
  std::vector<Resource> samplers;
  for (const Resource& resource : resources_of(program, GL_UNIFORM)) {
    if (resource.type == GL_SAMPLER_2D && resource.elements == 1)
      samplers.push_back(resource);
    else
      add_uniform(reflection, program, resource);
  }
  if (samplers.size() > 1)
    refuse_shader("it reads {} samplers ({}), and there is one image", samplers.size(), names_of(samplers));
  if (!samplers.empty()) reflection.sampler = samplers.front().name;
}

// Stages of ES cannot be linked with those of desktop GLSL, so it has the same version.
std::string vertex_shader_for(const std::string& version, std::span<const Resource> inputs,
                              bool gives_location) {
  std::string output;
  std::string assignment;
  for (const Resource& input : inputs) {
    const std::size_t length = length_in(vector_types[0], input.type);
    if (length < 2) refuse_shader("its input {} is not a coordinate such as a vec2", input.name);
    const std::size_t dot = input.name.find('.');
    const std::string name = input.name.substr(dot + 1);
    const std::string member = fmt::format("vec{} {};", length, name);
    if (gives_location)
      output = fmt::format("#extension GL_ARB_separate_shader_objects : enable\nlayout(location = {}) ",
                           input.location);
    output += dot == std::string::npos ? "out " + member
                                       : fmt::format("out {} {{ {} }};", input.name.substr(0, dot), member);
    assignment = fmt::format("  {} = vec{}(vec4(mipfold_corner, 0.0, 1.0));\n", name, length);
  }
  return fmt::format(
      "{}{}\n// One triangle that covers the viewport.\nvoid main() {{\n"
      "  vec2 mipfold_corner = vec2((gl_VertexID & 1) * 2, gl_VertexID & 2);\n{}"
      "  gl_Position = vec4(2.0 * mipfold_corner - 1.0, 0.0, 1.0);\n}}\n",
      version, output, assignment);
}

void check_links(const std::string& vertex_shader, const std::string& fragment_shader) {
  const gl::Program program(glCreateProgram());
  gl::attach(program, GL_VERTEX_SHADER, vertex_shader);
  gl::attach(program, GL_FRAGMENT_SHADER, fragment_shader);
  gl::link(program);
}

Reflection reflect_here(const std::string& version, const std::string& fragment_shader) {
  // Only a program that starts with the fragment stage lists that stage's inputs.
  const gl::Program program(glCreateProgram());
  glProgramParameteri(program.name(), GL_PROGRAM_SEPARABLE, GL_TRUE);
  gl::attach(program, GL_FRAGMENT_SHADER, fragment_shader);
  gl::link(program);

  const std::vector<Resource> outputs = resources_of(program, GL_PROGRAM_OUTPUT);
  if (outputs.size() > 1) refuse_shader("it has {} outputs ({})", outputs.size(), names_of(outputs));
  for (const Resource& output : outputs)
    if (output.location > 0 || length_in(vector_types[0], output.type) == 0)
      refuse_shader("its output {} is not a colour of floats at location 0", output.name);
  const std::vector<Resource> inputs = resources_of(program, GL_PROGRAM_INPUT);
  if (inputs.size() > 1) refuse_shader("it has {} inputs ({})", inputs.size(), names_of(inputs));

  Reflection reflection{};
  if (!outputs.empty())
    reflection.output_length = static_cast<int>(length_in(vector_types[0], outputs[0].type));
  read_uniforms(reflection, program);
  reflection.vertex_shader = vertex_shader_for(version, inputs, false);
  try {
    check_links(reflection.vertex_shader, fragment_shader);
  } catch (const Error&) {
    // An input that has a location is matched by that and not by its name. GL does not tell whether it has.
    reflection.vertex_shader = vertex_shader_for(version, inputs, true);
    check_links(reflection.vertex_shader, fragment_shader);
  }
  return reflection;
}

}  // namespace

Reflection reflect(const std::string& version, const std::string& fragment_shader) {
  if (platform::current_context() != nullptr) return reflect_here(version, fragment_shader);
  if (!context_opener()) fail(ErrorCode::unavailable, "a pasted shader needs OpenGL");
  const std::unique_ptr<Context> context = context_opener()();
  const gl::Device loads_the_functions(context->loader());
  return reflect_here(version, fragment_shader);
}

void set_reflection_context(std::function<std::unique_ptr<Context>()> open) {
  context_opener() = std::move(open);
}

}  // namespace mipfold
