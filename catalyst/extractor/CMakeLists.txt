vtk_module_add_module(WavePatch::Extractor
  CLASSES vtkSMWavePatchExtractWriterProxy vtkWavePatchExtractWriter)
wavepatch_vtk_module(WavePatch::Extractor wavepatch::recording wavepatch::vtk_step)
# MPI_Finalize calls into it, possibly after ParaView has let go of its plugins.
vtk_module_link_options(WavePatch::Extractor PRIVATE LINKER:-z,nodelete)
