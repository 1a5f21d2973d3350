# Turns the pieces of a mesh into steps, whether VTK or Conduit has described them.
wavepatch_library(adapt
  amr_fields.cpp
  amr_layout.cpp
  annotations.cpp
  cell_fields.cpp
  cell_mesh.cpp
  faces.cpp
  field_data.cpp
  ghosts.cpp
  grid_layout.cpp
  grids.cpp
  input.cpp
  lattice.cpp
  overlaps.cpp
  piece_shape.cpp
  request.cpp
  step_builder.cpp
  vtk/arrays.cpp
  vtk/cells.cpp
  vtk/field_data.cpp
  vtk/grid.cpp
  vtk/points.cpp
  vtk/property_xml.cpp
  vtk/saving.cpp
  vtk/tree.cpp)
target_link_libraries(wavepatch_adapt PUBLIC wavepatch::steps)
