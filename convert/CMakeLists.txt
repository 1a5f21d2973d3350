find_package(ZLIB REQUIRED)
wavepatch_library(convert
  arrays/array_layout.cpp
  arrays/array_sink.cpp
  arrays/array_source.cpp
  arrays/byte_order.cpp
  arrays/encoded_samples.cpp
  arrays/file_array.cpp
  arrays/formats.cpp
  arrays/npy.cpp
  arrays/raw_file.cpp
  arrays/text_header.cpp
  checks.cpp
  columns/column_files.cpp
  columns/folder.cpp
  columns/folder_record.cpp
  columns/folder_sink.cpp
  console/console.cpp
  console/progress_line.cpp
  console/same_command.cpp
  convert.cpp
  dataset/amr_selection.cpp
  dataset/dataset_sets.cpp
  dataset/dataset_sink.cpp
  dataset/dataset_source.cpp
  dataset/grid_selection.cpp
  dataset/mesh_selection.cpp
  dataset/particle_selection.cpp
  dataset/resampled_amr.cpp
  formats.cpp
  idx/idx_sink.cpp
  idx/idx_source.cpp
  options/request_builder.cpp
  options/row_options.cpp
  pipeline/box_source.cpp
  pipeline/signal_watch.cpp
  pipeline/input_source.cpp
  pipeline/write_steps.cpp
  plotfile/header_lines.cpp
  plotfile/multifab.cpp
  plotfile/plot_header.cpp
  plotfile/plot_meshes.cpp
  plotfile/plot_particles.cpp
  plotfile/plotfile_source.cpp
  staging/staged_files.cpp
  staging/temporary_folder.cpp
  volumes/meta_image.cpp
  volumes/nrrd.cpp
  volumes/volume.cpp
  volumes/volume_source.cpp
  vtk/cell_files.cpp
  vtk/formats.cpp
  vtk/grid_files.cpp
  vtk/vthb_sink.cpp
  vtk/vtk_elements.cpp
  vtk/vtk_sink.cpp
  vtk/vtk_xml.cpp
  vtk/vtp_sink.cpp)
if(WAVEPATCH_MPI AND (WAVEPATCH_VTK OR WAVEPATCH_PARAVIEW))
  target_sources(wavepatch_convert PRIVATE vtk/vtk_source.cpp)
else()
  target_sources(wavepatch_convert PRIVATE vtk/without_vtk.cpp)
endif()
target_link_libraries(wavepatch_convert
  PUBLIC wavepatch::idx wavepatch::reader wavepatch::steps nlohmann_json::nlohmann_json
  PRIVATE wavepatch::pipeline ZLIB::ZLIB ${CMAKE_DL_LIBS})
