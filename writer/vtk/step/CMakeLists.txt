# Turns VTK data into steps, for every program that has such data.
wavepatch_library(vtk_step
  communicator.cpp
  input_checks.cpp
  pieces.cpp)
target_link_libraries(wavepatch_vtk_step
  PUBLIC wavepatch::adapt VTK::CommonDataModel VTK::CommonExecutionModel VTK::ParallelCore)
if(TARGET VTK::ParallelMPI)
  target_link_libraries(wavepatch_vtk_step PRIVATE VTK::ParallelMPI)
  set_source_files_properties(communicator.cpp PROPERTIES COMPILE_DEFINITIONS WAVEPATCH_VTK_HAS_MPI)
endif()
target_compile_options(wavepatch_vtk_step PRIVATE -Wno-pedantic)
