vtk_module_add_module(WavePatch::Proxies
  CLASSES vtkSMWavePatchReaderProxy
  SOURCES drawings.cpp)
wavepatch_vtk_module(WavePatch::Proxies wavepatch::core nlohmann_json::nlohmann_json)
