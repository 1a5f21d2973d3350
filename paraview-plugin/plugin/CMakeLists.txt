set(modules WavePatch::Reader WavePatch::Proxies)
set(module_files ${PROJECT_SOURCE_DIR}/reader/vtk/vtk.module
                 ${PROJECT_SOURCE_DIR}/paraview-plugin/proxy/vtk.module)
set(proxies reader.xml)
if(WAVEPATCH_MPI)
  include(writer.cmake)
endif()

if(PARAVIEW_USE_QT)
  set(panel ${PROJECT_SOURCE_DIR}/paraview-plugin/panel)
  set(panel_sources ${panel}/pqWavePatchController.cxx ${panel}/pqWavePatchController.h
                    ${panel}/pqWavePatchPanel.cxx ${panel}/pqWavePatchPanel.h
                    ${panel}/opening.cpp)
  paraview_plugin_add_dock_window(CLASS_NAME pqWavePatchPanel DOCK_AREA Right
                                  INTERFACES interfaces SOURCES interface_sources)
endif()

paraview_add_plugin(WavePatch
  VERSION ${PROJECT_VERSION}
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ${modules}
  MODULE_FILES ${module_files}
  SERVER_MANAGER_XML ${proxies}
  UI_INTERFACES ${interfaces}
  SOURCES ${panel_sources} ${interface_sources})

# ParaView makes the help of the XML files, but does not wait for those that are generated.
if(TARGET WavePatch_doc AND TARGET wavepatch_proxies)
  add_dependencies(WavePatch_doc wavepatch_proxies)
endif()

if(PARAVIEW_USE_QT)
  target_include_directories(WavePatch PRIVATE ${panel})
  target_link_libraries(WavePatch PRIVATE WavePatch::Proxies ParaView::pqComponents wavepatch::proxy)
  set_source_files_properties(${panel_sources} PROPERTIES COMPILE_OPTIONS
                              "-Wall;-Wextra;$<$<BOOL:${WAVEPATCH_WERROR}>:-Werror>")
endif()
