vtk_module_add_module(WavePatch::Writer CLASSES vtkWavePatchWriter SOURCES input_checks.cpp)
wavepatch_vtk_module(WavePatch::Writer wavepatch::vtk_step)
