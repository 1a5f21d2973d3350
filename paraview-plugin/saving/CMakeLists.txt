vtk_module_add_module(WavePatch::Saving CLASSES vtkSMWavePatchWriterProxy)
wavepatch_vtk_module(WavePatch::Saving wavepatch::writer)
# It is called when the process exits, after ParaView has let go of its plugins.
vtk_module_link_options(WavePatch::Saving PRIVATE LINKER:-z,nodelete)
