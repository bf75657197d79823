/* Makes the mip levels of a checkerboard from C, and prints the last level. */
#include <GLFW/glfw3.h>
#include <mipfold/mipfold.h>
#include <stdio.h>

enum { side = 256, levels = 9, srgb8_alpha8 = 0x8C43 /* Windows' GL header stops at OpenGL 1.1. */ };

/* Red squares between clear ones, whose green nobody should see. */
static GLuint make_texture(void) {
  static GLubyte texels[side * side][4];
  GLuint texture = 0;
  for (int i = 0; i < side * side; ++i) {
    if ((i + i / side) % 2 == 0)
      texels[i][0] = texels[i][3] = 255;
    else
      texels[i][1] = 255;
  }
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, srgb8_alpha8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
  return texture;
}

int main(void) {
  glfwInit();
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  GLFWwindow* window = glfwCreateWindow(64, 64, "example", NULL, NULL);
  if (window == NULL) {
    fputs("There is no window with OpenGL 4.5.\n", stderr);
    return 1;
  }
  glfwMakeContextCurrent(window);

  const mipfold_method method = {.struct_size = sizeof method, .alpha = MIPFOLD_ALPHA_STRAIGHT};
  const mipfold_status status = mipfold_gl_generate_mipmap(make_texture(), &method);
  if (status == MIPFOLD_OK) {
    GLubyte texel[4] = {0};
    glGetTexImage(GL_TEXTURE_2D, levels - 1, GL_RGBA, GL_UNSIGNED_BYTE, texel);
    printf("mipfold: %d %d %d %d\n", texel[0], texel[1], texel[2], texel[3]);
  } else {
    fprintf(stderr, "%s\n", mipfold_last_error());
  }
  mipfold_gl_release();
  glfwTerminate();
  return status == MIPFOLD_OK ? 0 : 1;
}
