vtk_module_add_module(WavePatch::Writer CLASSES vtkWavePatchWriter)
wavepatch_vtk_module(WavePatch::Writer wavepatch::vtk_step)
