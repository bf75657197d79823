// Makes the mip levels of a checkerboard with the driver and with mipfold, and prints the last level of each.
#define GL_GLEXT_PROTOTYPES
#define GLFW_INCLUDE_GLCOREARB
#include <GLFW/glfw3.h>

#include <array>
#include <cstdio>
#include <mipfold/gl.hpp>
#include <vector>

namespace {

using Texel = std::array<GLubyte, 4>;
constexpr int side = 256;
constexpr int levels = 9;

// Red squares between clear ones, whose green nobody should see.
GLuint make_texture() {
  std::vector<Texel> texels(std::size_t{side} * side);
  for (int i = 0; i < side * side; ++i)
    texels[i] = (i + i / side) % 2 == 0 ? Texel{255, 0, 0, 255} : Texel{0, 255, 0, 0};
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, levels, GL_SRGB8_ALPHA8, side, side);
  glTextureSubImage2D(texture, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  return texture;
}

void print_last_level(const char* maker, GLuint texture) {
  Texel texel{};
  glGetTextureImage(texture, levels - 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof texel, texel.data());
  std::printf("%s: %d %d %d %d\n", maker, texel[0], texel[1], texel[2], texel[3]);
}

}  // namespace

int main() {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  GLFWwindow* window = glfwCreateWindow(64, 64, "example", nullptr, nullptr);
  if (window == nullptr) {
    std::fputs("There is no window with OpenGL 4.5.\n", stderr);
    return 1;
  }
  glfwMakeContextCurrent(window);

  int status = 0;
  try {
    const GLuint texture = make_texture();
    glGenerateTextureMipmap(texture);
    print_last_level("the driver", texture);

    mipfold::generate_mipmap(texture);
    print_last_level("mipfold", texture);

    // For a texture that changes in every frame.
    const auto request = mipfold::prepare_mipmap(texture);
    for (int frame = 0; frame < 3; ++frame) {
      request->run();
      glfwSwapBuffers(window);
    }
  } catch (const mipfold::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  mipfold::release_gl_context();
  glfwTerminate();
  return status;
}
