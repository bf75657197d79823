cmake_minimum_required(VERSION 3.22)
project(mipfold VERSION 0.1.0 DESCRIPTION "An exact downsampler, and a viewer that compares strategies" LANGUAGES C CXX)

option(MIPFOLD_TESTS "Build the tests" OFF)
option(MIPFOLD_PEERS "Build the benchmark against OpenCV and stb_image_resize" OFF)
option(MIPFOLD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(MIPFOLD_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(OpenCL REQUIRED)
find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(Vulkan QUIET)
pkg_check_modules(exif REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

include(cmake/embed.cmake)
include(cmake/glad.cmake)
include(cmake/units.cmake)

# After glad, whose generated C is not ours to keep clean. Clang's -Wconversion includes sign conversions and
# GCC's does not; both are held to GCC's rule.
add_compile_options(-Wall -Wextra -Wconversion $<$<CXX_COMPILER_ID:Clang>:-Wno-sign-conversion>
                    $<$<BOOL:${MIPFOLD_WERROR}>:-Werror>)
if(MIPFOLD_SANITIZE)
  add_compile_options(-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(engine)
add_subdirectory(tools)
if(MIPFOLD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
