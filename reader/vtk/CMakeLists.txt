vtk_module_add_module(WavePatch::Reader
  CLASSES vtkWavePatchReader
  SOURCES field_arrays.cpp mesh_loader.cpp particle_view.cpp progressive_view.cpp read_level.cxx
          read_particles.cxx read_progressively.cxx status.cxx timeline.cpp)
wavepatch_vtk_module(WavePatch::Reader wavepatch::reader nlohmann_json::nlohmann_json)
