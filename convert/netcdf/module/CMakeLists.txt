find_package(netCDF QUIET CONFIG)
if(TARGET netCDF::netcdf)
  wavepatch_formats_module(netcdf wavepatch::core ${CMAKE_DL_LIBS} netCDF::netcdf)
else()
  # A libnetcdf that was built with configure has no files for CMake.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(NETCDF REQUIRED IMPORTED_TARGET netcdf)
  wavepatch_formats_module(netcdf wavepatch::core ${CMAKE_DL_LIBS} PkgConfig::NETCDF)
endif()
