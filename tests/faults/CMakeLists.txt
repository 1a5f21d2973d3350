# Objects and not an archive, since the injector replaces functions of the C library.
add_library(fault_support OBJECT injector.cpp scenarios.cpp)
target_link_libraries(fault_support PUBLIC ${libraries} GTest::gtest ${CMAKE_DL_LIBS})
wavepatch_compile_settings(fault_support)
set_source_files_properties(injector.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

wavepatch_program(doomed_job SOURCES doomed_job.cpp LINK fault_support)
wavepatch_program(fault_tests
  SOURCES keep_test.cpp kill_test.cpp lock_test.cpp removal_test.cpp repair_test.cpp
          series_test.cpp shared_parts_test.cpp shared_meshes_test.cpp
  LINK fault_support GTest::gtest_main)
add_dependencies(fault_tests doomed_job)
target_compile_definitions(fault_tests PRIVATE
  MPIEXEC="${MPIEXEC_EXECUTABLE}" NUMPROC_FLAG="${MPIEXEC_NUMPROC_FLAG}"
  DOOMED_JOB="$<TARGET_FILE:doomed_job>")
gtest_discover_tests(fault_tests DISCOVERY_MODE PRE_TEST TEST_FILTER "-*DISABLED*"
                     PROPERTIES TIMEOUT 600)
add_test(NAME mpi_killed_at_every_operation
         COMMAND fault_tests --gtest_also_run_disabled_tests --gtest_filter=*DISABLED*)

wavepatch_program(mpi_fault_tests
  SOURCES allocator.cpp failure_test.cpp order_test.cpp ../mpi/main.cpp
  LINK fault_support)
set(on_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
add_test(NAME faults_on_1_rank COMMAND ${on_ranks} 1 $<TARGET_FILE:mpi_fault_tests>)
add_test(NAME faults_on_3_ranks COMMAND ${on_ranks} 3 $<TARGET_FILE:mpi_fault_tests>)
add_test(NAME faults_with_communicating_threads
         COMMAND ${on_ranks} 2 $<TARGET_FILE:mpi_fault_tests> --thread-multiple --gtest_filter=*Async)
set_tests_properties(faults_on_1_rank faults_on_3_ranks faults_with_communicating_threads
                     PROPERTIES TIMEOUT 600)
set_tests_properties(mpi_killed_at_every_operation PROPERTIES TIMEOUT 3000 LABELS slow)

foreach(target fault_support doomed_job fault_tests mpi_fault_tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()
