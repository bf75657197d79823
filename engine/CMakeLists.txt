# The internal headers, which no caller of the library sees.
add_library(mipfold_inside INTERFACE)
target_include_directories(mipfold_inside INTERFACE src)
target_include_directories(mipfold_inside SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/glad/include)
target_link_libraries(mipfold_inside INTERFACE fmt::fmt Threads::Threads)

# mipfold_library(NAME FOLDER...) makes mipfold::NAME, a part of the library that is installed.
function(mipfold_library name)
  add_library(mipfold_${name} STATIC)
  add_library(mipfold::${name} ALIAS mipfold_${name})
  set_target_properties(mipfold_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_features(mipfold_${name} PUBLIC cxx_std_20)
  target_include_directories(mipfold_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(mipfold_${name} PRIVATE $<BUILD_INTERFACE:mipfold_inside> fmt::fmt Threads::Threads)
  mipfold_add_folders(mipfold_${name} ${ARGN})
  target_link_libraries(mipfold_all INTERFACE mipfold_${name})
endfunction()
add_library(mipfold_all INTERFACE)
add_library(mipfold::mipfold ALIAS mipfold_all)
set_target_properties(mipfold_all PROPERTIES EXPORT_NAME mipfold)

mipfold_library(core src/core src/plan)
file(GLOB_RECURSE shader_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/kernels/*)
mipfold_embed(mipfold_core embedded_shader ${PROJECT_SOURCE_DIR} ${shader_files})

# The installed library names the system's libraries as the linker does, so that a caller needs only those of its part.
if(TARGET mipfold_glad)
  mipfold_library(gl src/api/gl src/backends/gl ONE_UNIT)
  target_sources(mipfold_gl PRIVATE src/platform/${platform}/current_context.cpp $<TARGET_OBJECTS:mipfold_glad>)
  add_dependencies(mipfold_gl mipfold_glad)
  target_link_libraries(mipfold_gl PUBLIC mipfold_core
    PRIVATE "$<BUILD_INTERFACE:${window_system_targets}>" "$<INSTALL_INTERFACE:${window_system_libraries}>")
endif()

if(OpenCL_FOUND AND MIPFOLD_CLHPP_INCLUDE)
  # OpenCL 1.2 throughout. The C headers show 3.0 only for the one call that imports external memory.
  add_library(mipfold_opencl_headers INTERFACE)
  target_link_libraries(mipfold_opencl_headers INTERFACE OpenCL::OpenCL)
  target_include_directories(mipfold_opencl_headers SYSTEM INTERFACE ${MIPFOLD_CLHPP_INCLUDE})
  target_compile_definitions(mipfold_opencl_headers INTERFACE CL_HPP_TARGET_OPENCL_VERSION=120
    CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS CL_TARGET_OPENCL_VERSION=300)
  mipfold_library(cl src/api/cl src/backends/cl ONE_UNIT)
  target_link_libraries(mipfold_cl PUBLIC mipfold_core
    PRIVATE $<BUILD_INTERFACE:mipfold_opencl_headers> $<INSTALL_INTERFACE:OpenCL>)
endif()

if(MIPFOLD_VULKAN_INCLUDE AND MIPFOLD_GLSLANG)
  mipfold_library(vk src/api/vk src/backends/vk ONE_UNIT)
  target_include_directories(mipfold_vk SYSTEM PUBLIC $<BUILD_INTERFACE:${MIPFOLD_VULKAN_INCLUDE}>)
  target_link_libraries(mipfold_vk PUBLIC mipfold_core)
  mipfold_optimise(1 mipfold_vk)
  include(${PROJECT_SOURCE_DIR}/cmake/spirv.cmake)
  mipfold_embed(mipfold_vk embedded_spirv ${spirv_folder} ${spirv_modules})
endif()

if(MIPFOLD_HIGHWAY AND MIPFOLD_HIGHWAY_INCLUDE)
  mipfold_library(cpu src/api/cpu src/backends/cpu ONE_UNIT)
  target_include_directories(mipfold_cpu SYSTEM PRIVATE ${MIPFOLD_HIGHWAY_INCLUDE})
  target_link_libraries(mipfold_cpu PUBLIC mipfold_core
    PRIVATE $<BUILD_INTERFACE:${MIPFOLD_HIGHWAY}> $<INSTALL_INTERFACE:hwy>)
  # Highway includes these files again for each instruction set.
  mipfold_compile_alone(src/backends/cpu/strip.cpp src/backends/cpu/stream_rows.cpp)
endif()

if(TARGET mipfold_gl AND TARGET mipfold_cl AND TARGET mipfold_vk AND TARGET mipfold_cpu)
  include(${PROJECT_SOURCE_DIR}/cmake/c_api.cmake)
endif()

# The rest serves only the program.
if(NOT MIPFOLD_PROGRAM)
  return()
endif()
find_package(nlohmann_json REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(Vulkan REQUIRED)

# find_plain(NAME HEADER) makes the target plain::NAME, for a library that some systems ship without CMake files.
function(find_plain name header)
  string(TOUPPER MIPFOLD_${name} variable)
  find_path(${variable}_INCLUDE ${header} REQUIRED)
  find_library(${variable} NAMES ${name} lib${name} REQUIRED)
  add_library(plain::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(plain::${name} PROPERTIES
    IMPORTED_LOCATION ${${variable}} INTERFACE_INCLUDE_DIRECTORIES ${${variable}_INCLUDE})
endfunction()
find_plain(exif libexif/exif-data.h)
find_plain(lcms2 lcms2.h)
find_plain(webp webp/decode.h)
find_plain(webpdemux webp/demux.h)
find_plain(webpmux webp/mux.h)
find_plain(zstd zstd.h)

# Files, and the parts of the platform that need no GPU.
set(gpu_platform_files headless.cpp gl_binding.cpp shared_memory.cpp)
list(TRANSFORM gpu_platform_files PREPEND src/platform/${platform}/)
add_library(mipfold_io STATIC)
mipfold_add_folders(mipfold_io src/io src/platform/${platform}
  EXCEPT src/platform/${platform}/current_context.cpp ${gpu_platform_files})
target_link_libraries(mipfold_io
  PUBLIC mipfold_core mipfold_inside
  PRIVATE ${CMAKE_DL_LIBS} TIFF::TIFF JPEG::JPEG OpenEXR::OpenEXR PNG::PNG nlohmann_json::nlohmann_json mipfold_stb
          plain::exif plain::lcms2 plain::webpdemux plain::webpmux plain::webp plain::zstd)

add_library(mipfold_engine STATIC ${gpu_platform_files})
if(WIN32)
  # This keeps the macros of windows.h out of other files.
  file(GLOB windows_files src/platform/windows/*.cpp)
  mipfold_compile_alone(${windows_files})
endif()
mipfold_add_folders(mipfold_engine src/runtime src/measure src/backends/gl/runtime src/backends/cpu/runtime ONE_UNIT)
mipfold_add_folders(mipfold_engine src/interop src/backends/cl/runtime src/backends/vk/runtime ONE_UNIT)

add_library(mipfold_reference STATIC)
mipfold_add_folders(mipfold_reference src/reference)
target_link_libraries(mipfold_reference PUBLIC mipfold_core mipfold_inside)

# Turns the engine's results into text, charts and source files.
add_library(mipfold_reports STATIC)
mipfold_add_folders(mipfold_reports src/report src/lab)

# Reads users' shaders, and writes shaders out.
add_library(mipfold_shaders STATIC)
mipfold_add_folders(mipfold_shaders src/export src/user src/compat)
target_link_libraries(mipfold_shaders PUBLIC mipfold_io mipfold_gl mipfold_cl mipfold_opencl_headers)
file(GLOB compat_files CONFIGURE_DEPENDS src/compat/shaders/*)
mipfold_embed(mipfold_shaders embedded_compat_shader ${CMAKE_CURRENT_SOURCE_DIR}/src/compat/shaders ${compat_files})

target_link_libraries(mipfold_engine
  PUBLIC mipfold_shaders mipfold_vk mipfold_cpu mipfold_reference
  PRIVATE ${window_system_targets} Vulkan::Vulkan nlohmann_json::nlohmann_json)
target_link_libraries(mipfold_reports PUBLIC mipfold_engine PRIVATE nlohmann_json::nlohmann_json)
file(GLOB example_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/examples/*)
mipfold_embed(mipfold_engine embedded_example ${PROJECT_SOURCE_DIR}/assets/examples ${example_files})
file(GLOB run_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/runs/*.json)
mipfold_embed(mipfold_reports embedded_run ${PROJECT_SOURCE_DIR}/assets/runs ${run_files})
file(GLOB_RECURSE host_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/export/*)
mipfold_embed(mipfold_shaders embedded_host ${PROJECT_SOURCE_DIR}/assets/export ${host_files})
mipfold_embed(mipfold_shaders embedded_walk_table ${CMAKE_CURRENT_SOURCE_DIR}/src/plan ${CMAKE_CURRENT_SOURCE_DIR}/src/plan/walk_table.hpp)
if(MSVC)
  # MinGW has this in the import libraries themselves.
  target_link_options(mipfold_engine INTERFACE /DELAYLOAD:OpenCL.dll /DELAYLOAD:vulkan-1.dll)
  target_link_libraries(mipfold_engine INTERFACE delayimp)
elseif(MINGW)
  # See platform/windows/paths.cpp.
  target_link_options(mipfold_io INTERFACE LINKER:--wrap=_ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_)
endif()
mipfold_optimise(1 mipfold_engine mipfold_reports mipfold_shaders)
