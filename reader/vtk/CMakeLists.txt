vtk_module_add_module(WavePatch::Reader
  CLASSES vtkWavePatchReader
  PRIVATE_CLASSES vtkWavePatchSideOutput
  SOURCES block_data.cpp cut_cells.cpp field_arrays.cpp measuring.cpp ranks.cpp read_progressively.cxx
          requests.cpp status.cxx)
wavepatch_vtk_module(WavePatch::Reader wavepatch::reader nlohmann_json::nlohmann_json)
