# For tests/sanitize and tests/fuzz. It needs clang, and is made to compile quickly.
set(WAVEPATCH_SANITIZE "" CACHE STRING "Sanitizers: address (with undefined behaviour) or thread")
mark_as_advanced(WAVEPATCH_SANITIZE)
set(sanitize_folder ${PROJECT_SOURCE_DIR}/tests/sanitize)

if(WAVEPATCH_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(-fsanitize-ignorelist=${sanitize_folder}/system_headers.txt)
  # An index past a span's end often stays inside the allocation, where ASan sees nothing.
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(WAVEPATCH_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
  add_compile_definitions(HWY_COMPILE_ONLY_STATIC)
elseif(WAVEPATCH_SANITIZE)
  message(FATAL_ERROR "WAVEPATCH_SANITIZE is address or thread, not '${WAVEPATCH_SANITIZE}'.")
else()
  return()
endif()
# One precompiled header serves files that differ in -O and -fPIC, which clang would refuse.
add_compile_options(${sanitizers} -gline-tables-only "SHELL:-Xclang -fno-validate-pch")
add_link_options(${sanitizers})

# Optimising instrumented code takes longer than it saves, except in the loops over samples.
function(wavepatch_compile_quickly)
  target_precompile_headers(wavepatch_core PRIVATE ${sanitize_folder}/standard.hpp)
  foreach(target wavepatch_core wavepatch_reader wavepatch_writer wavepatch_adapt wavepatch_idx
                 wavepatch_recording unit_tests mpi_tests fuzzed_parsers fuzzer planted_faults)
    if(TARGET ${target})
      target_compile_options(${target} PRIVATE -O0)
      if(NOT target STREQUAL wavepatch_core)
        target_precompile_headers(${target} REUSE_FROM wavepatch_core)
      endif()
    endif()
  endforeach()
  file(GLOB_RECURSE loops core/codec/*.cpp core/tables/*.cpp core/geometry/strided_view.cpp)
  set_property(SOURCE ${loops} TARGET_DIRECTORY wavepatch_core APPEND PROPERTY COMPILE_OPTIONS -O1)
endfunction()
cmake_language(DEFER CALL wavepatch_compile_quickly)
