# Plans and the GL back end. It needs no OpenCL, window or image library.
add_library(mipfold_gl STATIC
  src/core/format.cpp src/core/geometry.cpp src/core/image.cpp src/core/names.cpp src/core/parallel.cpp src/core/patterns.cpp
  src/core/task.cpp src/core/test_card.cpp src/core/texels.cpp
  src/plan/choice.cpp src/plan/coverage_passes.cpp src/plan/fused.cpp src/plan/fused_launches.cpp
  src/plan/orders.cpp src/plan/plain.cpp src/plan/plan.cpp src/plan/program_text.cpp src/plan/strategies.cpp src/plan/user_shader.cpp
  src/plan/tiles.cpp src/plan/weights.cpp
  src/gl/device.cpp src/gl/executor.cpp src/gl/texture.cpp)
target_include_directories(mipfold_gl PUBLIC include src)
target_link_libraries(mipfold_gl PUBLIC fmt::fmt mipfold_glad Threads::Threads)
file(GLOB shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/kernels/*)
mipfold_embed(mipfold_gl embedded_shader ${PROJECT_SOURCE_DIR} ${shader_files})

# Files, and the platform.
add_library(mipfold_io STATIC
  src/platform/egl_context.cpp src/platform/gl_binding.cpp src/platform/posix.cpp src/platform/posix_process.cpp
  src/io/blocks.cpp src/io/dds.cpp src/io/decoding.cpp src/io/exr.cpp src/io/files.cpp src/io/image_names.cpp
  src/io/jpeg.cpp src/io/ktx2.cpp src/io/orientation.cpp src/io/png.cpp src/io/pnm.cpp src/io/radiance.cpp
  src/io/read_image.cpp src/io/stb.cpp src/io/texture_layouts.cpp src/io/write_image.cpp)
target_link_libraries(mipfold_io
  PUBLIC mipfold_gl
  PRIVATE JPEG::JPEG OpenEXR::OpenEXR OpenGL::EGL OpenGL::GLX PNG::PNG PkgConfig::exif PkgConfig::stb)

add_library(mipfold_engine STATIC
  src/reference/compare.cpp src/reference/reference.cpp
  src/cl/device.cpp src/cl/executor.cpp src/cl/surface.cpp
  src/cpu/executor.cpp src/cpu/filter.cpp src/cpu/loop.cpp src/cpu/reduce.cpp src/cpu/simd.cpp src/cpu/strip.cpp
  src/interop/external_memory.cpp src/interop/gl_sharing.cpp src/interop/host_copy.cpp
  src/interop/open_transport.cpp src/interop/vulkan_memory.cpp
  src/runtime/choices.cpp src/runtime/cl_job.cpp src/runtime/cpu_job.cpp src/runtime/devices.cpp src/runtime/gl_job.cpp
  src/runtime/job.cpp src/runtime/tiled_job.cpp src/runtime/tuning.cpp
  src/measure/anatomy.cpp src/measure/comparison.cpp src/measure/estimate.cpp src/measure/probes.cpp
  src/measure/statistics.cpp src/measure/tune.cpp
  src/measure/verify.cpp
  src/report/chart.cpp src/report/diff.cpp src/report/json.cpp src/report/page.cpp src/report/run_charts.cpp
  src/report/stored.cpp src/report/text.cpp src/report/wording.cpp
  src/lab/arithmetic.cpp src/lab/diagnosis.cpp src/lab/diagnosis_report.cpp src/lab/phases.cpp src/lab/reading.cpp
  src/lab/round_trip.cpp src/lab/study_report.cpp src/lab/verdict.cpp src/lab/why.cpp)
target_link_libraries(mipfold_engine
  PUBLIC mipfold_io OpenCL::OpenCL
  PRIVATE PkgConfig::highway nlohmann_json::nlohmann_json)
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/examples/*)
mipfold_embed(mipfold_engine embedded_example ${PROJECT_SOURCE_DIR}/assets/examples ${example_files})
# OpenCL 1.2 throughout. The C headers show 3.0 only for the one call that imports external memory.
target_compile_definitions(mipfold_engine
  PUBLIC CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS
         CL_TARGET_OPENCL_VERSION=300 MIPFOLD_HAS_VULKAN=$<BOOL:${Vulkan_FOUND}>)
if(Vulkan_FOUND)
  target_link_libraries(mipfold_engine PRIVATE Vulkan::Vulkan)
endif()

mipfold_compile_by_folder(mipfold_gl mipfold_io mipfold_engine)
# Highway includes this file again for each instruction set.
set_source_files_properties(src/cpu/strip.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
