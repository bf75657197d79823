# Generates the GL loader at build time. A distribution's glad belongs to the system's Python, which need not be
# the first on PATH.
find_program(MIPFOLD_GLAD_PYTHON python3 HINTS /usr/bin REQUIRED)
set(glad_folder ${PROJECT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad_folder}/src/gl.c ${glad_folder}/include/glad/gl.h
  COMMAND ${MIPFOLD_GLAD_PYTHON} -m glad --quiet --reproducible --api gl:core=4.5 --out-path ${glad_folder}
          --extensions GL_EXT_memory_object,GL_EXT_memory_object_fd,GL_EXT_texture_compression_s3tc,GL_KHR_shader_subgroup c
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_library(mipfold_glad STATIC ${glad_folder}/src/gl.c)
target_include_directories(mipfold_glad SYSTEM PUBLIC ${glad_folder}/include)
