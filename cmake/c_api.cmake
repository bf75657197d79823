# mipfold::c, the shared library of the C API. It holds all the other parts, and exports only its own functions.
# The tests link its objects instead, so that they share one copy of those parts.
add_library(mipfold_c_calls OBJECT)
mipfold_add_folders(mipfold_c_calls src/api/c)
set_target_properties(mipfold_c_calls PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(mipfold_c_calls PUBLIC mipfold_all mipfold_inside)
mipfold_optimise(1 mipfold_c_calls)

add_library(mipfold_c SHARED)
add_library(mipfold::c ALIAS mipfold_c)
set_target_properties(mipfold_c PROPERTIES EXPORT_NAME c SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(mipfold_c INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(mipfold_c PRIVATE $<BUILD_INTERFACE:mipfold_c_calls>)
if(WIN32)
  target_compile_definitions(mipfold_c_calls PRIVATE "MIPFOLD_API=__declspec(dllexport)")
else()
  # The GL loader's symbols have the same prefix, so the version script alone would export them. The library stays
  # loaded, because its threads may outlive a dlclose.
  target_link_options(mipfold_c PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/mipfold-c.map
                                        LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
endif()
if(MINGW)
  target_link_options(mipfold_c PRIVATE -static)
elseif(MSVC)
  target_link_options(mipfold_c PRIVATE /DELAYLOAD:OpenCL.dll)
  target_link_libraries(mipfold_c PRIVATE delayimp)
endif()
