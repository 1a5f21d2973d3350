/* Runs the C API's cases on any number of ranks, and leaves their datasets for other readers. */
#include <stdio.h>

#include "cases.h"

int rank, ranks;

void check_at(int holds, const char* condition, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d on rank %d: %s\nThe last message: %s\n", file, line, rank, condition,
          wavepatch_message());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

wavepatch_box slab(int64_t nx, int64_t ny, int64_t nz) {
  return (wavepatch_box){{0, 0, nz * rank / ranks}, {nx, ny, nz * (rank + 1) / ranks}};
}

void write_dataset(const char* path, wavepatch_output* output) {
  wavepatch_writer* writer;
  OK(wavepatch_writer_open(MPI_COMM_WORLD, path, WAVEPATCH_CREATE, NULL, &writer));
  OK(wavepatch_write(writer, output, NULL));
  wavepatch_writer_close(writer);
  wavepatch_output_free(output);
}

wavepatch_step* open_last_step(const char* path) {
  wavepatch_dataset* dataset;
  wavepatch_step* step;
  OK(wavepatch_dataset_open(path, NULL, &dataset));
  OK(wavepatch_step_open_last(dataset, &step));
  wavepatch_dataset_close(dataset);
  return step;
}

wavepatch_field* open_field(const char* path, const char* name) {
  wavepatch_step* step = open_last_step(path);
  wavepatch_field* field;
  OK(wavepatch_field_open(step, name, NULL, &field));
  wavepatch_step_close(step);
  return field;
}

int main(int argc, char** argv) {
  int provided;
  wavepatch_writer* writer;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  grid_cases();
  amr_cases();
  curvilinear_cases();
  unstructured_cases();
  failure_cases();
  particle_cases();
  pointwise_cases();
  variable_cases();
  MPI_Finalize();
  return wavepatch_writer_open(MPI_COMM_WORLD, "late.wvp", WAVEPATCH_CREATE, NULL, &writer) !=
         WAVEPATCH_INVALID_ARGUMENT;
}
