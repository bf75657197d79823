#pragma once

#include "backends/gl/texture.hpp"
#include "reference/compare.hpp"
#include "support/devices.hpp"
#include "support/images.hpp"

namespace mipfold::testing {

enum class Allocation { tex_storage, tex_image };

/// A texture that is made as a caller makes one, with noise in level 0 of each layer.
struct CallerTexture {
  CallerTexture(GLenum kind, GLenum internal, const char* format_name, Size size, int layers = 1,
                Allocation allocation = Allocation::tex_storage, unsigned seed = 1)
      : target(kind),
        format(parse_format(format_name)),
        name((static_cast<void>(devices()), gl::create<gl::TextureName>(glCreateTextures, kind))) {
    const bool is_array = kind == GL_TEXTURE_2D_ARRAY;
    const auto [order, type] = gl::host_layout(format);
    const auto levels = static_cast<int>(footprints(size, Mips{}).size()) + 1;
    glBindTexture(kind, name.name());
    if (allocation == Allocation::tex_storage)
      is_array ? glTexStorage3D(kind, levels, internal, size.width, size.height, layers)
               : glTexStorage2D(kind, levels, internal, size.width, size.height);
    else if (is_array)
      glTexImage3D(kind, 0, static_cast<GLint>(internal), size.width, size.height, layers, 0, order, type,
                   nullptr);
    for (int face = 0; allocation == Allocation::tex_image && !is_array && face < layers; ++face)
      glTexImage2D(layers == 6 ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : kind, 0,
                   static_cast<GLint>(internal), size.width, size.height, 0, order, type, nullptr);
    glBindTexture(kind, 0);
    for (int layer = 0; layer < layers; ++layer)
      write(images.emplace_back(random_image(size, format, seed + layer)), 0, layer);
  }

  void write(const Image& image, int level, int layer = 0) const {
    const auto [order, type] = gl::host_layout(format);
    const auto [width, height] = image.size();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glBindTexture(target, name.name());
    if (target == GL_TEXTURE_2D_ARRAY)
      glTexSubImage3D(target, level, 0, 0, layer, width, height, 1, order, type, image.bytes().data());
    else
      glTexSubImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, level, 0, 0,
                      width, height, order, type, image.bytes().data());
    glBindTexture(target, 0);
  }
  [[nodiscard]] Image read(int level, int layer = 0) const {
    return gl::download({name.name(), mip_size(images[0].size(), level), level, layer}, format);
  }
  // The worst of some levels, in units of what an exact result may be off.
  [[nodiscard]] double error(int layer = 0, const Rules& rules = {}, int last = 99) const {
    const Image& source = images[layer];
    const auto answer = reference::answer(source.view(), make_task(source.size(), format, {Mips{}, rules}));
    reference::Distance worst;
    for (int level = 1; level <= std::min<int>(last, static_cast<int>(answer.size())); ++level)
      worst.widen(reference::compare(read(level, layer).view(), answer[level - 1]));
    return worst.tolerances;
  }

  GLenum target;
  Format format;
  gl::TextureName name;
  std::vector<Image> images;
};

}  // namespace mipfold::testing
