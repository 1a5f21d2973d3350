if(NOT WAVEPATCH_MPI)
  message(FATAL_ERROR "The tests need MPI: set WAVEPATCH_MPI=ON or WAVEPATCH_TESTS=OFF.")
endif()
find_package(GTest REQUIRED)
include(GoogleTest)
set(libraries wavepatch::reader wavepatch::writer wavepatch_internals)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
wavepatch_program(unit_tests
  SOURCES ${unit_sources}
  LINK ${libraries} wavepatch_hwy nlohmann_json::nlohmann_json GTest::gtest_main)
target_compile_definitions(unit_tests PRIVATE
  $<TARGET_PROPERTY:wavepatch_core,COMPILE_DEFINITIONS>)
gtest_discover_tests(unit_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

file(GLOB mpi_sources CONFIGURE_DEPENDS mpi/*.cpp)
list(FILTER mpi_sources EXCLUDE REGEX finalize_test)
wavepatch_program(mpi_tests
  SOURCES ${mpi_sources}
  LINK ${libraries} GTest::gtest)
foreach(ranks 1 2 3 4 7 8)
  add_test(NAME mpi_on_${ranks}_ranks
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests>)
  # Open MPI prints that when a long message is cut off.
  set_tests_properties(mpi_on_${ranks}_ranks PROPERTIES
    TIMEOUT 600 FAIL_REGULAR_EXPRESSION "Read -1, expected [0-9]+, errno = 14")
endforeach()
set_tests_properties(mpi_on_2_ranks mpi_on_4_ranks mpi_on_7_ranks PROPERTIES LABELS slow)
add_test(NAME mpi_on_64_ranks
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 64 $<TARGET_FILE:mpi_tests>
                 --gtest_filter=LargePlans.*:Writing.Stat*:Writing.Ranks*:WritingParticles.Lossy*)
set_tests_properties(mpi_on_64_ranks PROPERTIES TIMEOUT 600)
add_test(NAME mpi_on_3_hosts
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/mpi/on_hosts 3 2 ${MPIEXEC_EXECUTABLE}
                 $<TARGET_FILE:mpi_tests>
                 --gtest_filter=LargePlans.*:Writing.*:*Async*:WritingParticles.*:-*Larger*)
set_tests_properties(mpi_on_3_hosts PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
add_test(NAME mpi_with_communicating_threads
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:mpi_tests>
                 --thread-multiple --gtest_filter=*Async*)
wavepatch_program(finalize_test SOURCES mpi/finalize_test.cpp LINK ${libraries} GTest::gtest)
add_test(NAME mpi_finalized_during_a_step
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:finalize_test>)
add_test(NAME mpi_finalized_during_a_communicating_step
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:finalize_test> multiple)
set_tests_properties(mpi_with_communicating_threads mpi_finalized_during_a_step
                     mpi_finalized_during_a_communicating_step
                     PROPERTIES TIMEOUT 600)
# It needs 5 GB of memory.
add_test(NAME mpi_with_billions_of_particles
         COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:mpi_tests>
                 --gtest_also_run_disabled_tests --gtest_filter=*Billions*)
set_tests_properties(mpi_with_billions_of_particles PROPERTIES TIMEOUT 3000 LABELS slow)

# Optimising tests takes longer than it saves.
foreach(target unit_tests mpi_tests finalize_test)
  target_compile_options(${target} PRIVATE -O1)
endforeach()

wavepatch_program(make_test_datasets SOURCES support/make_datasets.cpp LINK ${libraries})
wavepatch_program(make_mixed_dataset SOURCES cli/make_mixed_dataset.cpp LINK wavepatch::writer)

add_library(call_spy MODULE support/call_spy.cpp)
target_compile_features(call_spy PRIVATE cxx_std_20)
target_include_directories(call_spy SYSTEM PRIVATE ${MPI_CXX_INCLUDE_DIRS})
target_compile_definitions(call_spy PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(call_spy PRIVATE ${CMAKE_DL_LIBS})
wavepatch_compile_settings(call_spy)

add_subdirectory(bindings)
add_subdirectory(catalyst)
add_subdirectory(damage)
add_subdirectory(docs)
add_subdirectory(faults)
add_subdirectory(fuzz)
add_subdirectory(idx)
add_subdirectory(remote)
