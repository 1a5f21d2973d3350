vtk_module_add_module(WavePatch::Proxies
  CLASSES vtkPVWavePatchReader vtkSMWavePatchReaderProxy
  SOURCES client.cpp picked_cells.cpp pipeline_changes.cpp views.cpp)
wavepatch_vtk_module(WavePatch::Proxies wavepatch::proxy)
