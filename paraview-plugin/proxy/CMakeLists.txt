vtk_module_add_module(WavePatch::Proxies
  CLASSES vtkSMWavePatchReaderProxy
  SOURCES drawings.cpp point_size.cpp url_secrets.cpp)
wavepatch_vtk_module(WavePatch::Proxies wavepatch::core nlohmann_json::nlohmann_json)
