// Reduces black and white stripes in a buffer on the program's own queue, and in memory, and prints a texel
// of each.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdio>
#include <mipfold/opencl.hpp>
#include <mipfold/reduce.hpp>
#include <vector>

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  if (clGetPlatformIDs(1, &platform, nullptr) != CL_SUCCESS ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr) != CL_SUCCESS) {
    std::fputs("There is no OpenCL device.\n", stderr);
    return 1;
  }
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);

  // A format is sRGB RGBA8 unless it says otherwise.
  constexpr mipfold::Size large{640, 480};
  constexpr mipfold::Size small{64, 48};
  std::vector<std::byte> pixels(std::size_t{4} * large.width * large.height);
  for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = i % 8 < 3 ? std::byte{0} : std::byte{255};
  cl_mem source = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, pixels.size(), pixels.data(), nullptr);
  cl_mem target = clCreateBuffer(context, CL_MEM_READ_WRITE, std::size_t{4} * small.width * small.height,
                                 nullptr, nullptr);

  int status = 0;
  try {
    mipfold::reduce(queue, {source, large}, {target, small});
    cl_uchar red = 0;
    clEnqueueReadBuffer(queue, target, CL_TRUE, 0, 1, &red, 0, nullptr, nullptr);
    std::printf("OpenCL: %d\n", red);

    const std::vector<mipfold::Image> images =
        mipfold::reduce({large, {}, pixels.data()}, {mipfold::To{small}});
    std::printf("CPU: %d\n", static_cast<int>(images.front().bytes().front()));
  } catch (const mipfold::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    status = 1;
  }
  mipfold::release_queue(queue);
  clReleaseMemObject(source);
  clReleaseMemObject(target);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return status;
}
