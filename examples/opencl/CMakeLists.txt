cmake_minimum_required(VERSION 3.22)
project(mipfold_opencl_example CXX)

if(NOT TARGET mipfold::cl)
  find_package(mipfold REQUIRED)
endif()
find_package(OpenCL REQUIRED)

add_executable(mipfold_opencl_example main.cpp)
target_link_libraries(mipfold_opencl_example PRIVATE mipfold::cl mipfold::cpu OpenCL::OpenCL)
