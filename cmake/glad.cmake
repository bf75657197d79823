# Generates the GL loader at build time, and gives its symbols mipfold's prefix, so that a caller may link a glad of its
# own. A distribution's glad belongs to the system's Python, which need not be the first on PATH.
if(CMAKE_SCRIPT_MODE_FILE)
  foreach(path IN ITEMS ${folder}/src/gl.c ${folder}/include/glad/gl.h)
    file(READ ${path} text)
    string(REGEX REPLACE "(glad_gl|gladLoadGL|GLAD_GL_)" "mipfold_\\1" text "${text}")
    file(WRITE ${path} "${text}")
  endforeach()
  return()
endif()

find_program(MIPFOLD_GLAD_PYTHON NAMES python3 python HINTS /usr/bin ${needed})
execute_process(COMMAND ${MIPFOLD_GLAD_PYTHON} -c "import glad.generator.c, glad.specification"
                RESULT_VARIABLE lacks_glad OUTPUT_QUIET ERROR_QUIET)
if(lacks_glad AND NOT needed)
  message(WARNING "Without glad 2, the Python module that generates the OpenGL loader, there is no mipfold::gl.")
  return()
elseif(lacks_glad)
  message(FATAL_ERROR "Could not find glad 2, the Python module that generates the OpenGL loader. "
                      "Install it for ${MIPFOLD_GLAD_PYTHON}, or name another Python in MIPFOLD_GLAD_PYTHON.")
endif()
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
string(JOIN , extensions GL_EXT_memory_object GL_EXT_memory_object_fd GL_EXT_memory_object_win32
            GL_EXT_semaphore GL_EXT_semaphore_fd GL_EXT_semaphore_win32 GL_EXT_texture_compression_s3tc
            GL_EXT_texture_sRGB_decode GL_ARB_bindless_texture GL_KHR_shader_subgroup)
add_custom_command(
  OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${MIPFOLD_GLAD_PYTHON} -m glad --quiet --reproducible --api gl:core=4.5 --out-path ${glad_folder}
          --extensions ${extensions} c
  COMMAND ${CMAKE_COMMAND} -Dfolder=${glad_folder} -P ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_library(mipfold_glad OBJECT ${glad_folder}/src/gl.c)
set_target_properties(mipfold_glad PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(mipfold_glad SYSTEM PRIVATE ${glad_folder}/include)
