# The parts of the plugin that need MPI.
list(APPEND modules WavePatch::Writer WavePatch::Saving WavePatch::Extraction WavePatch::Extractor)
list(APPEND module_files
  ${PROJECT_SOURCE_DIR}/writer/vtk/vtk.module
  ${PROJECT_SOURCE_DIR}/paraview-plugin/saving/vtk.module
  ${PROJECT_SOURCE_DIR}/paraview-plugin/extraction/vtk.module
  ${PROJECT_SOURCE_DIR}/catalyst/extractor/vtk.module)

wavepatch_program(wavepatch_fill_in_options SOURCES fill_in_options.cpp
                  LINK wavepatch::adapt wavepatch_internals)
set_target_properties(wavepatch_fill_in_options PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
foreach(name writer.xml extractor.xml)
  set(xml ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${xml} DEPENDS wavepatch_fill_in_options ${name}.in VERBATIM
    COMMAND wavepatch_fill_in_options ${CMAKE_CURRENT_SOURCE_DIR}/${name}.in ${xml})
  list(APPEND proxies ${xml})
endforeach()
add_custom_target(wavepatch_proxies DEPENDS ${proxies})
