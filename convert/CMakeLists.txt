find_package(ZLIB REQUIRED)

wavepatch_library(convert)
wavepatch_folders(wavepatch_convert . arrays columns console dataset hdf5 idx libraries netcdf
                  options pipeline plotfile series staging volumes vtk)
target_link_libraries(wavepatch_convert
  PUBLIC wavepatch::idx wavepatch::reader wavepatch::steps nlohmann_json::nlohmann_json
  PRIVATE wavepatch::pipeline ZLIB::ZLIB ${CMAKE_DL_LIBS})
