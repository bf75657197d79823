#pragma once

#include <glad/gl.h>

#include <utility>

namespace mipfold::gl {

/// Owns a GL object. The context must be current when it is destroyed.
template <void (*Delete)(GLuint)>
class Object {
 public:
  Object() = default;
  explicit Object(GLuint name) : name_(name) {}
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() {
    if (name_ != 0) Delete(name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

namespace detail {
inline void delete_texture(GLuint name) { glDeleteTextures(1, &name); }
inline void delete_buffer(GLuint name) { glDeleteBuffers(1, &name); }
inline void delete_framebuffer(GLuint name) { glDeleteFramebuffers(1, &name); }
inline void delete_vertex_array(GLuint name) { glDeleteVertexArrays(1, &name); }
inline void delete_query(GLuint name) { glDeleteQueries(1, &name); }
inline void delete_memory(GLuint name) { glDeleteMemoryObjectsEXT(1, &name); }
inline void delete_semaphore(GLuint name) { glDeleteSemaphoresEXT(1, &name); }
inline void delete_sampler(GLuint name) { glDeleteSamplers(1, &name); }
inline void delete_shader(GLuint name) { glDeleteShader(name); }
inline void delete_program(GLuint name) { glDeleteProgram(name); }
}  // namespace detail

using TextureName = Object<detail::delete_texture>;
using Buffer = Object<detail::delete_buffer>;
using Framebuffer = Object<detail::delete_framebuffer>;
using VertexArray = Object<detail::delete_vertex_array>;
using Query = Object<detail::delete_query>;
using Memory = Object<detail::delete_memory>;
using Semaphore = Object<detail::delete_semaphore>;
using Sampler = Object<detail::delete_sampler>;
using Shader = Object<detail::delete_shader>;
using Program = Object<detail::delete_program>;

/// Such as create<Buffer>(glCreateBuffers).
template <class Owner, class Create, class... Args>
[[nodiscard]] Owner create(Create call, Args... args) {
  GLuint name = 0;
  call(args..., 1, &name);
  return Owner(name);
}

}  // namespace mipfold::gl
