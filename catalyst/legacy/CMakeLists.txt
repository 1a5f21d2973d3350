wavepatch_library(catalyst_pipeline vtkCPWavePatchPipeline.cxx)
target_link_libraries(wavepatch_catalyst_pipeline
  PUBLIC ParaView::Catalyst VTK::CommonCore
  PRIVATE wavepatch::recording wavepatch::vtk_step)
target_compile_options(wavepatch_catalyst_pipeline PRIVATE -Wno-pedantic)
# VTK's macros would make -Wpedantic warn in the simulation too.
target_include_directories(wavepatch_catalyst_pipeline SYSTEM INTERFACE include)
