#include <math.h>

#include "cases.h"

static float label(int64_t x, int64_t y, int64_t z) {
  return (float)(x + 100 * y + 10000 * z);
}

static void axis_order(void) {
  static float samples[11][7][5], coarse[6][4][3];
  const wavepatch_geometry geometry = {.points = {5, 7, 11}, .spacing = {1, 2, 5}};
  const wavepatch_box all = {{0, 0, 0}, {5, 7, 11}}, mine = slab(5, 7, 11);
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* written;
  for (int i = 0; i < 5 * 7 * 11; ++i) {
    samples[i / 35][i / 5 % 7][i % 5] = label(i % 5, i / 5 % 7, i / 35);
  }
  wavepatch_output_create(0, 0, &output);
  wavepatch_add_grid(output, NULL, &geometry, &grid);
  wavepatch_add_field(grid, "f", WAVEPATCH_FLOAT32, 1, WAVEPATCH_POINT, &written);
  wavepatch_add_box(written, mine, samples[mine.lo[2]], NULL);
  write_dataset("axes.wvp", output);

  wavepatch_field* field = open_field("axes.wvp", NULL);
  CHECK(wavepatch_at_level(all, 1).hi[2] == 6);
  OK(wavepatch_read(field, all, 1, WAVEPATCH_FLOAT32, coarse, NULL));
  CHECK(coarse[5][3][2] == label(4, 6, 10) && coarse[1][2][0] == label(0, 4, 2));
  wavepatch_field_close(field);
}

static void ghost_cells(void) {
  static float buffer[9][10][12], before[9][10][12], back[9][10][12];
  const wavepatch_geometry geometry = {.points = {8, 6, 5}};
  const wavepatch_box mine = slab(8, 6, 5);
  const wavepatch_memory memory = {.array = wavepatch_grown(mine, 2, 2, 2)};
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* written;
  for (int i = 0; i < 9 * 10 * 12; ++i) {
    const int64_t x = i % 12 - 2, y = i / 12 % 10 - 2, z = i / 120 - 2 + mine.lo[2];
    const int inside = x >= 0 && x < 8 && y >= 0 && y < 6 && z >= mine.lo[2] && z < mine.hi[2];
    buffer[i / 120][y + 2][x + 2] = inside ? label(x, y, z) : NAN;
    back[i / 120][y + 2][x + 2] = -1;
  }
  memcpy(before, buffer, sizeof buffer);
  wavepatch_output_create(0, 0, &output);
  wavepatch_add_grid(output, NULL, &geometry, &grid);
  wavepatch_add_field(grid, "f", WAVEPATCH_FLOAT32, 1, WAVEPATCH_POINT, &written);
  wavepatch_add_box(written, mine, buffer, &memory);
  write_dataset("ghosts.wvp", output);
  CHECK(memcmp((const char*)before, (const char*)buffer, sizeof buffer) == 0);

  wavepatch_field* field = open_field("ghosts.wvp", "f");
  OK(wavepatch_read_with_ghosts(field, mine, WAVEPATCH_FLOAT32, back, &memory));
  for (int i = 0; i < 9 * 10 * 12; ++i) {
    const int64_t x = i % 12 - 2, y = i / 12 % 10 - 2, z = i / 120 - 2 + mine.lo[2];
    const int read = x >= 0 && x < 8 && y >= 0 && y < 6 && z >= 0 && z < 5 && z < mine.hi[2] + 2;
    CHECK(back[i / 120][y + 2][x + 2] == (read ? label(x, y, z) : -1));
  }
  wavepatch_field_close(field);
}

static wavepatch_output* described_step(int64_t number) {
  static const double y[] = {0, 1, 4};
  static const double u[] = {0, 1, 2, 3}, v[] = {-9, 11, 12, 13};
  static const struct {
    double other;
    uint64_t id;
  } cells[] = {{0, UINT64_MAX}, {0, 2}, {0, 3}};
  const wavepatch_geometry geometry = {
      .points = {3, 3}, .origin = {7}, .spacing = {0.5}, .coordinates = {NULL, y}, .dimensions = 2};
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* field;
  wavepatch_output_create(number, 0.25, &output);
  wavepatch_set_step_attribute(output, "dt", wavepatch_real(0.5));
  if (rank != ranks - 1) return output;
  wavepatch_add_grid(output, "floor", &geometry, &grid);
  wavepatch_add_field(grid, "wind", WAVEPATCH_FLOAT64, 2, WAVEPATCH_CELL, &field);
  wavepatch_set_field_option(field, "tolerance", wavepatch_real(1e-3));
  wavepatch_set_field_option(field, "fill", wavepatch_text("-9"));
  wavepatch_set_field_attribute(field, "units", wavepatch_text("µm/s"));
  wavepatch_add_box_components(field, (wavepatch_box){{0}, {2, 2, 1}}, (const void*[]){u, v}, NULL);
  wavepatch_add_field(grid, "id", WAVEPATCH_UINT64, 1, WAVEPATCH_POINT, &field);
  wavepatch_set_field_option(field, "allow_gaps", wavepatch_text("on"));
  wavepatch_set_field_option(field, "fill", wavepatch_unsigned(UINT64_MAX - 1));
  wavepatch_add_box(field, (wavepatch_box){{0}, {3, 1, 1}}, &cells[0].id,
                    &(wavepatch_memory){.strides = {sizeof cells[0]}});
  return output;
}

static void check_fields(const wavepatch_step* step) {
  wavepatch_field* field;
  wavepatch_field_info info;
  wavepatch_value value;
  double wind[2][4];
  uint64_t ids[9];
  OK(wavepatch_field_open(step, "wind", "floor", &field));
  OK(wavepatch_field_inquire(field, &info));
  CHECK(strcmp(info.grid, "floor") == 0 && info.components == 2 && info.tolerance[1] == 1e-3);
  CHECK(info.centering == WAVEPATCH_CELL && info.extent.hi[0] == 2 && info.max_level == 2);
  CHECK(info.range[2] == 11 && info.range[3] == 13 && info.fill.real == -9);
  CHECK(info.geometry.dimensions == 2 && info.geometry.origin[0] == 7);
  CHECK(info.geometry.spacing[0] == 0.5 && info.geometry.coordinates[0] == NULL);
  CHECK(info.geometry.coordinates[1][2] == 4);
  OK(wavepatch_attribute(info.attributes, "units", &value));
  CHECK(value.kind == WAVEPATCH_TEXT && strcmp(value.text, "µm/s") == 0);
  OK(wavepatch_read(field, info.extent, 0, info.type, wind, &(wavepatch_memory){.planar = 1}));
  CHECK(fabs(wind[0][3] - 3) <= 1e-3 && wind[1][0] == -9 && fabs(wind[1][2] - 12) <= 1e-3);
  wavepatch_field_close(field);

  OK(wavepatch_field_open_at(step, 1, &field));
  OK(wavepatch_field_inquire(field, &info));
  CHECK(info.fill.kind == WAVEPATCH_UNSIGNED && (uint64_t)info.fill.integer == UINT64_MAX - 1);
  OK(wavepatch_read(field, info.extent, 0, WAVEPATCH_UINT64, ids, NULL));
  CHECK(ids[0] == UINT64_MAX && ids[2] == 3 && ids[3] == UINT64_MAX - 1);
  wavepatch_field_close(field);
}

static void metadata_and_refresh(void) {
  wavepatch_options* options;
  wavepatch_writer* writer;
  wavepatch_dataset* dataset;
  wavepatch_statistics statistics;
  int changed;
  wavepatch_options_create(&options);
  wavepatch_set_writer_option(options, "patch", wavepatch_integer(4));
  wavepatch_set_dataset_attribute(options, "seed", wavepatch_integer(INT64_MAX));
  OK(wavepatch_writer_open(MPI_COMM_WORLD, "steps.wvp", WAVEPATCH_APPEND, options, &writer));
  wavepatch_options_free(options);
  CHECK(wavepatch_last_step(writer) == -1);
  wavepatch_output* output = described_step(5);
  OK(wavepatch_write(writer, output, &statistics));
  wavepatch_output_free(output);
  CHECK(statistics.raw_bytes == (8 + 9) * sizeof(double) && statistics.stored_bytes > 0);

  OK(wavepatch_dataset_open("steps.wvp", &(wavepatch_read_options){.threads = 1}, &dataset));
  OK(wavepatch_dataset_refresh(dataset, &changed));
  CHECK(!changed);
  output = described_step(8);
  OK(wavepatch_write_async(writer, output));
  wavepatch_output_free(output);
  CHECK(wavepatch_last_step(writer) == 8);
  OK(wavepatch_wait(writer, &statistics));
  CHECK(statistics.raw_bytes > 0);
  OK(wavepatch_wait(writer, &statistics));
  CHECK(statistics.raw_bytes == 0);
  wavepatch_writer_close(writer);
  OK(wavepatch_dataset_refresh(dataset, &changed));
  CHECK(changed);

  wavepatch_dataset_info info;
  wavepatch_step_info about;
  wavepatch_step* step;
  wavepatch_value value;
  const char* name;
  int64_t numbers[2];
  OK(wavepatch_dataset_inquire(dataset, &info));
  CHECK(info.steps == 2 && info.bytes_read > 0 && wavepatch_attribute_count(info.attributes) == 1);
  OK(wavepatch_attribute_at(info.attributes, 0, &name, &value));
  CHECK(strcmp(name, "seed") == 0 && value.kind == WAVEPATCH_INTEGER && value.integer == INT64_MAX);
  FAILS(wavepatch_dataset_steps(dataset, 1, numbers, NULL), WAVEPATCH_INVALID_ARGUMENT, "room");
  OK(wavepatch_dataset_steps(dataset, 2, numbers, NULL));
  CHECK(numbers[0] == 5 && numbers[1] == 8);
  OK(wavepatch_step_open(dataset, 8, &step));
  wavepatch_dataset_close(dataset);
  OK(wavepatch_step_inquire(step, &about));
  CHECK(about.number == 8 && about.time == 0.25 && about.fields == 2 && about.particle_sets == 0);
  OK(wavepatch_attribute(about.attributes, "dt", &value));
  CHECK(value.kind == WAVEPATCH_REAL && value.real == 0.5);
  FAILS(wavepatch_attribute(about.attributes, "dx", &value), WAVEPATCH_NOT_FOUND, "dx");
  check_fields(step);
  wavepatch_step_close(step);
}

void grid_cases(void) {
  axis_order();
  ghost_cells();
  metadata_and_refresh();
}
