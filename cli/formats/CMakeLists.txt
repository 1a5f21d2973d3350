# What reads arrays and volumes.
find_package(ZLIB REQUIRED)
target_sources(wavepatch_commands PRIVATE
  array_layout.cpp
  array_source.cpp
  byte_order.cpp
  encoded_samples.cpp
  file_array.cpp
  meta_image.cpp
  npy.cpp
  nrrd.cpp
  raw_file.cpp
  text_header.cpp
  volume.cpp
  vtk_source.cpp)
target_link_libraries(wavepatch_commands PRIVATE ZLIB::ZLIB)
