set(modules WavePatch::Reader)
set(module_files ${PROJECT_SOURCE_DIR}/reader/vtk/vtk.module)
set(proxies reader.xml)

paraview_add_plugin(WavePatch
  VERSION ${PROJECT_VERSION}
  REQUIRED_ON_CLIENT
  REQUIRED_ON_SERVER
  MODULES ${modules}
  MODULE_FILES ${module_files}
  SERVER_MANAGER_XML ${proxies})
