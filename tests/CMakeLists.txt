find_package(GTest REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Vulkan REQUIRED)

add_library(mipfold_test_files STATIC support/images.cpp support/program.cpp platform/${platform}/shell.cpp)
target_include_directories(mipfold_test_files PUBLIC .)
target_link_libraries(mipfold_test_files PUBLIC mipfold_io GTest::gmock)
target_compile_definitions(mipfold_test_files PRIVATE MIPFOLD_CORPUS="${PROJECT_SOURCE_DIR}/../shared/corpus"
  MIPFOLD_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")

add_executable(mipfold_file_tests)
mipfold_add_folders(mipfold_file_tests io EXCEPT io/fuzz.cpp)
target_link_libraries(mipfold_file_tests PRIVATE mipfold_test_files GTest::gmock_main JPEG::JPEG)
add_test(NAME Files COMMAND mipfold_file_tests)

# Only Clang can link it. Other builds compile it, so that it stays in step and is linted.
add_library(mipfold_fuzz_entry OBJECT io/fuzz.cpp)
target_include_directories(mipfold_fuzz_entry PRIVATE .)
target_link_libraries(mipfold_fuzz_entry PUBLIC mipfold_io)
if(MIPFOLD_SANITIZE MATCHES address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_compile_options(mipfold_io PRIVATE -fsanitize=fuzzer-no-link)
  # Tracing its comparisons would slow every loop over texels.
  target_compile_options(mipfold_core PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  # The rest of mipfold_shaders would bring in OpenGL and OpenCL.
  set(declaration_files pipeline.cpp pipeline_plan.cpp shader_file.cpp source_lines.cpp)
  list(TRANSFORM declaration_files PREPEND ${PROJECT_SOURCE_DIR}/engine/src/user/)
  add_executable(mipfold_fuzz ${declaration_files})
  set_target_properties(mipfold_fuzz PROPERTIES UNITY_BUILD ${MIPFOLD_UNITS})
  target_compile_options(mipfold_fuzz PRIVATE -fsanitize=fuzzer-no-link)
  target_link_libraries(mipfold_fuzz PRIVATE mipfold_fuzz_entry -fsanitize=fuzzer)
endif()

add_library(mipfold_test_support STATIC support/devices.cpp)
target_link_libraries(mipfold_test_support PUBLIC mipfold_test_files mipfold_window)

add_executable(mipfold_tests support/allocations.cpp)
mipfold_add_folders(mipfold_tests api backends core plan ONE_UNIT EXCEPT backends/races_test.cpp)
mipfold_add_folders(mipfold_tests lab measure runtime user viewer ONE_UNIT)
target_include_directories(mipfold_tests SYSTEM PRIVATE ${MIPFOLD_HIGHWAY_INCLUDE})
target_link_libraries(mipfold_tests PRIVATE mipfold_test_support mipfold_viewer nlohmann_json::nlohmann_json ${MIPFOLD_HIGHWAY}
  mipfold_c_calls Vulkan::Vulkan)
add_dependencies(mipfold_tests mipfold)

# A program of its own, because the stand-in replaces OpenCL's entry points.
add_executable(mipfold_sharing_tests)
mipfold_add_folders(mipfold_sharing_tests interop platform/${platform}/sharing ONE_UNIT)
target_link_libraries(mipfold_sharing_tests PRIVATE mipfold_test_support Vulkan::Vulkan ${CMAKE_DL_LIBS})
add_test(NAME Sharing COMMAND mipfold_sharing_tests)

# Their own code does little work, and CI compiles it several times.
mipfold_optimise(0 mipfold_file_tests mipfold_test_files mipfold_test_support mipfold_tests mipfold_sharing_tests)
foreach(target IN ITEMS mipfold_file_tests mipfold_tests mipfold_sharing_tests)
  mipfold_add_resources(${target})
endforeach()

if(WIN32)
  mipfold_add_folders(mipfold_tests platform/windows EXCEPT platform/windows/shell.cpp)
  add_test(NAME Tests COMMAND mipfold_tests)
  return()
endif()

# The rest needs a POSIX shell and its tools, X11, or Linux's OpenCL loader.
mipfold_add_folders(mipfold_tests cli platform/linux ONE_UNIT EXCEPT platform/linux/shell.cpp)
mipfold_add_folders(mipfold_tests export record ONE_UNIT)
target_sources(mipfold_tests PRIVATE released_test.cpp)

add_library(broken_platform MODULE support/broken_platform.cpp)
target_include_directories(broken_platform SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
target_compile_definitions(broken_platform PRIVATE CL_TARGET_OPENCL_VERSION=120)
set_target_properties(broken_platform PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(mipfold_tests broken_platform)

add_executable(mipfold_released_program released/0.1.0/program/main.cpp)
target_link_libraries(mipfold_released_program PRIVATE mipfold::mipfold glfw OpenCL::OpenCL OpenGL::OpenGL)
add_test(NAME ReleasedProgram COMMAND mipfold_released_program)
add_test(NAME Setup COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/dev/setup_test.sh)

# One process for each group, not for each test, so that a group shares its context and its compiled programs.
# The last group is whatever the others leave.
set(others "")
foreach(group IN ITEMS "Gl/*" "Cl/*" "Cpu/*" "Forms/*" "Cli.*" "Viewer*" "Record*" "Library*" "Export*" "Driver*"
                        "Imitated/*" "Combinations*" "Outputs*" "Released*")
  string(REGEX REPLACE "[^A-Za-z]" "" name ${group})
  add_test(NAME ${name} COMMAND mipfold_tests --gtest_filter=${group})
  string(APPEND others ":${group}")
endforeach()
# lavapipe caches no shaders, and the validation layer compiles each again. So only vk.box meets every format and rule here.
string(JOIN : vk_repeats *.Every*/vk_chain *.NonFinite*/vk_chain *.EveryFormat/vk_fused *.EveryRule/vk_fused
  Vk/Properties*/vk_fused *SeveralCarries/vk_chain *SeveralCarries/vk_b*)
add_test(NAME Vk COMMAND mipfold_tests --gtest_filter=Vk*-${vk_repeats})
add_test(NAME Engine COMMAND mipfold_tests --gtest_filter=-${others}:Vk*)
add_test(NAME NoDisplay COMMAND mipfold_tests --gtest_filter=Runtime.*)
set_tests_properties(NoDisplay PROPERTIES ENVIRONMENT "DISPLAY=;WAYLAND_DISPLAY=")
# The long groups start first, so that no core waits at the end.
set_tests_properties(Gl Cl Vk PROPERTIES COST 100)
set_tests_properties(Engine Combinations Cli Viewer Record Export Forms PROPERTIES COST 10)

# Oclgrind exits with 0 whatever it finds, so its output decides. The canary shows that it does find races.
find_program(MIPFOLD_OCLGRIND oclgrind)
if(MIPFOLD_OCLGRIND)
  add_executable(mipfold_race_tests backends/races_test.cpp)
  target_link_libraries(mipfold_race_tests PRIVATE mipfold_test_support)
  mipfold_optimise(1 mipfold_race_tests)
  set(grind ${MIPFOLD_OCLGRIND} --data-races --uniform-writes $<TARGET_FILE:mipfold_race_tests>)
  add_test(NAME Races COMMAND ${grind} --gtest_filter=Races.*)
  add_test(NAME RaceCanary COMMAND ${grind} --gtest_filter=RaceCanary.*)
  set_tests_properties(Races PROPERTIES FAIL_REGULAR_EXPRESSION "data race;Invalid;divergence;OCLGRIND")
  set_tests_properties(RaceCanary PROPERTIES PASS_REGULAR_EXPRESSION "data race")
else()
  add_test(NAME Races COMMAND ${CMAKE_COMMAND} -E echo "[  SKIPPED ]\nthis test needs Oclgrind")
  set_tests_properties(Races PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
endif()
