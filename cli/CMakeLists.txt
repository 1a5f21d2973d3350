# A library, since the experiments and the tests use parts of it too.
wavepatch_library(commands arguments.cpp info.cpp info_json.cpp remove.cpp repair.cpp run.cpp verify.cpp)
add_subdirectory(measuring)
target_link_libraries(wavepatch_commands PUBLIC wavepatch::convert CLI11::CLI11)
if(WAVEPATCH_MPI)
  target_sources(wavepatch_commands PRIVATE with_mpi.cpp)
else()
  target_sources(wavepatch_commands PRIVATE without_mpi.cpp)
endif()

wavepatch_program(wavepatch_cli SOURCES main.cpp LINK wavepatch::commands wavepatch_internals)
set_target_properties(wavepatch_cli PROPERTIES OUTPUT_NAME wavepatch)
if(NOT WIN32)
  set_target_properties(wavepatch_cli PROPERTIES
    BUILD_RPATH ${origin}/../lib/wavepatch
    INSTALL_RPATH ${origin}/../lib/wavepatch)
endif()
if(WIN32)
  target_sources(wavepatch_cli PRIVATE windows.rc)
endif()
install(TARGETS wavepatch_cli COMPONENT command)
