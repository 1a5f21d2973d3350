if(WIN32)
  set(system system/windows)
else()
  set(system system/posix)
endif()
wavepatch_library(core
  codec/bands/decoder.cpp
  codec/bands/encoder.cpp
  codec/bands/excerpt.cpp
  codec/bands/fitting.cpp
  codec/bands/interleaving.cpp
  codec/bands/lattice.cpp
  codec/bands/parts.cpp
  codec/bands/prediction.cpp
  codec/bands/weights.cpp
  codec/destination.cpp
  codec/entropy/packer.cpp
  codec/entropy/rans_scalar.cpp
  codec/entropy/rans_simd.cpp
  codec/entropy/residuals.cpp
  codec/entropy/tables.cpp
  codec/exact.cpp
  codec/exact_kernels.cpp
  codec/exact_residuals.cpp
  codec/exceptions.cpp
  codec/excerpt.cpp
  codec/excerpts.cpp
  codec/extremes.cpp
  codec/interp.cpp
  codec/interp_excerpt.cpp
  codec/interp_kernels.cpp
  codec/interp_tuning.cpp
  codec/magnitudes.cpp
  codec/passes.cpp
  codec/patch_decoder.cpp
  codec/patch_encoder.cpp
  codec/scan.cpp
  codec/wavelet.cpp
  codec/word_kernels.cpp
  codec/zfp_band.cpp
  format/file_index.cpp
  format/index_space.cpp
  format/json.cpp
  format/limits.cpp
  format/manifest.cpp
  format/overview.cpp
  format/packed_boxes.cpp
  format/part.cpp
  format/part_json.cpp
  format/shared_part.cpp
  format/step_listing.cpp
  format/step_log.cpp
  format/step_metadata.cpp
  format/version_1.cpp
  geometry/box_list.cpp
  geometry/box_shares.cpp
  geometry/cover.cpp
  geometry/curve.cpp
  geometry/grid.cpp
  geometry/level_mesh.cpp
  geometry/patch_grid.cpp
  geometry/rotation.cpp
  geometry/rows.cpp
  geometry/strided_view.cpp
  tables/column_codec.cpp
  tables/quantiser.cpp
  tables/sample_order.cpp
  support/attributes.cpp
  support/checksum.cpp
  support/file.cpp
  support/huge_pages.cpp
  support/interruption.cpp
  support/names.cpp
  support/packing.cpp
  support/parallel.cpp
  support/sample.cpp
  support/text.cpp
  ${system}/file.cpp
  ${system}/process.cpp
  support/dates.cpp
  geometry/patch_size.cpp
  codec/logarithms/method.cpp
  codec/logarithms/rounding.cpp
  codec/logarithms/transform.cpp
  tables/logarithm_column.cpp
  codec/palette.cpp)
target_link_libraries(wavepatch_core PRIVATE
  wavepatch_zfp wavepatch_hwy nlohmann_json::nlohmann_json Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(wavepatch_core SYSTEM PRIVATE ${utfcpp_INCLUDE_DIR})

# Highway includes each of these again for every instruction set.
set_source_files_properties(
  codec/bands/fitting.cpp codec/bands/interleaving.cpp codec/bands/prediction.cpp
  codec/entropy/rans_simd.cpp codec/exact_kernels.cpp codec/interp_kernels.cpp
  codec/logarithms/transform.cpp codec/scan.cpp codec/word_kernels.cpp geometry/rows.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# With these in a batch, files that use the same private names would come together.
set_source_files_properties(codec/interp_excerpt.cpp codec/excerpts.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# <windows.h> has macros with ordinary names.
set_source_files_properties(system/windows/file.cpp system/windows/process.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# The kernels keep vectors in arrays, which needs a width that is known when compiling.
target_compile_definitions(wavepatch_core PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Every 64-bit Arm has NEON, and Clang refuses such arrays for the variants of it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  target_compile_definitions(wavepatch_core PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES wavepatch_xxhash)
check_symbol_exists(XXH3_64bits_withSeed_dispatch xxh_x86dispatch.h WAVEPATCH_XXHASH_DISPATCH)
if(WAVEPATCH_XXHASH_DISPATCH)
  set_source_files_properties(support/checksum.cpp PROPERTIES
                              COMPILE_DEFINITIONS WAVEPATCH_XXHASH_DISPATCH)
endif()
