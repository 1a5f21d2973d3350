vtk_module_add_module(WavePatch::Proxies
  CLASSES vtkPVWavePatchReader vtkSMWavePatchReaderProxy
  SOURCES colouring.cpp demands.cpp filters.cpp picked_cells.cpp pipeline_changes.cpp
          point_size.cpp selections.cpp url_secrets.cpp views.cpp)
wavepatch_vtk_module(WavePatch::Proxies wavepatch::reader nlohmann_json::nlohmann_json)
