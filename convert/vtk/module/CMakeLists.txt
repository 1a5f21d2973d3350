# The command line loads this from ../lib/wavepatch when an input needs it.
add_library(wavepatch_vtk_formats MODULE
  streamed_arrays.cpp
  xml_cells.cpp
  xml_checks.cpp
  xml_collections.cpp
  xml_elements.cpp
  xml_file.cpp
  xml_input.cpp
  xml_parser.cpp
  xml_source.cpp)
target_link_libraries(wavepatch_vtk_formats PRIVATE
  wavepatch::convert wavepatch::vtk_step wavepatch_internals VTK::IOCore VTK::IOXML VTK::IOXMLParser)
set_target_properties(wavepatch_vtk_formats PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wavepatch)
wavepatch_compile_settings(wavepatch_vtk_formats)
target_compile_options(wavepatch_vtk_formats PRIVATE -Wno-pedantic)
add_dependencies(wavepatch_cli wavepatch_vtk_formats)
install(TARGETS wavepatch_vtk_formats LIBRARY DESTINATION lib/wavepatch)
