cmake_minimum_required(VERSION 3.22)
project(mipfold_c_example C)

if(NOT TARGET mipfold::c)
  find_package(mipfold REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(mipfold_c_example main.c)
set_target_properties(mipfold_c_example PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(mipfold_c_example PRIVATE mipfold::c glfw OpenGL::GL)
