# A library, since the experiments and the tests use parts of it too.
wavepatch_library(commands arguments.cpp info.cpp program.cpp repair.cpp run.cpp verify.cpp)
target_link_libraries(wavepatch_commands PUBLIC wavepatch::convert CLI11::CLI11)
set_source_files_properties(arguments.cpp PROPERTIES
  COMPILE_DEFINITIONS WAVEPATCH_VERSION="${PROJECT_VERSION}")

wavepatch_program(wavepatch_cli SOURCES main.cpp LINK wavepatch::commands wavepatch_internals)
set_target_properties(wavepatch_cli PROPERTIES
  OUTPUT_NAME wavepatch
  BUILD_RPATH ${origin}/../lib/wavepatch
  INSTALL_RPATH ${origin}/../lib/wavepatch)
install(TARGETS wavepatch_cli)
