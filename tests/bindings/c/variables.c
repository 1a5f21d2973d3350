#include <complex.h>

#include "cases.h"

static void write_variables(void) {
  const double energy = 2.5, limits[2] = {0.5, 1.5};
  const char* const species[2] = {"H", "He"};
  const int64_t shape[2] = {5, 2};
  const int64_t first = 5 * rank / ranks, end = 5 * (rank + 1) / ranks;
  const wavepatch_geometry geometry = {.points = {3, 2, 1}, .dimensions = 2};
  int32_t table[10];
  double complex psi[6];
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field *rows, *wave;
  wavepatch_writer* writer;
  for (int i = 0; i < 10; ++i) table[i] = i;
  for (int i = 0; i < 6; ++i) psi[i] = i - 2.0 * i * I;
  OK(wavepatch_writer_open(MPI_COMM_WORLD, "variables.wvp", WAVEPATCH_CREATE, NULL, &writer));
  for (int step = 0; step < 3; ++step) {
    OK(wavepatch_output_create(step, step, &output));
    OK(wavepatch_set_step_attribute(output, "limits", wavepatch_real_list(limits, 2)));
    OK(wavepatch_set_step_attribute(output, "species", wavepatch_text_list(species, 2)));
    OK(wavepatch_add_variable(output, "energy", WAVEPATCH_FLOAT64, 0, NULL, &energy, NULL));
    OK(wavepatch_add_variable(output, "table", WAVEPATCH_INT32, 2, shape, NULL, &rows));
    OK(wavepatch_set_field_attribute(rows, "shape", wavepatch_integer_list(shape, 2)));
    OK(wavepatch_add_rows(rows, first, end - first, table + 2 * first));
    OK(wavepatch_add_grid(output, NULL, &geometry, &grid));
    OK(wavepatch_add_field(grid, "psi", WAVEPATCH_COMPLEX128, 1, WAVEPATCH_POINT, &wave));
    if (rank == 0) OK(wavepatch_add_box(wave, (wavepatch_box){{0, 0, 0}, {3, 2, 1}}, psi, NULL));
    OK(wavepatch_write(writer, output, NULL));
    FAILS(wavepatch_add_rows(rows, 4, 2, table), WAVEPATCH_INVALID_ARGUMENT, "it has 5 rows");
    wavepatch_output_free(output);
  }
  wavepatch_writer_close(writer);
}

static void read_variables(void) {
  wavepatch_step* step = open_last_step("variables.wvp");
  wavepatch_field* wave = open_field("variables.wvp", "psi");
  wavepatch_step_info info;
  wavepatch_field_info described;
  wavepatch_variable_info table;
  wavepatch_value value;
  double energy;
  double complex psi[6];
  int32_t values[10];
  OK(wavepatch_step_inquire(step, &info));
  CHECK(info.variables == 2);
  OK(wavepatch_attribute(info.attributes, "species", &value));
  CHECK(value.kind == WAVEPATCH_TEXT_LIST && value.integer == 2);
  OK(wavepatch_attribute_item(info.attributes, "species", 1, &value));
  CHECK(strcmp(value.text, "He") == 0);
  FAILS(wavepatch_attribute_item(info.attributes, "limits", 2, &value), WAVEPATCH_NOT_FOUND,
        "has 2");
  OK(wavepatch_read_variable(step, "energy", WAVEPATCH_FLOAT64, 1, &energy));
  CHECK(energy == 2.5);
  OK(wavepatch_variable_inquire_at(step, 1, &table));
  CHECK(table.axes == 2 && table.shape[0] == 5 && table.count == 10);
  FAILS(wavepatch_read_variable(step, "table", WAVEPATCH_INT32, 9, values),
        WAVEPATCH_INVALID_ARGUMENT, "room for 9");
  OK(wavepatch_read_variable(step, "table", WAVEPATCH_INT32, 10, values));
  CHECK(values[9] == 9);
  OK(wavepatch_field_inquire(wave, &described));
  CHECK(described.is_complex && described.components == 2);
  OK(wavepatch_read(wave, described.extent, 0, WAVEPATCH_COMPLEX128, psi, NULL));
  CHECK(psi[5] == 5 - 10.0 * I);
  wavepatch_field_close(wave);
  wavepatch_step_close(step);
}

void variable_cases(void) {
  const int64_t unwanted[2] = {0, 1};
  uint64_t freed = 0;
  write_variables();
  read_variables();
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank != 0) return;
  OK(wavepatch_remove_steps("variables.wvp", unwanted, 2, &freed));
  CHECK(freed > 0);
  FAILS(wavepatch_remove_steps("variables.wvp", unwanted, 1, NULL), WAVEPATCH_NOT_FOUND, "step 0");
}
