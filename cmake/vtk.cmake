# Finds VTK, in ParaView or on its own, and builds what needs it apart from the plugin.
if(WAVEPATCH_PARAVIEW)
  find_package(ParaView 5.11 REQUIRED)
else()
  # With COMPONENTS, the VTK inside Debian's ParaView does not find all that its targets link.
  find_package(VTK 9.2 REQUIRED)
endif()

if(WAVEPATCH_MPI)
  add_subdirectory(writer/vtk/step)
  add_subdirectory(convert/vtk/module)
endif()

# With ParaView, the plugin builds these modules.
function(wavepatch_build_vtk_modules)
  set(module_files ${PROJECT_SOURCE_DIR}/reader/vtk/vtk.module)
  if(WAVEPATCH_MPI)
    list(APPEND module_files ${PROJECT_SOURCE_DIR}/writer/vtk/vtk.module)
  endif()
  set(BUILD_SHARED_LIBS ON)
  vtk_module_scan(
    MODULE_FILES ${module_files}
    PROVIDES_MODULES modules
    WANT_BY_DEFAULT ON
    HIDE_MODULES_FROM_CACHE ON
    ENABLE_TESTS OFF)
  vtk_module_build(
    MODULES ${modules}
    PACKAGE WavePatchVTK
    HEADERS_DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/wavepatch/vtk
    LIBRARY_DESTINATION ${CMAKE_INSTALL_LIBDIR}
    ARCHIVE_DESTINATION ${CMAKE_INSTALL_LIBDIR})
endfunction()

if(NOT WAVEPATCH_PARAVIEW)
  wavepatch_build_vtk_modules()
endif()
