#pragma once

#include <array>
#include <vector>

#include "backends/gl/executor.hpp"

/// Each of these saves some of the caller's GL state, and restores it when destroyed. Compute passes depend
/// on no other state.
namespace mipfold::api {

/// The subroutines that each stage has chosen, which any change of program resets.
class SavedSubroutines {
 public:
  SavedSubroutines();
  SavedSubroutines(const SavedSubroutines&) = delete;
  SavedSubroutines& operator=(const SavedSubroutines&) = delete;
  ~SavedSubroutines();

 private:
  std::array<std::vector<GLuint>, 6> chosen_;
};

/// What a pass binds.
class SavedBindings {
 public:
  explicit SavedBindings(std::size_t image_units);
  SavedBindings(const SavedBindings&) = delete;
  SavedBindings& operator=(const SavedBindings&) = delete;
  ~SavedBindings();

 private:
  struct Range {
    GLuint buffer = 0;
    GLintptr start = 0;
    GLsizeiptr size = 0;
  };

  int program_;
  int active_unit_;
  int general_buffer_;
  int texture_ = 0;
  int sampler_ = 0;
  bool pauses_feedback_ = false;
  std::size_t image_units_;
  std::array<std::array<GLint, 6>, gl::max_images> images_{};
  std::array<Range, gl::storage_buffers> buffers_{};
};

/// The state that pixel transfers use. While it lives, rows are unpadded and `buffer` is the pack and unpack
/// buffer.
class SavedPixelStore {
 public:
  explicit SavedPixelStore(GLuint buffer);
  SavedPixelStore(const SavedPixelStore&) = delete;
  SavedPixelStore& operator=(const SavedPixelStore&) = delete;
  ~SavedPixelStore();

 private:
  int pack_buffer_;
  int unpack_buffer_;
  std::array<int, 14> settings_{};
};

/// Binds a texture while it lives. The calls that define a level or ask for one face still need that.
class BoundTexture {
 public:
  BoundTexture(GLenum target, GLuint name);
  BoundTexture(const BoundTexture&) = delete;
  BoundTexture& operator=(const BoundTexture&) = delete;
  ~BoundTexture();

 private:
  GLenum target_;
  GLuint before_;
};

/// Such as GL_TEXTURE_2D. It finds that out by binding the texture, because Mesa refuses the query
/// GL_TEXTURE_TARGET in a compatibility context.
[[nodiscard]] GLenum target_of(GLuint texture);

}  // namespace mipfold::api
