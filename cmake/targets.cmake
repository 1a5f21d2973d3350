function(wavepatch_compile_settings target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WAVEPATCH_UNITY} UNITY_BUILD_BATCH_SIZE 10)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    set(flags -Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${WAVEPATCH_WERROR}>:-Werror>)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${flags}>")
  endif()
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    set(flags -std=f2018 -Wall -Wextra $<$<BOOL:${WAVEPATCH_WERROR}>:-Werror>)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:Fortran>:${flags}>")
  endif()
endfunction()

# What code needs that includes headers outside the include/ folders.
add_library(wavepatch_internals INTERFACE)
target_include_directories(wavepatch_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(wavepatch_internals INTERFACE
  wavepatch_zstd wavepatch_xxhash nlohmann_json::nlohmann_json)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
  # A decoder repeats the encoder's arithmetic bit for bit, whatever flags a site builds with.
  target_compile_options(wavepatch_internals INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-fast-math;-ffp-contract=off;-fno-trapping-math;-fno-strict-aliasing>")
endif()
if(WIN32)
  target_compile_definitions(wavepatch_internals INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
endif()

# The library wavepatch::<name>, whose public headers are in include/ beside the caller.
function(wavepatch_library name)
  add_library(wavepatch_${name} STATIC ${ARGN})
  add_library(wavepatch::${name} ALIAS wavepatch_${name})
  set_target_properties(wavepatch_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(wavepatch_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/include)
  target_link_libraries(wavepatch_${name} PRIVATE wavepatch_internals)
  target_compile_features(wavepatch_${name} PUBLIC cxx_std_20)
  wavepatch_compile_settings(wavepatch_${name})
endfunction()

# Adds the sources of the folders that follow. Each folder is compiled as one unit.
function(wavepatch_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(folder ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# The sources in the caller's folder as a module, which the command line loads from
# ../lib/wavepatch when a file needs it. It is linked to the libraries that follow.
function(wavepatch_formats_module name)
  set(target wavepatch_${name}_formats)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE wavepatch_internals ${ARGN})
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wavepatch)
  wavepatch_compile_settings(${target})
  add_dependencies(wavepatch_cli ${target})
  install(TARGETS ${target} LIBRARY DESTINATION lib/wavepatch)
endfunction()

# wavepatch_program(<target> SOURCES ... LINK ...)
function(wavepatch_program target)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LINK")
  add_executable(${target} ${ARG_SOURCES})
  target_link_libraries(${target} PRIVATE ${ARG_LINK})
  wavepatch_compile_settings(${target})
endfunction()

# Links a VTK module of this project to the libraries that follow.
function(wavepatch_vtk_module module)
  _vtk_module_real_target(target ${module})
  target_link_libraries(${target} PRIVATE wavepatch_internals ${ARGN})
  wavepatch_compile_settings(${target})
  # VTK's macros are written with a semicolon that some of them do not need.
  target_compile_options(${target} PRIVATE -Wno-pedantic)
endfunction()
