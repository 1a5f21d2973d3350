/* summary_c DATASET: lists the fields of the last step. It needs no MPI. */
#include <stdio.h>
#include <stdlib.h>
#include <wavepatch.h>

static void check(wavepatch_status status) {
  if (status == WAVEPATCH_OK) return;
  fprintf(stderr, "%s\n", wavepatch_message());
  exit(1);
}

int main(int argc, char** argv) {
  wavepatch_dataset* dataset;
  wavepatch_step* step;
  wavepatch_step_info about;
  if (argc != 2) return fputs("usage: summary_c DATASET\n", stderr), 2;
  check(wavepatch_dataset_open(argv[1], NULL, &dataset));
  check(wavepatch_step_open_last(dataset, &step));
  check(wavepatch_step_inquire(step, &about));
  printf("step %lld at time %g\n", (long long)about.number, about.time);

  for (int i = 0; i < about.fields; ++i) {
    wavepatch_field* field;
    wavepatch_field_info info;
    check(wavepatch_field_open_at(step, i, &field));
    check(wavepatch_field_inquire(field, &info));
    printf("%s: %lld x %lld x %lld, from %g to %g\n", info.name, (long long)info.extent.hi[0],
           (long long)info.extent.hi[1], (long long)info.extent.hi[2], info.range[0],
           info.range[1]);
    wavepatch_field_close(field);
  }
  wavepatch_step_close(step);
  wavepatch_dataset_close(dataset);
  return 0;
}
