#include "interop/stand_in.hpp"

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <utility>

#include "backends/cl/device.hpp"
#include "backends/gl/texture.hpp"
#include "platform/sharing.hpp"
#include "support/replaced.hpp"

namespace mipfold::testing {
namespace {

using Behaviour = SharingStandIn::Behaviour;

struct Shared {
  gl::Region region;
  bool is_readable = true;
  bool is_acquired = false;
};

// What OpenCL has done, but nobody may see before a wait.
struct Delivery {
  GLuint texture = 0;
  std::function<void()> deliver;
};

// What a signal promises to the API that waits for it.
struct Signal {
  std::vector<GLuint> textures{};
  std::size_t deliveries = 0;
  bool is_submitted = false;
};

struct State {
  Behaviour behaviour;
  std::map<cl_mem, Shared> images{};
  std::map<cl_kernel, std::map<cl_uint, cl_mem>> arguments{};
  // These keep the keys of the maps alive, or a new object could get the address of an old one.
  std::vector<cl::Memory> kept_images{};
  std::vector<cl::Kernel> kept_kernels{};
  std::vector<cl::Event> kept_events{};
  std::vector<std::string> breaches{};
  std::set<GLuint> busy_textures{};  // GL has used them, and OpenCL has not waited for that.
  bool is_reading_back = false;      // Into a pixel buffer.
  std::vector<Delivery> deliveries{};
  std::size_t delivered = 0;
  std::map<cl_event, std::size_t> deliveries_before{};
  std::vector<VkSemaphore> gl_semaphores{nullptr};  // By name.
  std::map<VkSemaphore, Signal> signals{};
  bool is_lost = false;
  int acquisitions = 0;
  int host_waits = 0;
  // Textures in imported memory. OpenCL's import is matched with the oldest of its size.
  std::vector<gl::Region> imported{};
};
std::optional<State> state;
std::optional<MissingWaits::For> missing_waits;

void deliver_until(std::size_t count) {
  while (state->delivered < count) std::exchange(state->deliveries[state->delivered++].deliver, {})();
}

void gl_uses(GLuint texture) {
  state->busy_textures.insert(texture);
  require(std::ranges::count(std::span(state->deliveries).subspan(state->delivered), texture,
                             &Delivery::texture) == 0,
          "GL went on before the release had finished");
  for (const auto& [image, shared] : state->images)
    require(!shared.is_acquired || shared.region.texture != texture, "GL used a texture that OpenCL holds");
}

void give_signal(VkSemaphore semaphore, Signal signal) {
  require(state->signals.insert_or_assign(semaphore, std::move(signal)).second,
          "a semaphore was signalled twice");
}

Signal take_signal(VkSemaphore semaphore) {
  const auto found = state->signals.extract(semaphore);
  require(found && found.mapped().is_submitted, "a wait came before its signal was submitted");
  return found ? found.mapped() : Signal{};
}

// Only GL's signals name textures.
void submit_signals(bool of_gl) {
  for (auto& [semaphore, signal] : state->signals) signal.is_submitted |= signal.textures.empty() != of_gl;
}

struct GlWatcher {
  Replaced<glFinish> finish{[] {
    Replaced<glFinish>::real();
    state->busy_textures.clear();
    state->is_reading_back = false;
    ++state->host_waits;
  }};
  Replaced<glFlush> flush{[] { submit_signals(true); }};
  Replaced<glGetTextureSubImage> read{[](GLuint texture, auto... rest) {
    gl_uses(texture);
    GLint pixel_buffer = 0;
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &pixel_buffer);
    state->is_reading_back |= pixel_buffer != 0;
    Replaced<glGetTextureSubImage>::real(texture, rest...);
  }};
  Replaced<glTextureSubImage2D> write{[](GLuint texture, auto... rest) {
    gl_uses(texture);
    Replaced<glTextureSubImage2D>::real(texture, rest...);
  }};
  Replaced<glCopyImageSubData> copy{
      [](GLuint from, GLenum target, GLint level, GLint x, GLint y, GLint z, GLuint to, auto... rest) {
        gl_uses(from);
        gl_uses(to);
        Replaced<glCopyImageSubData>::real(from, target, level, x, y, z, to, rest...);
      }};
  std::shared_ptr<void> imports = watch_gl_imports();
  // The imported memory is never used: the texture gets storage of its own, like every other one here.
  Replaced<glTextureStorageMem2DEXT> store{
      [](GLuint texture, GLsizei levels, GLenum format, GLsizei width, GLsizei height, GLuint, GLuint64) {
        glTextureStorage2D(texture, levels, format, width, height);
        state->imported.push_back({texture, {width, height}});
      }};

  Replaced<glGenSemaphoresEXT> create{[](GLsizei, GLuint* name) {
    *name = static_cast<GLuint>(state->gl_semaphores.size());
    state->gl_semaphores.emplace_back();
  }};
  Replaced<glDeleteSemaphoresEXT> destroy{
      [](GLsizei, const GLuint* name) { state->signals.erase(state->gl_semaphores.at(*name)); }};
  Replaced<glSignalSemaphoreEXT> signal{
      [](GLuint name, GLuint, const GLuint*, GLuint count, const GLuint* textures, const GLenum*) {
        give_signal(state->gl_semaphores.at(name), {{textures, textures + count}});
      }};
  Replaced<glWaitSemaphoreEXT> wait{[](GLuint name, auto...) {
    if (missing_waits != MissingWaits::For::opencl)
      deliver_until(take_signal(state->gl_semaphores.at(name)).deliveries);
  }};
};
std::optional<GlWatcher> watcher;

cl_mem make_image(cl_context context, const gl::Region& region, cl_int* error) {
  const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
  cl_image_desc shape{};
  shape.image_type = CL_MEM_OBJECT_IMAGE2D;
  shape.image_width = region.size.width;
  shape.image_height = region.size.height;
  cl_mem image = clCreateImage(context, CL_MEM_READ_WRITE, &format, &shape, nullptr, error);
  state->images[image] = {region};
  state->kept_images.emplace_back(image, true);
  return image;
}

// With `is_ordered` false, OpenCL has not waited for GL's writes, and gets spoiled pixels.
void move_pixels(cl_command_queue queue, cl_mem image, const gl::Region& region, bool to_opencl,
                 bool is_ordered) {
  if (behaves(Behaviour::loses_pixels)) return;
  const Size size = region.size;
  const std::array<std::size_t, 3> origin{};
  const std::array<std::size_t, 3> extent{static_cast<std::size_t>(size.width),
                                          static_cast<std::size_t>(size.height), 1};
  using Pixels = std::vector<std::uint32_t>;
  const auto write_gl = [region](const Pixels& pixels) {
    Replaced<glTextureSubImage2D>::real(region.texture, 0, 0, 0, region.size.width, region.size.height,
                                        GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  };
  Pixels pixels(area(size));
  const Pixels spoiled(pixels.size(), 0xdeadbeef);
  if (to_opencl) {
    Replaced<glGetTextureSubImage>::real(region.texture, 0, 0, 0, 0, size.width, size.height, 1, GL_RGBA,
                                         GL_UNSIGNED_BYTE, size.width * size.height * 4, pixels.data());
    write_gl(spoiled);
  } else {
    clEnqueueReadImage(queue, image, CL_TRUE, origin.data(), extent.data(), 0, 0, pixels.data(), 0, nullptr,
                       nullptr);
    state->deliveries.push_back({region.texture, [=] { write_gl(pixels); }});
  }
  clEnqueueWriteImage(queue, image, CL_TRUE, origin.data(), extent.data(), 0, 0,
                      (to_opencl && is_ordered ? pixels : spoiled).data(), 0, nullptr, nullptr);
}

template <bool Acquires, bool IsGlSharing>
cl_int hand_over(cl_command_queue queue, cl_uint count, const cl_mem* images, cl_uint /*waits*/,
                 const cl_event* /*list*/, cl_event* event) {
  const bool is_implicit = IsGlSharing && !behaves(Behaviour::has_no_gl_event);
  for (cl_mem image : std::span(images, count)) {
    const auto found = state->images.find(image);
    if (found == state->images.end()) return CL_INVALID_GL_OBJECT;
    const bool is_ordered = is_implicit || !state->busy_textures.contains(found->second.region.texture);
    require(!Acquires || is_ordered, "acquired before GL had finished");
    require(std::exchange(found->second.is_acquired, Acquires) != Acquires,
            Acquires ? "acquired twice" : "released what was not acquired");
    move_pixels(queue, image, found->second.region, Acquires, is_ordered);
  }
  if (is_implicit) deliver_until(state->deliveries.size());
  state->acquisitions += Acquires ? 1 : 0;
  return event != nullptr ? clEnqueueMarkerWithWaitList(queue, 0, nullptr, event) : CL_SUCCESS;
}

// OpenCL's name for a semaphore is Vulkan's.
cl_semaphore_khr import_semaphore(cl_context /*context*/, const cl_semaphore_properties_khr* properties,
                                  cl_int* error) {
  require(properties[0] == CL_SEMAPHORE_TYPE_KHR && properties[1] == CL_SEMAPHORE_TYPE_BINARY_KHR,
          "a semaphore is not binary");
  *error = CL_SUCCESS;
  return reinterpret_cast<cl_semaphore_khr>(take_opencl_semaphore(properties[2], properties[3]));
}

cl_int release_semaphore(cl_semaphore_khr /*semaphore*/) { return CL_SUCCESS; }

template <bool Signals>
cl_int use_semaphore(cl_command_queue /*queue*/, cl_uint /*count*/, const cl_semaphore_khr* semaphores,
                     const cl_semaphore_payload_khr* /*payloads*/, cl_uint /*waits*/,
                     const cl_event* /*list*/, cl_event* /*event*/) {
  auto* semaphore = reinterpret_cast<VkSemaphore>(*semaphores);
  if (Signals)
    give_signal(semaphore, {.deliveries = state->deliveries.size()});
  else if (missing_waits != MissingWaits::For::gl)
    for (const GLuint texture : take_signal(semaphore).textures) state->busy_textures.erase(texture);
  return CL_SUCCESS;
}

// `deliveries` is how many of them the wait covers.
cl_int after_host_wait(cl_int error, std::size_t deliveries) {
  deliver_until(deliveries);
  ++state->host_waits;
  return state->is_lost ? CL_OUT_OF_RESOURCES : error;
}

}  // namespace

void require(bool holds, const char* breach) {
  if (holds) return;
  if (state)
    state->breaches.emplace_back(breach);
  else
    ADD_FAILURE() << breach;
}

bool is_standing_in() { return state.has_value(); }
bool behaves(Behaviour behaviour) { return state && state->behaviour == behaviour; }
void import_gl_semaphore(GLuint name, VkSemaphore semaphore) { state->gl_semaphores.at(name) = semaphore; }

SharingStandIn::SharingStandIn(Behaviour behaviour) {
  state.emplace(State{behaviour});
  watcher.emplace();
  if (behaviour == Behaviour::has_no_gl_semaphores) glGenSemaphoresEXT = nullptr;
}

SharingStandIn::~SharingStandIn() {
  for (const std::string& breach : take_breaches()) ADD_FAILURE() << breach;
  watcher.reset();
  state.reset();
}

std::vector<std::string> SharingStandIn::take_breaches() { return std::exchange(state->breaches, {}); }
int SharingStandIn::acquisitions() { return state->acquisitions; }
int SharingStandIn::host_waits() { return state->host_waits; }
void SharingStandIn::lose_device() { state->is_lost = true; }

MissingWaits::MissingWaits(For api) {
  missing_waits = api;
  if (api == For::gl) glFinish = [] {};
}

MissingWaits::~MissingWaits() {
  glFinish = finish_;
  missing_waits.reset();
}

extern "C" {

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t bytes, void* value,
                               size_t* written) {
  const cl_int error = REAL(clGetEventProfilingInfo)(event, name, bytes, value, written);
  if (behaves(Behaviour::has_no_clock)) *static_cast<cl_ulong*>(value) = 0;
  return error;
}

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count,
                           const cl_device_id* devices,
                           void (*notify)(const char*, const void*, size_t, void*), void* user,
                           cl_int* error) {
  if (!state) return REAL(clCreateContext)(properties, count, devices, notify, user, error);
  std::map<cl_context_properties, cl_context_properties> given;
  for (; *properties != 0; properties += 2) given[properties[0]] = properties[1];
  const std::array<cl_context_properties, 3> kept{CL_CONTEXT_PLATFORM, given[CL_CONTEXT_PLATFORM], 0};
  given.erase(CL_CONTEXT_PLATFORM);
  require(given.empty() || given == current_gl_properties(), "OpenCL was not given the current GL context");
  return REAL(clCreateContext)(kept.data(), count, devices, notify, user, error);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level,
                             cl_GLuint texture, cl_int* error) {
  if (!state) return REAL(clCreateFromGLTexture)(context, flags, target, level, texture, error);
  gl::Region region{texture, {}, level};
  glGetTextureLevelParameteriv(texture, level, GL_TEXTURE_WIDTH, &region.size.width);
  glGetTextureLevelParameteriv(texture, level, GL_TEXTURE_HEIGHT, &region.size.height);
  cl_mem image = make_image(context, region, error);
  state->images[image].is_readable = flags != CL_MEM_WRITE_ONLY;
  return image;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* format,
                                   const cl_image_desc* shape, void* host, cl_int* error) {
  if (!state)
    return REAL(clCreateImageWithProperties)(context, properties, flags, format, shape, host, error);
  require(take_opencl_handle(properties[0], properties[1]), "OpenCL was given a handle that is not open");
  const Size size{static_cast<int>(shape->image_width), static_cast<int>(shape->image_height)};
  const auto found = std::ranges::find(state->imported, size, &gl::Region::size);
  if (found == state->imported.end()) return *error = CL_INVALID_PROPERTY, nullptr;
  cl_mem image = make_image(context, *found, error);
  state->imported.erase(found);
  return image;
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* images, cl_uint waits,
                                 const cl_event* list, cl_event* event) {
  return (state ? hand_over<true, true> : REAL(clEnqueueAcquireGLObjects))(queue, count, images, waits, list,
                                                                           event);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint count, const cl_mem* images, cl_uint waits,
                                 const cl_event* list, cl_event* event) {
  return (state ? hand_over<false, true> : REAL(clEnqueueReleaseGLObjects))(queue, count, images, waits, list,
                                                                            event);
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  if (!state) return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
  std::map<std::string_view, void*> functions{
      {"clEnqueueAcquireExternalMemObjectsKHR", reinterpret_cast<void*>(hand_over<true, false>)},
      {"clEnqueueReleaseExternalMemObjectsKHR", reinterpret_cast<void*>(hand_over<false, false>)}};
  if (!behaves(Behaviour::has_no_opencl_semaphores))
    functions.insert({{"clCreateSemaphoreWithPropertiesKHR", reinterpret_cast<void*>(import_semaphore)},
                      {"clReleaseSemaphoreKHR", reinterpret_cast<void*>(release_semaphore)},
                      {"clEnqueueSignalSemaphoresKHR", reinterpret_cast<void*>(use_semaphore<true>)},
                      {"clEnqueueWaitSemaphoresKHR", reinterpret_cast<void*>(use_semaphore<false>)}});
  return functions[name];
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t bytes, void* value, size_t* written) {
  if (state && name == CL_DEVICE_UUID_KHR) {
    glGetUnsignedBytei_vEXT(GL_DEVICE_UUID_EXT, 0, static_cast<GLubyte*>(value));
  } else if (state && name == CL_DEVICE_EXTENSIONS) {
    const std::string listed =
        behaves(Behaviour::has_no_gl_event) ? "cl_khr_gl_sharing" : "cl_khr_gl_sharing cl_khr_gl_event";
    if (written != nullptr) *written = listed.size() + 1;
    if (value != nullptr) std::memcpy(value, listed.c_str(), listed.size() + 1);
  } else {
    return REAL(clGetDeviceInfo)(device, name, bytes, value, written);
  }
  return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void* value) {
  if (!state) return REAL(clSetKernelArg)(kernel, index, bytes, value);
  if (!state->arguments.contains(kernel)) state->kept_kernels.emplace_back(kernel, true);
  state->arguments[kernel][index] = bytes == sizeof(cl_mem) ? *static_cast<const cl_mem*>(value) : nullptr;
  return REAL(clSetKernelArg)(kernel, index, bytes, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t* offset, const size_t* global, const size_t* local, cl_uint waits,
                              const cl_event* list, cl_event* event) {
  if (!state)
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits, list, event);
  for (const auto& [index, image] : state->arguments[kernel])
    require(!state->images.contains(image) || state->images[image].is_acquired,
            "a kernel used a texture that GL holds");
  const auto source = state->images.find(state->arguments[kernel][0]);
  require(source == state->images.end() || source->second.is_readable, "a kernel read a write-only image");
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits, list, event);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* mapped, cl_uint waits,
                               const cl_event* list, cl_event* event) {
  if (state && std::exchange(state->is_reading_back, false)) {
    require(false, "OpenCL took host memory that GL was still writing");
    std::memset(mapped, 0x5a, cl::Buffer(memory, true).getInfo<CL_MEM_SIZE>());
  }
  return REAL(clEnqueueUnmapMemObject)(queue, memory, mapped, waits, list, event);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                           void* to, cl_uint waits, const cl_event* list, cl_event* event) {
  if (!state || blocks == CL_TRUE)
    return REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, bytes, to, waits, list, event);
  std::vector<std::byte> held(bytes);
  const cl_int error =
      REAL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, offset, bytes, held.data(), waits, list, event);
  state->deliveries.push_back({0, [=] { std::memcpy(to, held.data(), bytes); }});
  return error;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* list,
                                   cl_event* event) {
  const cl_int error = REAL(clEnqueueMarkerWithWaitList)(queue, waits, list, event);
  if (!state) return error;
  state->kept_events.emplace_back(*event, true);
  state->deliveries_before[*event] = state->deliveries.size();
  return error;
}

cl_int clFlush(cl_command_queue queue) {
  if (state) submit_signals(false);
  return REAL(clFlush)(queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  if (missing_waits == MissingWaits::For::opencl) return CL_SUCCESS;
  const cl_int error = REAL(clWaitForEvents)(count, events);
  if (!state) return error;
  const auto found = state->deliveries_before.find(*events);
  return after_host_wait(error, found != state->deliveries_before.end() ? found->second : 0);
}

cl_int clFinish(cl_command_queue queue) {
  if (missing_waits == MissingWaits::For::opencl) return CL_SUCCESS;
  const cl_int error = REAL(clFinish)(queue);
  return state ? after_host_wait(error, state->deliveries.size()) : error;
}
}

}  // namespace mipfold::testing
