# For both the dependencies and wavepatch. cross_build.py names the tools and the platform.
set(CMAKE_BUILD_TYPE Release CACHE STRING "")

# Nothing may come from the machine that builds.
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_PREFIX_PATH /)
set(PKG_CONFIG_EXECUTABLE false CACHE FILEPATH "")

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_SKIP_RPATH ON)
# CMake's own trials take these flags too. Without the first two, zig would build a second set of its
# run-time libraries for them.
foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_INIT "-O3 -s -fvisibility=hidden -ffunction-sections -fdata-sections")
endforeach()
# zig's linker for macOS makes dynamic libraries, which load just as bundles do.
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)
