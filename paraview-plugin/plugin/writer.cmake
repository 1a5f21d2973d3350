# The parts of the plugin that need MPI.
list(APPEND modules WavePatch::Writer WavePatch::Saving WavePatch::Extraction WavePatch::Extractor)
list(APPEND module_files
  ${PROJECT_SOURCE_DIR}/writer/vtk/vtk.module
  ${PROJECT_SOURCE_DIR}/paraview-plugin/saving/vtk.module
  ${PROJECT_SOURCE_DIR}/paraview-plugin/extraction/vtk.module
  ${PROJECT_SOURCE_DIR}/catalyst/extractor/vtk.module)
list(APPEND proxies writer.xml extractor.xml)
