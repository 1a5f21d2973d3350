wavepatch_formats_module(vtk
  wavepatch::convert wavepatch::vtk_step VTK::IOCore VTK::IOLegacy VTK::IOXML VTK::IOXMLParser)
target_compile_options(wavepatch_vtk_formats PRIVATE -Wno-pedantic)
