# Static libraries of what wavepatch needs, from the folders in SOURCES. Most are only lists of
# files here, which spares running their configuration for every platform.
cmake_minimum_required(VERSION 3.22)
project(wavepatch_dependencies LANGUAGES C CXX)
set(CMAKE_INSTALL_LIBDIR lib)
add_compile_options(-w)

# static_library(<name> <source folder> FILES <globs> INCLUDE <folder> [DEFINE ...])
function(static_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "" "INCLUDE" "FILES;DEFINE")
  list(TRANSFORM ARG_FILES PREPEND ${SOURCES}/${folder}/)
  file(GLOB files ${ARG_FILES})
  add_library(${name} STATIC ${files})
  target_include_directories(${name} PUBLIC ${SOURCES}/${folder}/${ARG_INCLUDE})
  target_compile_definitions(${name} PRIVATE ${ARG_DEFINE})
  install(TARGETS ${name})
endfunction()

function(headers folder destination)
  install(DIRECTORY ${SOURCES}/${folder}/ DESTINATION include/${destination}
          FILES_MATCHING REGEX "[.](h|hpp|inl)$")
endfunction()

static_library(zfp zfp FILES src/*.c INCLUDE include)
target_compile_options(zfp PRIVATE -ffp-contract=off)
headers(zfp/include .)

static_library(zstd zstd FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c INCLUDE lib
               DEFINE ZSTD_DISABLE_ASM ZSTDLIB_VISIBLE= ZSTDERRORLIB_VISIBLE= ZSTD_TRACE=0)
install(FILES ${SOURCES}/zstd/lib/zstd.h ${SOURCES}/zstd/lib/zstd_errors.h DESTINATION include)

static_library(xxhash xxhash FILES xxhash.c INCLUDE .)
install(FILES ${SOURCES}/xxhash/xxhash.h DESTINATION include)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(xxhash PRIVATE ${SOURCES}/xxhash/xxh_x86dispatch.c)
  install(FILES ${SOURCES}/xxhash/xxh_x86dispatch.h DESTINATION include)
endif()

static_library(hwy highway INCLUDE .
               FILES hwy/abort.cc hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
target_compile_features(hwy PRIVATE cxx_std_17)
headers(highway/hwy hwy)

static_library(z zlib INCLUDE .
               FILES adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c)
install(FILES ${SOURCES}/zlib/zlib.h ${SOURCES}/zlib/zconf.h DESTINATION include)

headers(utfcpp/source .)

set(JSON_BuildTests OFF)
set(JSON_Install ON)
add_subdirectory(${SOURCES}/json json)

# Its own rules install it only if it is the top project.
headers(cli11/include .)
install(FILES CLI11Config.cmake DESTINATION lib/cmake/CLI11)

include(curl.cmake)

include(CMakePackageConfigHelpers)
foreach(package CLI11:2 CURL:8)
  string(REPLACE : ";" package ${package})
  list(POP_FRONT package name version)
  write_basic_package_version_file(${name}ConfigVersion.cmake VERSION ${version}
                                   COMPATIBILITY AnyNewerVersion)
  install(FILES ${PROJECT_BINARY_DIR}/${name}ConfigVersion.cmake DESTINATION lib/cmake/${name})
endforeach()
