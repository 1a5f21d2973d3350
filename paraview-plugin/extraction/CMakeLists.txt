vtk_module_add_module(WavePatch::Extraction CLASSES vtkWavePatchExtraction)
wavepatch_vtk_module(WavePatch::Extraction wavepatch::convert wavepatch::vtk_step)
