vtk_module_add_module(WavePatch::Extraction CLASSES vtkWavePatchExtraction)
wavepatch_vtk_module(WavePatch::Extraction wavepatch::commands wavepatch::vtk_step)
