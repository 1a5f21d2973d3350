# The reader in a VTK pipeline, without VTK. reader/vtk and the portable plugin both wrap it.
wavepatch_library(pipeline
  amr_data.cpp
  block_data.cpp
  cell_data.cpp
  curvilinear_data.cpp
  cut_cells.cpp
  data_set.cpp
  field_arrays.cpp
  measuring.cpp
  mesh_choice.cpp
  output.cpp
  own_output.cpp
  picture.cpp
  positioned_needs.cpp
  ranks.cpp
  reader.cpp
  rotation.cpp
  side_output.cpp
  status.cpp
  status_text.cpp
  timeline.cpp)
target_link_libraries(wavepatch_pipeline PUBLIC wavepatch::reader)
