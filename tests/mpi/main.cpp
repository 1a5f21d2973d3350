#include <gtest/gtest.h>
#include <mpi.h>

#include <string_view>

int main(int argc, char** argv) {
  const bool multiple = argc > 1 && std::string_view(argv[1]) == "--thread-multiple";
  int provided = 0;
  int rank = 0;
  MPI_Init_thread(&argc, &argv, multiple ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank > 0) GTEST_FLAG_SET(brief, true);
  ::testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  MPI_Finalize();
  return multiple && provided != MPI_THREAD_MULTIPLE ? 1 : status;
}
