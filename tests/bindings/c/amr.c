#include <math.h>

#include "cases.h"

/* A 2D mesh of 4 x 3 cells, with one box of 4 x 4 that is refined by 2 in x and by 4 in y. */
static const wavepatch_box amr_cells[2] = {{{0, 0, 0}, {4, 3, 1}}, {{2, 4, 0}, {6, 8, 1}}};
static const int64_t ratios[3] = {2, 4, 0};

static void write_amr(void) {
  float coarse[3][4], fine[6][6], faces[2][20];
  const wavepatch_amr_geometry geometry = {.domain = amr_cells[0],
                                           .origin = {1, 2, 0},
                                           .refinements = 2,
                                           .ratios = ratios,
                                           .dimensions = 2};
  const wavepatch_memory ghosted = {.array = wavepatch_grown(amr_cells[1], 1, 1, 0)};
  wavepatch_output* output;
  wavepatch_output_amr* mesh;
  wavepatch_output_field *rho, *flux;
  for (int i = 0; i < 12; ++i) coarse[i / 4][i % 4] = (float)i;
  for (int i = 0; i < 36; ++i) fine[i / 6][i % 6] = (float)(100 + i);
  for (int i = 0; i < 40; ++i) faces[i / 20][i % 20] = (float)-i;
  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_amr(output, "gas", &geometry, &mesh));
  OK(wavepatch_set_amr_attribute(mesh, "code", wavepatch_text("C")));
  OK(wavepatch_add_amr_field(mesh, "rho", WAVEPATCH_FLOAT32, 1, 0, &rho));
  OK(wavepatch_add_amr_field(mesh, "flux", WAVEPATCH_FLOAT32, 1, WAVEPATCH_NODAL_X, &flux));
  for (int r = 0; r < 2; ++r) {
    const void* component = faces[r];
    wavepatch_box samples = amr_cells[r];
    if (r % ranks != rank) continue;
    ++samples.hi[0];
    OK(wavepatch_add_amr_box(rho, r, amr_cells[r], r ? fine[0] : coarse[0], r ? &ghosted : NULL));
    OK(wavepatch_add_amr_box_components(flux, r, samples, &component, NULL));
  }
  write_dataset("amr.wvp", output);

  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_amr(output, NULL, &geometry, &mesh));
  OK(wavepatch_add_amr_field(mesh, "rho", WAVEPATCH_FLOAT32, 1, 0, &rho));
  FAILS(wavepatch_add_box(rho, amr_cells[0], coarse, NULL), WAVEPATCH_INVALID_ARGUMENT,
        "refinement");
  wavepatch_output_free(output);
}

void amr_cases(void) {
  wavepatch_step_info of_step;
  wavepatch_amr* mesh;
  wavepatch_amr_info info;
  wavepatch_amr_field *rho, *flux;
  wavepatch_field_info about;
  wavepatch_box box;
  int64_t count;
  float row[2][8];
  const wavepatch_amr_region rows[2] = {
      {.refinement = 1, .box = {{0, 4, 0}, {8, 5, 1}}, .out = row[0]},
      {.refinement = 1, .box = {{0, 4, 0}, {8, 5, 1}}, .out = row[1], .leave_gaps = 1}};
  write_amr();
  wavepatch_step* step = open_last_step("amr.wvp");
  OK(wavepatch_step_inquire(step, &of_step));
  CHECK(of_step.amr_meshes == 1 && of_step.fields == 0);
  FAILS(wavepatch_amr_open_at(step, 1, &mesh), WAVEPATCH_NOT_FOUND, "it has 1");
  OK(wavepatch_amr_open(step, NULL, &mesh));
  OK(wavepatch_amr_inquire(mesh, &info));
  CHECK(strcmp(info.name, "gas") == 0 && info.fields == 2 && info.geometry.ratios[1] == 4);
  CHECK(wavepatch_attribute_count(info.attributes) == 1 && info.geometry.origin[1] == 2);
  FAILS(wavepatch_amr_boxes(mesh, 1, 0, 1, 0, &box, &count), WAVEPATCH_INVALID_ARGUMENT, "room");
  OK(wavepatch_amr_boxes(mesh, 1, 0, 1, 1, &box, &count));
  CHECK(count == 1 && memcmp(&box, &amr_cells[1], sizeof box) == 0);

  OK(wavepatch_amr_field_open(mesh, "rho", &rho));
  OK(wavepatch_read_amr(rho, WAVEPATCH_FLOAT32, rows, 2));
  CHECK(row[0][1] == 4 && row[0][2] == 107 && row[0][5] == 110 && row[0][6] == 7);
  CHECK(isnan(row[1][1]) && row[1][2] == 107);
  FAILS(wavepatch_read_amr(rho, WAVEPATCH_FLOAT64, rows, 2), WAVEPATCH_INVALID_ARGUMENT, "float32");
  OK(wavepatch_amr_boxes_meeting(rho, 1, 0, 50, 0, 0, NULL, &count));
  CHECK(count == 0);
  OK(wavepatch_amr_boxes_meeting(rho, 1, 0, 150, 0, 0, NULL, &count));
  CHECK(count > 0);
  OK(wavepatch_amr_field_open_at(mesh, 1, &flux));
  OK(wavepatch_amr_field_inquire(flux, &about));
  CHECK(about.nodal == WAVEPATCH_NODAL_X && about.extent.hi[0] == 5 && about.range[0] == -39);
  wavepatch_amr_field_close(flux);
  wavepatch_amr_field_close(rho);
  wavepatch_amr_close(mesh);
  wavepatch_step_close(step);
}
