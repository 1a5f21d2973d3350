find_package(ZLIB REQUIRED)
wavepatch_library(idx
  format/block_file.cpp
  format/header_text.cpp
  format/hz_order.cpp
  format/notes.cpp
  format/parse_fields.cpp
  format/parse_header.cpp
  idx_writer.cpp
  reader.cpp
  write/block_plan.cpp
  write/blocks.cpp
  write/declare.cpp
  write/describe.cpp
  write/own_samples.cpp
  write/replacement.cpp
  write/block_files.cpp
  write/step_folders.cpp
  write/store.cpp)
if(WAVEPATCH_MPI)
  target_sources(wavepatch_idx PRIVATE with_mpi.cpp)
else()
  target_sources(wavepatch_idx PRIVATE without_mpi.cpp)
endif()
target_link_libraries(wavepatch_idx
  PUBLIC wavepatch::writer
  PRIVATE ZLIB::ZLIB nlohmann_json::nlohmann_json)
