find_package(glm REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_file(MIPFOLD_FONT DejaVuSans.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
  PATHS /usr/share/fonts $ENV{WINDIR}/Fonts $ENV{LOCALAPPDATA}/Microsoft/Windows/Fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF)

add_library(mipfold_window STATIC)
mipfold_add_folders(mipfold_window window)
target_include_directories(mipfold_window PUBLIC .)
target_compile_definitions(mipfold_window PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(mipfold_window PUBLIC mipfold_engine glfw)

add_library(mipfold_viewer STATIC)
mipfold_add_folders(mipfold_viewer batch video viewer viewer/scene viewer/session viewer/ui viewer/app record)
target_link_libraries(mipfold_viewer
  PUBLIC mipfold_reports mipfold_window glm::glm imgui::imgui
  PRIVATE tomlplusplus::tomlplusplus ${CMAKE_DL_LIBS})
get_filename_component(font_folder ${MIPFOLD_FONT} DIRECTORY)
mipfold_embed(mipfold_viewer embedded_font ${font_folder} ${MIPFOLD_FONT})
file(GLOB demo_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/demos/*)
mipfold_embed(mipfold_viewer embedded_demo ${PROJECT_SOURCE_DIR}/assets/demos ${demo_files})

add_executable(mipfold)
mipfold_add_folders(mipfold cli)
target_compile_definitions(mipfold PRIVATE MIPFOLD_VERSION="${PROJECT_VERSION}")
target_link_libraries(mipfold PRIVATE mipfold_viewer CLI11::CLI11)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
mipfold_embed(mipfold embedded_template ${packaging} ${packaging}/mipfold.1.in ${packaging}/mipfold.bash.in)
mipfold_optimise(1 mipfold_viewer mipfold_window)
# At -O1, GCC takes the unused alternatives of a std::variant for uninitialised values.
target_compile_options(mipfold_viewer PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# It only parses the command line and calls the engine, and CLI11 is slow to optimise.
mipfold_optimise(0 mipfold)
mipfold_add_resources(mipfold)
