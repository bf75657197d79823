#include "api/gl/borrowed_texture.hpp"

#include <algorithm>
#include <vector>

#include "api/gl/state.hpp"
#include "core/fail.hpp"

namespace mipfold::api {
namespace {

constexpr std::array<GLenum, 7> depth_formats{
    GL_DEPTH_COMPONENT,    GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32,
    GL_DEPTH_COMPONENT32F, GL_DEPTH24_STENCIL8,  GL_DEPTH32F_STENCIL8};

int face_count(const BorrowedTexture& texture) { return texture.target == GL_TEXTURE_CUBE_MAP ? 6 : 1; }
GLenum face_target(const BorrowedTexture& texture, int face) {
  return face_count(texture) == 6 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : texture.target;
}

// Whether that face of the bound texture has the image that belongs `offset` levels further on.
bool has_image(const BorrowedTexture& texture, int face, int offset) {
  const auto level_parameter = [&](GLenum which) {
    GLint value = 0;
    glGetTexLevelParameteriv(face_target(texture, face), texture.level + offset, which, &value);
    return value;
  };
  return Size{level_parameter(GL_TEXTURE_WIDTH), level_parameter(GL_TEXTURE_HEIGHT)} ==
             mip_size(texture.size, offset) &&
         level_parameter(GL_TEXTURE_DEPTH) * face_count(texture) == texture.layers &&
         level_parameter(GL_TEXTURE_INTERNAL_FORMAT) == static_cast<GLint>(texture.internal_format);
}

void check_faces(const BorrowedTexture& texture) {
  const BoundTexture bound(texture.target, texture.name);
  for (int face = 1; face < 6; ++face)
    if (!has_image(texture, face, 0))
      fail(ErrorCode::incomplete_texture, "face {} of cube map {} is missing, or unlike its first", face,
           texture.name);
}

}  // namespace

int BorrowedTexture::parameter(GLenum which) const {
  GLint value = 0;
  glGetTextureParameteriv(name, which, &value);
  return value;
}

BorrowedTexture BorrowedTexture::inspect(GLuint name, std::optional<int> level) {
  if (glIsTexture(name) == GL_FALSE) {
    gl::check_not_lost();
    fail(ErrorCode::bad_request, "{} is not a texture of this context", name);
  }
  BorrowedTexture texture{name};
  texture.target = target_of(name);
  constexpr std::array<GLenum, 4> targets{GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP,
                                          GL_TEXTURE_CUBE_MAP_ARRAY};
  if (std::ranges::count(targets, texture.target) == 0)
    fail(ErrorCode::unsupported,
         "texture {} is a {}, and mipfold takes 2D textures, cube maps and arrays of either", name,
         gl::enum_name(texture.target));
  if (texture.parameter(GL_TEXTURE_IMMUTABLE_FORMAT) != GL_FALSE)
    texture.immutable_levels = texture.parameter(GL_TEXTURE_IMMUTABLE_LEVELS);
  texture.level = level ? *level : texture.parameter(GL_TEXTURE_BASE_LEVEL);
  // GL itself holds an immutable texture's base level within its levels.
  if (!level && texture.immutable_levels > 0)
    texture.level = std::min(texture.level, texture.immutable_levels - 1);

  const auto level_parameter = [&](GLenum which) {
    GLint value = 0;
    if (texture.level >= 0 && texture.level < 15)
      glGetTextureLevelParameteriv(name, texture.level, which, &value);
    return value;
  };
  texture.size = {level_parameter(GL_TEXTURE_WIDTH), level_parameter(GL_TEXTURE_HEIGHT)};
  if (area(texture.size) == 0)
    fail(ErrorCode::incomplete_texture, "texture {} has no level {}", name, texture.level);
  texture.layers = texture.target == GL_TEXTURE_2D         ? 1
                   : texture.target == GL_TEXTURE_CUBE_MAP ? 6
                                                           : level_parameter(GL_TEXTURE_DEPTH);
  texture.internal_format = level_parameter(GL_TEXTURE_INTERNAL_FORMAT);
  texture.is_depth = std::ranges::count(depth_formats, texture.internal_format) != 0;
  const auto format = gl::format_of(texture.is_depth ? GL_R32F : texture.internal_format);
  if (!format)
    fail(ErrorCode::unsupported, "texture {} has the format {}, which mipfold cannot reduce", name,
         gl::enum_name(texture.internal_format));
  texture.format = *format;
  texture.is_sized = texture.is_depth ? texture.internal_format != GL_DEPTH_COMPONENT
                                      : texture.internal_format == GL_SRGB8_ALPHA8 ||
                                            texture.internal_format == gl::storage_format(*format);
  if (texture.immutable_levels == 0 && texture.level == 0 && texture.parameter(GL_TEXTURE_BASE_LEVEL) == 0) {
    const int filter = texture.parameter(GL_TEXTURE_MIN_FILTER);
    texture.is_complete = filter == GL_NEAREST || filter == GL_LINEAR;
  }
  if (texture.target == GL_TEXTURE_CUBE_MAP && texture.immutable_levels == 0) check_faces(texture);
  return texture;
}

bool BorrowedTexture::has_views() const { return immutable_levels > 0 && device_format(format) == format; }

bool BorrowedTexture::can_be_sampled() const {
  std::array<GLint, 4> swizzle{};
  glGetTextureParameteriv(name, GL_TEXTURE_SWIZZLE_RGBA, swizzle.data());
  return target == GL_TEXTURE_2D && !is_depth && level == parameter(GL_TEXTURE_BASE_LEVEL) &&
         swizzle == std::array<GLint, 4>{GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
}

bool BorrowedTexture::has_image_store() const {
  GLint support = GL_NONE;
  glGetInternalformativ(target, internal_format, GL_SHADER_IMAGE_STORE, 1, &support);
  // The driver chooses the bits of an unsized format.
  GLint bits = 0;
  glGetTextureLevelParameteriv(name, level, GL_TEXTURE_RED_SIZE, &bits);
  return is_complete && device_format(format) == format && format.transfer == Transfer::linear &&
         (is_sized || bits == 8) && support == GL_FULL_SUPPORT;
}

GLenum BorrowedTexture::sized_format() const {
  switch (internal_format) {
    case GL_RED: return GL_R8;
    case GL_RG: return GL_RG8;
    case GL_RGB: return GL_RGB8;
    case GL_RGBA: return GL_RGBA8;
    case GL_SRGB: return GL_SRGB8;
    case GL_SRGB_ALPHA: return GL_SRGB8_ALPHA8;
    default: return internal_format;
  }
}

GLenum BorrowedTexture::plain_format() const {
  return is_depth && (has_views() || has_copies()) ? internal_format : gl::storage_format(format);
}

gl::TextureName BorrowedTexture::view(int count, int layer) const {
  auto plain = gl::create<gl::TextureName>(glGenTextures);
  glTextureView(plain.name(), GL_TEXTURE_2D, name, plain_format(), level, count, layer, 1);
  return plain;
}

bool BorrowedTexture::has_level(int offset) const {
  const BoundTexture bound(target, name);
  for (int face = 0; face < face_count(*this); ++face)
    if (!has_image(*this, face, offset)) return false;
  return true;
}

bool BorrowedTexture::has_levels(int count) const {
  for (int offset = 1; offset <= count && immutable_levels == 0; ++offset)
    if (!has_level(offset)) return false;
  return true;
}

void BorrowedTexture::allocate_immutable() const {
  const int levels = mip_level_count(size);
  if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP)
    glTextureStorage2D(name, levels, sized_format(), size.width, size.height);
  else
    glTextureStorage3D(name, levels, sized_format(), size.width, size.height, layers);
  if (parameter(GL_TEXTURE_IMMUTABLE_FORMAT) == GL_FALSE)
    fail(ErrorCode::out_of_memory, "OpenGL could not allocate immutable storage for texture {}", name);
}

void BorrowedTexture::define_levels(int count) const {
  if (immutable_levels > 0) return;
  const BoundTexture bound(target, name);
  const SavedPixelStore no_pixels(0);
  const gl::HostLayout layout = gl::host_layout(format);
  const auto internal = static_cast<GLint>(internal_format);
  const auto define = [&](int face, int offset, Size extent) {
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP)
      glTexImage2D(face_target(*this, face), level + offset, internal, extent.width, extent.height, 0,
                   layout.order, layout.type, nullptr);
    else
      glTexImage3D(target, level + offset, internal, extent.width, extent.height, layers, 0, layout.order,
                   layout.type, nullptr);
  };
  std::vector<std::pair<int, int>> added;
  for (int offset = 1; offset <= count; ++offset) {
    for (int face = 0; face < face_count(*this); ++face) {
      if (has_image(*this, face, offset)) continue;
      define(face, offset, mip_size(size, offset));
      if (!has_image(*this, face, offset)) {
        // Undoes the levels added so far: defining an image with an empty size deletes it.
        for (const auto& [its_face, its_offset] : added) define(its_face, its_offset, {});
        fail(ErrorCode::out_of_memory, "OpenGL could not allocate level {} of texture {}", level + offset,
             name);
      }
      added.emplace_back(face, offset);
    }
  }
}

}  // namespace mipfold::api
