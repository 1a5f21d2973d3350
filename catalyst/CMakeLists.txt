# What the three in situ paths share. It needs neither VTK nor Conduit.
wavepatch_library(recording
  recording/contents.cpp
  recording/numbering.cpp
  recording/recorder.cpp
  recording/relaunch.cpp
  recording/settings.cpp
  recording/sources.cpp)
target_link_libraries(wavepatch_recording
  PUBLIC wavepatch::adapt
  PRIVATE nlohmann_json::nlohmann_json)

# Catalyst 2. It finds Conduit's functions in the process, so that one binary suits any libcatalyst.
add_library(wavepatch_catalyst MODULE
  implementation/api.cpp
  implementation/channels.cpp
  implementation/conduit.cpp
  implementation/coordsets.cpp
  implementation/elements.cpp
  implementation/field_data.cpp
  implementation/fields.cpp
  implementation/grids.cpp
  implementation/meshes.cpp
  implementation/particles.cpp
  implementation/structured.cpp
  implementation/topology.cpp
  implementation/unstructured.cpp)
target_link_libraries(wavepatch_catalyst PRIVATE
  wavepatch::recording wavepatch_internals ${CMAKE_DL_LIBS})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/implementation/exports.map)
target_link_options(wavepatch_catalyst PRIVATE
  LINKER:--version-script=${exports} LINKER:--no-undefined
  LINKER:-z,nodelete)  # MPI_Finalize calls into it, possibly after libcatalyst has let go of it.
set_target_properties(wavepatch_catalyst PROPERTIES
  OUTPUT_NAME catalyst-wavepatch
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/catalyst
  LINK_DEPENDS ${exports})
wavepatch_compile_settings(wavepatch_catalyst)
install(TARGETS wavepatch_catalyst LIBRARY DESTINATION lib/catalyst)

if(TARGET ParaView::Catalyst)
  add_subdirectory(legacy)
endif()

# What the sample simulation links: libcatalyst where it is installed, or else the tests' stand-in.
if(WAVEPATCH_SAMPLES)
  find_package(catalyst 2 QUIET)
endif()
if(WAVEPATCH_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/catalyst/loader loader)
endif()
if(TARGET catalyst::catalyst OR TARGET catalyst_test_loader)
  add_library(wavepatch_libcatalyst INTERFACE)
  if(TARGET catalyst::catalyst)
    target_link_libraries(wavepatch_libcatalyst INTERFACE catalyst::catalyst)
  else()
    target_link_libraries(wavepatch_libcatalyst INTERFACE catalyst_test_loader)
  endif()
endif()
