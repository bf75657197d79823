#pragma once

#include <glm/gtc/type_ptr.hpp>
#include <vector>

#include "backends/gl/objects.hpp"

namespace mipfold::viewer {

/// Sets the current program's uniforms by name. GL ignores those that the compiler has removed.
class Uniforms {
 public:
  explicit Uniforms(const gl::Program& program) : program_(program.name()) {}

  void set(const char* name, bool value) const { set(name, value ? 1 : 0); }
  void set(const char* name, int value) const { glUniform1i(find(name), value); }
  void set(const char* name, double value) const { glUniform1f(find(name), static_cast<float>(value)); }
  void set(const char* name, glm::vec2 value) const { glUniform2fv(find(name), 1, glm::value_ptr(value)); }
  void set(const char* name, glm::vec3 value) const { glUniform3fv(find(name), 1, glm::value_ptr(value)); }
  void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, glm::value_ptr(value)); }
  void set(const char* name, const glm::mat3& value) const {
    glUniformMatrix3fv(find(name), 1, GL_FALSE, glm::value_ptr(value));
  }
  /// Sets an array of vec3.
  template <class Colours>
  void set_colours(const char* name, const Colours& colours) const {
    std::vector<glm::vec3> values;
    values.reserve(colours.size());
    for (const auto& colour : colours) values.emplace_back(colour[0], colour[1], colour[2]);
    glUniform3fv(find(name), static_cast<GLsizei>(values.size()), glm::value_ptr(values.front()));
  }

 private:
  [[nodiscard]] GLint find(const char* name) const { return glGetUniformLocation(program_, name); }

  GLuint program_;
};

}  // namespace mipfold::viewer
