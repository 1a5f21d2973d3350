# Finds a library by its header and its name, and makes the target wavepatch_<name> of it. These
# libraries ship CMake packages on some systems and not on others; CMAKE_PREFIX_PATH works on all.
function(wavepatch_find_library name header debian_package)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${name})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "wavepatch needs the ${name} library (Debian: ${debian_package}). "
                        "Install it, or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  add_library(wavepatch_${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(wavepatch_${name} PROPERTIES
    IMPORTED_LOCATION ${${name}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
endfunction()

wavepatch_find_library(zfp zfp.h libzfp-dev)
wavepatch_find_library(zstd zstd.h libzstd-dev)
wavepatch_find_library(xxhash xxhash.h libxxhash-dev)
wavepatch_find_library(hwy hwy/highway.h libhwy-dev)
find_path(utfcpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
if(NOT utfcpp_INCLUDE_DIR)
  message(FATAL_ERROR "wavepatch needs the utfcpp headers (Debian: libutfcpp-dev). "
                      "Install them, or add their prefix to CMAKE_PREFIX_PATH.")
endif()
find_package(nlohmann_json 3.9 REQUIRED)
find_package(Threads REQUIRED)

# Nobody passes options to pip, so it takes what the machine has.
if(SKBUILD)
  find_package(CURL 7.66)
  set(WAVEPATCH_HTTP ${CURL_FOUND})
  # For the writer, but without the programs that WAVEPATCH_MPI would bring.
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX)
endif()

if(WAVEPATCH_MPI)
  set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "Leave out MPI's deprecated C++ bindings")
  find_package(MPI REQUIRED COMPONENTS C CXX)
  if(WAVEPATCH_FORTRAN)
    find_package(MPI REQUIRED COMPONENTS Fortran)
  endif()
endif()
if(WAVEPATCH_TOOLS)
  find_package(CLI11 2 REQUIRED)
endif()
