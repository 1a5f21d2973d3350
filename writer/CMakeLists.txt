wavepatch_library(writer)
wavepatch_folders(wavepatch_writer . async chunks commit declare extend files options patches plan
                  ranks repair share step tables)
target_link_libraries(wavepatch_writer
  PUBLIC wavepatch::core
  PRIVATE Threads::Threads)

if(WAVEPATCH_MPI OR (SKBUILD AND MPI_CXX_FOUND))
  set(with_mpi mpi/communicator.cpp mpi/finalize_hook.cpp mpi/transfers.cpp mpi/writer.cpp)
  target_sources(wavepatch_writer PRIVATE ${with_mpi})
  # In objects of their own, so that what writes from one process does not come to need MPI.
  set_source_files_properties(${with_mpi} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(wavepatch_writer PUBLIC MPI::MPI_CXX)
else()
  target_compile_definitions(wavepatch_writer PUBLIC WAVEPATCH_WITHOUT_MPI)
endif()

