#include "platform/egl_context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "core/fail.hpp"

namespace mipfold::platform {
namespace {

class EglContext final : public Context {
 public:
  EglContext(EGLDisplay display, Checking checking) : display_(display) {
    const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           5,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_CONTEXT_OPENGL_DEBUG,
                                           checking == Checking::debug ? EGL_TRUE : EGL_FALSE,
                                           EGL_NONE};
    if (eglInitialize(display, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE)
      context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  }
  EglContext(const EglContext&) = delete;
  EglContext& operator=(const EglContext&) = delete;
  ~EglContext() override {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    // Terminating the display would end other threads' contexts on it too.
    if (context_ != EGL_NO_CONTEXT) eglDestroyContext(display_, context_);
    eglReleaseThread();
  }

  bool make_current() {
    return context_ != EGL_NO_CONTEXT &&
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
  }
  [[nodiscard]] GLADloadfunc loader() const override { return eglGetProcAddress; }

 private:
  EGLDisplay display_;
  EGLContext context_ = EGL_NO_CONTEXT;
};

std::vector<EGLDeviceEXT> devices_with_gpus_first() {
  const auto query = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  const auto describe =
      reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
  std::vector<EGLDeviceEXT> devices(16);
  EGLint count = 0;
  if (query == nullptr || query(static_cast<EGLint>(devices.size()), devices.data(), &count) != EGL_TRUE)
    return {};
  devices.resize(count);
  std::stable_partition(devices.begin(), devices.end(), [&](EGLDeviceEXT device) {
    const char* extensions = describe(device, EGL_EXTENSIONS);
    return extensions == nullptr ||
           std::string_view(extensions).find("EGL_MESA_device_software") == std::string_view::npos;
  });
  return devices;
}

}  // namespace

std::vector<std::function<std::unique_ptr<Context>()>> egl_openers(Context::Checking checking) {
  std::vector<std::function<std::unique_ptr<Context>()>> openers;
  for (EGLDeviceEXT device : devices_with_gpus_first()) {
    openers.emplace_back([device, checking, number = openers.size()]() -> std::unique_ptr<Context> {
      auto context = std::make_unique<EglContext>(
          eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr), checking);
      if (!context->make_current())
        fail(ErrorCode::unavailable, "EGL device {} does not offer OpenGL 4.5 (error {:#x})", number,
             eglGetError());
      return context;
    });
  }
  return openers;
}

std::unique_ptr<Context> open_egl_context(Context::Checking checking) {
  for (const auto& open : egl_openers(checking)) {
    try {
      return open();
    } catch (const Error&) {
      // `mipfold doctor` lists the devices that fail.
    }
  }
  fail(ErrorCode::unavailable,
       "no EGL device offers OpenGL 4.5; install your GPU's driver, or Mesa (libegl-mesa0) for the CPU");
}

}  // namespace mipfold::platform
