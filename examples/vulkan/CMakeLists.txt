cmake_minimum_required(VERSION 3.22)
project(mipfold_vulkan_example CXX)

if(NOT TARGET mipfold::vk)
  find_package(mipfold REQUIRED)
endif()
find_package(Vulkan REQUIRED)

add_executable(mipfold_vulkan_example main.cpp)
target_link_libraries(mipfold_vulkan_example PRIVATE mipfold::vk mipfold::cpu Vulkan::Vulkan)
# Vulkan's structs are meant to be filled in part.
target_compile_options(mipfold_vulkan_example PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wno-missing-field-initializers>)
