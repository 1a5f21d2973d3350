# What sweep and compare find out. It knows no file format, so the Python library has it too.
wavepatch_library(measure)
wavepatch_folders(wavepatch_measure compare contents errors reports sweep)
target_link_libraries(wavepatch_measure
  PUBLIC wavepatch::reader wavepatch::steps nlohmann_json::nlohmann_json)
