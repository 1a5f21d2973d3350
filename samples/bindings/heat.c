/* heat_c DATASET STEPS: heat spreads from a hot cube. Each rank has a slab with a ghost layer.
 * If the dataset has steps, the run goes on from the last, on any number of ranks. */
#include <stdio.h>
#include <stdlib.h>
#include <wavepatch.h>

enum { N = 32, ROW = N + 2, PLANE = ROW * ROW };

static void check(wavepatch_status status) {
  if (status == WAVEPATCH_OK) return;
  fprintf(stderr, "%s\n", wavepatch_message());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

static void exchange_ghosts(double* t, int planes, int rank, int ranks) {
  const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int above = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  MPI_Sendrecv(t + PLANE, PLANE, MPI_DOUBLE, below, 0, t + (planes + 1) * PLANE, PLANE, MPI_DOUBLE,
               above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(t + planes * PLANE, PLANE, MPI_DOUBLE, above, 0, t, PLANE, MPI_DOUBLE, below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void diffuse(const double* t, double* next, int planes) {
  for (int z = 1; z <= planes; ++z) {
    for (int y = 1; y <= N; ++y) {
      for (int i = z * PLANE + y * ROW + 1; i <= z * PLANE + y * ROW + N; ++i) {
        next[i] = (t[i - 1] + t[i + 1] + t[i - ROW] + t[i + ROW] + t[i - PLANE] + t[i + PLANE]) / 6;
      }
    }
  }
}

static void restart(const char* path, wavepatch_box mine, const wavepatch_memory* memory,
                    double* t) {
  wavepatch_dataset* dataset;
  wavepatch_step* step;
  wavepatch_field* field;
  check(wavepatch_dataset_open(path, NULL, &dataset));
  check(wavepatch_step_open_last(dataset, &step));
  check(wavepatch_field_open(step, "T", NULL, &field));
  check(wavepatch_read_with_ghosts(field, mine, WAVEPATCH_FLOAT64, t, memory));
  wavepatch_field_close(field);
  wavepatch_step_close(step);
  wavepatch_dataset_close(dataset);
}

static void save(wavepatch_writer* writer, int64_t step, wavepatch_box mine,
                 const wavepatch_memory* memory, const double* t) {
  const wavepatch_geometry geometry = {.points = {N, N, N}};
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* field;
  wavepatch_output_create(step, (double)step / 6, &output);
  wavepatch_add_grid(output, NULL, &geometry, &grid);
  wavepatch_add_field(grid, "T", WAVEPATCH_FLOAT64, 1, WAVEPATCH_POINT, &field);
  wavepatch_set_field_attribute(field, "units", wavepatch_text("K"));
  wavepatch_add_box(field, mine, t, memory);
  check(wavepatch_write_async(writer, output));
  wavepatch_output_free(output);
}

int main(int argc, char** argv) {
  int provided, rank, ranks;
  if (argc != 3) return fputs("usage: heat_c DATASET STEPS\n", stderr), 2;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const wavepatch_box mine = {{0, 0, N * rank / ranks}, {N, N, N * (rank + 1) / ranks}};
  const wavepatch_memory memory = {.array = wavepatch_grown(mine, 1, 1, 1)};
  const int planes = (int)(mine.hi[2] - mine.lo[2]);
  static double arrays[2][ROW * PLANE];
  double *t = arrays[0], *next = arrays[1];

  wavepatch_writer* writer;
  check(wavepatch_writer_open(MPI_COMM_WORLD, argv[1], WAVEPATCH_APPEND, NULL, &writer));
  int64_t step = wavepatch_last_step(writer);
  if (step >= 0) {
    restart(argv[1], mine, &memory, t);
  } else {
    for (int i = 0; i < (planes + 2) * PLANE; ++i) {
      const int x = i % ROW - 1, y = i / ROW % ROW - 1, z = i / PLANE - 1 + (int)mine.lo[2];
      t[i] = x / 8 == 1 && y / 8 == 2 && z / 8 == 1 ? 100 : 0;
    }
    save(writer, step = 0, mine, &memory, t);
  }

  while (step < atoi(argv[2])) {
    double* previous = t;
    diffuse(previous, t = next, planes);
    next = previous;
    exchange_ghosts(t, planes, rank, ranks);
    if (++step % 10 == 0) save(writer, step, mine, &memory, t);
  }
  check(wavepatch_wait(writer, NULL));
  wavepatch_writer_close(writer);
  MPI_Finalize();
  return 0;
}
