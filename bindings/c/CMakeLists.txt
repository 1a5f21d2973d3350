# The shared libraries above these take single objects out of them.
set(WAVEPATCH_UNITY OFF)

wavepatch_library(c_reader attributes.cpp boundary.cpp message.cpp reading.cpp reading_amr.cpp
  reading_curvilinear.cpp reading_particles.cpp reading_unstructured.cpp reading_variables.cpp)
target_link_libraries(wavepatch_c_reader PRIVATE wavepatch::reader)
# For wavepatch/version.h.
target_include_directories(wavepatch_c_reader PUBLIC ${PROJECT_SOURCE_DIR}/core/include)

wavepatch_library(c describing.cpp describing_amr.cpp describing_curvilinear.cpp
  describing_unstructured.cpp describing_variables.cpp settings.cpp writing.cpp)
target_link_libraries(wavepatch_c PUBLIC wavepatch::c_reader PRIVATE wavepatch::writer)
if(WAVEPATCH_MPI)
  target_link_libraries(wavepatch_c PUBLIC MPI::MPI_CXX)
  target_compile_definitions(wavepatch_c PUBLIC WAVEPATCH_WITH_MPI)
endif()
