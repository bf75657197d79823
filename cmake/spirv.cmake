# Compiles each shader body for Vulkan, so that no caller needs a shader compiler. What GL gets as defines become
# specialisation constants, and the arguments become push constants. glslang itself defines VULKAN.
# It sets spirv_folder and spirv_modules.
set(spirv_folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
set(spirv_modules "")

# Every body has these. engine/src/plan/constants.cpp gives their values.
set(spirv_integers LANES TARGETS SUBGROUP SHARED_SUMS WHOLE_TILES READS_SUMS WRITES_SUMS BILINEAR SAMPLER_DECODES TRACE
  KEEP_ORDER CHANNELS HAS_ALPHA OP_MIN OP_MAX OP_NORMAL ALPHA_WEIGHTED ZERO_NON_FINITE ZERO_NEGATIVE SCALES_SUMS
  WIDE_FILTER BORROWS_COLOUR EDGE_X EDGE_Y COVERAGE COVERAGE_BINS COVERAGE_SCALES_COLOUR
  IN_UNORM8 IN_FLOAT IN_FLOAT32 IN_SRGB OUT_UNORM8 OUT_FLOAT OUT_FLOAT32 OUT_SRGB)
set(spirv_reals SUM_SCALE CLEAR_WEIGHT MIN_NORMAL_LENGTH MIN_FAINT_ALPHA MAX_FAINT_ALPHA MAX_CLEAR_SUM SRGB_KNEE
  SRGB_DECODE_START COVERAGE_BIN_OFFSET COVERAGE_EDGE)
foreach(part RANGE 3)
  list(APPEND spirv_reals IN_MAX_CODES_${part} OUT_MAX_CODES_${part})
endforeach()
foreach(power RANGE 6)
  list(APPEND spirv_reals SRGB_DECODE_CURVE_${power})
endforeach()

# mipfold_spirv(BODY [NEIGHBOURS | FILTER] [JOBS] [CONSTANTS NAME...] [INT NAME...] [IVEC2 NAME...] [VARIANTS DEFINE...])
# The first three add those files of shaders/common. INT and IVEC2 are arguments. A module is made for each combination
# of the VARIANTS, which change a type or an extension.
function(mipfold_spirv body)
  cmake_parse_arguments(PARSE_ARGV 1 own "NEIGHBOURS;FILTER;JOBS" "" "CONSTANTS;INT;IVEC2;VARIANTS")
  set(files prelude rules table store lanes trace)
  set(text "#version 450 core\n#extension GL_GOOGLE_include_directive : require\n")
  if(own_JOBS)
    list(APPEND files jobs)
    list(APPEND own_CONSTANTS JOBS HEADER_SIZE)
  endif()
  if(own_NEIGHBOURS OR own_FILTER)
    list(APPEND files neighbours)
    list(APPEND own_IVEC2 image_size)
    string(APPEND text "#define NEIGHBOURS 1\n#define IMAGE_SIZE image_size\n")
  endif()
  if(own_FILTER)
    list(APPEND files filter)
    list(APPEND own_IVEC2 target_size image_step image_unit image_offset)
  endif()

  # In an #if, a constant's own name would count as 0 in silence. The swizzle makes that an error.
  set(id 0)
  foreach(name IN LISTS spirv_integers own_CONSTANTS spirv_reals)
    set(declaration "int constant_${name} = 1")
    if(name IN_LIST spirv_reals)
      set(declaration "float constant_${name} = 0.0")
    endif()
    string(APPEND text "layout(constant_id = ${id}) const ${declaration};\n#define ${name} constant_${name}.x\n")
    math(EXPR id "${id} + 1")
  endforeach()

  string(JOIN ", " pairs source_size mipfold_first_group ${own_IVEC2})
  string(JOIN ", " numbers first_level mipfold_trace_start ${own_INT})
  string(APPEND text "layout(push_constant) uniform Arguments {\n  ivec2 ${pairs};\n  int ${numbers};\n};\n")
  list(TRANSFORM files PREPEND common/)
  list(APPEND files ${body})
  list(TRANSFORM files REPLACE .+ "shaders/\\0.glsl")
  foreach(path IN LISTS files)
    string(APPEND text "#include \"${path}\"\n")
  endforeach()
  list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
  set(stem ${spirv_folder}/shaders/${body}.glsl)
  file(CONFIGURE OUTPUT ${stem}.comp CONTENT "${text}" @ONLY)

  set(endings .spv)
  foreach(variant IN LISTS own_VARIANTS)
    list(TRANSFORM endings REPLACE "\\.spv" .${variant}.spv OUTPUT_VARIABLE more)
    list(APPEND endings ${more})
  endforeach()
  foreach(ending IN LISTS endings)
    set(defines "")
    foreach(variant IN LISTS own_VARIANTS)
      if(ending MATCHES ${variant})
        list(APPEND defines -D${variant}=1)
      else()
        list(APPEND defines -D${variant}=0)
      endif()
    endforeach()
    add_custom_command(
      OUTPUT ${stem}${ending}
      COMMAND ${MIPFOLD_GLSLANG} --quiet --target-env vulkan1.1 -I${PROJECT_SOURCE_DIR} ${defines}
              ${stem}.comp -o ${stem}${ending}
      DEPENDS ${stem}.comp ${files}
      COMMENT "Compiling ${body}${ending}"
      VERBATIM)
    list(APPEND spirv_modules ${stem}${ending})
  endforeach()
  set(spirv_modules ${spirv_modules} PARENT_SCOPE)
endfunction()

mipfold_spirv(strategies/box INT one IVEC2 target_size footprint_step unit taps
  CONSTANTS WHOLE_BLOCK FIXED_COLUMNS FIXED_ROWS BATCH PARTIAL_BATCH SUM_COUNT SUM_TREE ORDER_TABLE MAX_RUN)
mipfold_spirv(strategies/coverage INT thread_count CONSTANTS STAGE COUNTED_ROWS)
mipfold_spirv(strategies/filter_direct FILTER INT column_entry_size row_entries row_entry_size
  CONSTANTS MAX_RUN ONE_COLUMN)
mipfold_spirv(strategies/filter_halve FILTER INT group_rows IVEC2 first_tap weights_0_1 weights_2_3 weights_4_5
  CONSTANTS TAPS COLUMNS READS_AHEAD)
mipfold_spirv(strategies/filter_stream FILTER INT batches column_entries column_entry_size segment_starts IVEC2 group_size
  CONSTANTS REACH BATCH SPAN COLUMN_QUADS HELD_ROWS)
mipfold_spirv(strategies/fused_block INT round_height IVEC2 target_size VARIANTS SHUFFLES
  CONSTANTS BLOCK_WIDTH BLOCK_HEIGHT TEAM_WIDTH TEAM_HEIGHT TEAMS_ACROSS ROUND_HEIGHT)
mipfold_spirv(strategies/fused_gather NEIGHBOURS JOBS INT groups_across VARIANTS SHUFFLES CONSTANTS BATCH HAS_TEAMS)
mipfold_spirv(strategies/fused_pieces JOBS IVEC2 strip_size VARIANTS SHUFFLES)
mipfold_spirv(strategies/fused_pyramid INT round_rows one VARIANTS SHUFFLES CLIMBS CONSTANTS TILE)
mipfold_spirv(strategies/fused_strip INT column_entry_size row_entries row_entry_size group_columns one batch lanes
  IVEC2 target_size CONSTANTS SPAN ROWS BATCH)
mipfold_spirv(strategies/fused_tail INT one CONSTANTS TAPS)
mipfold_spirv(strategies/fused_walk INT strip_bands band_entries VARIANTS SHUFFLES
  CONSTANTS HALO PIECES BAND_ENTRY_SIZE SHARES_SLICES)
mipfold_spirv(probes/count_iterations INT iterations one)
mipfold_spirv(probes/floor INT groups_across group_writes total_writes CONSTANTS LANES_ACROSS SHARE_WIDTH SHARE_HEIGHT)
mipfold_spirv(probes/flush CONSTANTS SHARE)
mipfold_spirv(probes/reading_pattern INT split fetches one IVEC2 target_size pitch)
