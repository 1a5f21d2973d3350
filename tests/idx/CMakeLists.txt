wavepatch_program(idx_tests
  SOURCES format_test.cpp writer_test.cpp ../mpi/main.cpp
  LINK wavepatch::idx ${libraries} GTest::gtest)
target_compile_options(idx_tests PRIVATE -O1)
foreach(ranks 1 4 7)
  add_test(NAME idx_on_${ranks}_ranks
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:idx_tests>)
  set_tests_properties(idx_on_${ranks}_ranks PROPERTIES TIMEOUT 600)
endforeach()

wavepatch_program(make_idx_datasets SOURCES make_datasets.cpp LINK wavepatch::idx wavepatch_internals)
