vtk_module_add_module(WavePatch::Reader
  CLASSES vtkWavePatchReader
  PRIVATE_CLASSES vtkWavePatchSideOutput
  SOURCES data_sets.cpp port.cpp)
wavepatch_vtk_module(WavePatch::Reader wavepatch::pipeline)
