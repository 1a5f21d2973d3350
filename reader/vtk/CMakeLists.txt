vtk_module_add_module(WavePatch::Reader
  CLASSES vtkWavePatchReader
  PRIVATE_CLASSES vtkWavePatchSideOutput
  SOURCES amr.cpp data_sets.cpp port.cpp)
wavepatch_vtk_module(WavePatch::Reader wavepatch::pipeline)
