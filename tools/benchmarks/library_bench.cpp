// Times mipfold::generate_mipmap in a context of the caller's, on each kind of texture.
#include <fmt/format.h>

#include "core/patterns.hpp"
#include "measure/comparison.hpp"
#include "mipfold/gl.hpp"
#include "report/wording.hpp"
#include "window/open_context.hpp"

namespace mipfold {
namespace {

// Each call follows a flush of the cache, as in the benchmark, which also keeps the GPU busy while the host
// prepares.
std::string time_calls(CacheFlush& flush, const std::function<void()>& call) {
  const auto query = gl::create<gl::Query>(glCreateQueries, GLenum{GL_TIME_ELAPSED});
  std::vector<double> host;
  flush.wake(Api::gl);
  const Timing device = sample_times(21, [&] {
    flush(Api::gl);
    glBeginQuery(GL_TIME_ELAPSED, query.name());
    host.push_back(host_microseconds(call));
    glEndQuery(GL_TIME_ELAPSED);
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(query.name(), GL_QUERY_RESULT, &nanoseconds);
    return static_cast<double>(nanoseconds) / 1000;
  });
  return fmt::format("{}, host {}", format_time(device.median), format_time(summarise(host).median));
}

// A texture as most programs make it.
gl::TextureName mutable_texture(const Image& image, GLenum format) {
  auto texture = gl::create<gl::TextureName>(glGenTextures);
  glBindTexture(GL_TEXTURE_2D, texture.name());
  glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), image.size().width, image.size().height, 0,
               GL_RGBA, GL_UNSIGNED_BYTE, image.bytes().data());
  return texture;
}

void time_size(Devices& devices, Size size) {
  const Image image = make_pattern("noise", size);
  fmt::print("\n| {} | One call | Prepared | `glGenerateMipmap` | Time to prepare |\n", format_size(size));
  const auto row = [&](std::string_view name, GLuint texture, const MipRange& range = {}) {
    CacheFlush flush(devices);  // A new one wakes the GPU again. These short calls let its clock drop.
    fmt::print("| {} | {} ", name, time_calls(flush, [&] { generate_mipmap(texture, {}, range); }));
    static_cast<void>(prepare_mipmap(texture, {}, range));  // Compiles.
    std::unique_ptr<PreparedRequest> request;
    const double preparing = host_microseconds([&] { request = prepare_mipmap(texture, {}, range); });
    fmt::print("| {} ", time_calls(flush, [&] { request->run(); }));
    fmt::print("| {} | {} |\n", time_calls(flush, [&] { glGenerateTextureMipmap(texture); }),
               format_time(preparing));
  };
  using Named = std::pair<std::string, GLenum>;
  const Named srgb{"GL_SRGB8_ALPHA8", GL_SRGB8_ALPHA8};
  const Named linear{"GL_RGBA8", GL_RGBA8};
  for (const auto& [name, format] : {srgb, linear}) {
    const gl::Texture texture(size, format, static_cast<int>(footprints(size, Mips{}).size()) + 1);
    gl::upload(texture.region(), image.view());
    row("Immutable " + name, texture.name());
  }
  for (const auto& [name, format] :
       {linear, {"GL_RGBA", GL_RGBA}, srgb, {"GL_SRGB8", GL_SRGB8}, {"GL_RGB8", GL_RGB8}})
    row("Mutable " + name, mutable_texture(image, format).name());
  row("Mutable GL_SRGB8_ALPHA8, may_make_immutable", mutable_texture(image, GL_SRGB8_ALPHA8).name(),
      {.may_make_immutable = true});
}

}  // namespace
}  // namespace mipfold

int main() {
  using namespace mipfold;
  try {
    Devices devices([] { return open_context(); }, {});
    fmt::print("{}\n", devices.gl().renderer());
    for (const Size size : {Size{2048, 2048}, Size{4096, 4096}}) time_size(devices, size);
    release_gl_context();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
