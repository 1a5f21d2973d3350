# A library, since ParaView's ranks run `extract` too.
wavepatch_library(commands
  arguments.cpp
  check_formats.cpp
  copy_steps.cpp
  formats/array_sink.cpp
  formats/dataset_source.cpp
  formats/idx_source.cpp
  formats/staged_files.cpp
  formats/step_sink.cpp
  formats/vtk_elements.cpp
  formats/vtk_sink.cpp
  formats/vtk_xml.cpp
  info.cpp
  input.cpp
  particles/column_files.cpp
  particles/dataset_sets.cpp
  particles/folder.cpp
  particles/folder_record.cpp
  particles/folder_sink.cpp
  particles/options.cpp
  particles/selection.cpp
  particles/vtp_sink.cpp
  program.cpp
  progress.cpp
  repair.cpp
  report.cpp
  run.cpp
  same_command.cpp
  signal_watch.cpp
  temporary_folder.cpp
  transfer.cpp
  verify.cpp)
add_subdirectory(formats)
target_link_libraries(wavepatch_commands
  PUBLIC wavepatch::idx wavepatch::reader wavepatch::writer
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVEPATCH_VERSION="${PROJECT_VERSION}")

wavepatch_program(wavepatch_cli SOURCES main.cpp LINK wavepatch::commands wavepatch_internals)
set_target_properties(wavepatch_cli PROPERTIES
  OUTPUT_NAME wavepatch
  BUILD_RPATH ${origin}/../lib/wavepatch
  INSTALL_RPATH ${origin}/../lib/wavepatch)
install(TARGETS wavepatch_cli)
