#include "cases.h"

void pointwise_cases(void) {
  const wavepatch_geometry geometry = {.points = {60, 1, 1}, .dimensions = 2};
  double density[60] = {1e-30};
  double read[60];
  int changed = 0;
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* written;
  wavepatch_field* field;
  wavepatch_field_info info;
  for (int i = 1; i < 60; ++i) density[i] = -3.7 * density[i - 1];
  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_grid(output, NULL, &geometry, &grid));
  OK(wavepatch_add_field(grid, "rho", WAVEPATCH_FLOAT64, 1, WAVEPATCH_POINT, &written));
  OK(wavepatch_set_field_option(written, "pointwise-tolerance", wavepatch_real(0.01)));
  if (rank == 0) OK(wavepatch_add_box(written, (wavepatch_box){{0}, {60, 1, 1}}, density, NULL));
  write_dataset("pointwise.wvp", output);

  field = open_field("pointwise.wvp", "rho");
  OK(wavepatch_field_inquire(field, &info));
  CHECK(info.pointwise_tolerance == 0.01);
  OK(wavepatch_read(field, info.extent, 0, WAVEPATCH_FLOAT64, read, NULL));
  for (int i = 0; i < 60; ++i) {
    CHECK(read[i] / density[i] >= 0.99 && read[i] / density[i] <= 1.01);
    changed += read[i] != density[i];
  }
  CHECK(changed > 0);
  wavepatch_field_close(field);
}
