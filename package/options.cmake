# wavepatch's own options in a self-contained build.
foreach(option PYTHON HTTP TOOLS)
  set(WAVEPATCH_${option} ON CACHE BOOL "")
endforeach()
foreach(option MPI SAMPLES INSTALL)
  set(WAVEPATCH_${option} OFF CACHE BOOL "")
endforeach()
set(WAVEPATCH_PYTHON_INSTALL_DIR . CACHE STRING "")
