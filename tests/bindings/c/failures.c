#include "cases.h"

static const char* const causes[] = {NULL,           "tolerence",     "option of writers",
                                     "not a number", "name is null",  "not inside",
                                     "components,",  "sample type",   "takes boxes",
                                     "is null",      "output is null"};

/** A step in which the last rank alone makes the mistake of that number. */
static wavepatch_output* step_with(int mistake) {
  static const float samples[8 * 8 * 8];
  const wavepatch_geometry geometry = {.points = {8, 8, 8}};
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_output_field* field;
  if (rank != ranks - 1) mistake = 0;
  if (mistake == 10) return NULL;
  wavepatch_output_create(0, 0, &output);
  wavepatch_add_grid(output, NULL, &geometry, &grid);
  wavepatch_add_field(grid, mistake == 4 ? NULL : "f",
                      mistake == 7 ? (wavepatch_type)12 : WAVEPATCH_FLOAT32, mistake == 6 ? -1 : 1,
                      WAVEPATCH_POINT, &field);
  if (mistake == 1) wavepatch_set_field_option(field, "tolerence", wavepatch_real(1));
  if (mistake == 2) wavepatch_set_field_option(field, "files", wavepatch_integer(0));
  if (mistake == 3) wavepatch_set_field_option(field, "tolerance", wavepatch_text("small"));
  if (mistake == 8) wavepatch_add_array(field, 1, samples, 0);
  wavepatch_add_box(field, slab(mistake == 5 ? 9 : 8, 8, 8), mistake == 9 ? NULL : samples, NULL);
  return output;
}

static void one_rank_describes_badly(void) {
  wavepatch_writer* writer;
  OK(wavepatch_writer_open(MPI_COMM_WORLD, "mistakes.wvp", WAVEPATCH_CREATE, NULL, &writer));
  for (int mistake = 1; mistake < (int)(sizeof causes / sizeof *causes); ++mistake) {
    wavepatch_output* output = step_with(mistake);
    FAILS(wavepatch_write(writer, output, NULL), WAVEPATCH_INVALID_ARGUMENT, causes[mistake]);
    FAILS(wavepatch_write_async(writer, output), WAVEPATCH_INVALID_ARGUMENT, causes[mistake]);
    CHECK(ranks == 1 || strncmp(wavepatch_message(), "rank ", 5) == 0);
    wavepatch_output_free(output);
  }
  CHECK(wavepatch_last_step(writer) == -1);
  wavepatch_output* output = step_with(0);
  OK(wavepatch_write(writer, output, NULL));
  wavepatch_output_free(output);
  wavepatch_writer_close(writer);
}

static void one_rank_opens_badly(void) {
  const int errs = rank == ranks - 1;
  wavepatch_options* options;
  wavepatch_writer* writer;
  wavepatch_options_create(&options);
  if (errs) wavepatch_set_writer_option(options, "tolerance", wavepatch_real(1));
  FAILS(wavepatch_writer_open(MPI_COMM_WORLD, "never.wvp", WAVEPATCH_CREATE, options, &writer),
        WAVEPATCH_INVALID_ARGUMENT, "option of fields");
  CHECK(writer == NULL);
  wavepatch_options_free(options);
  FAILS(wavepatch_writer_open(MPI_COMM_WORLD, errs ? NULL : "never.wvp", WAVEPATCH_CREATE, NULL,
                              &writer),
        WAVEPATCH_INVALID_ARGUMENT, "path is null");
  FAILS(wavepatch_writer_open(MPI_COMM_WORLD, "mistakes.wvp", WAVEPATCH_CREATE, NULL, &writer),
        WAVEPATCH_EXISTS, "mistakes.wvp");
  FAILS(wavepatch_writer_open(MPI_COMM_NULL, "never.wvp", WAVEPATCH_CREATE, NULL, &writer),
        WAVEPATCH_INVALID_ARGUMENT, "MPI_COMM_NULL");
  FAILS(wavepatch_writer_open_serial("never.wvp", (wavepatch_mode)3, NULL, &writer),
        WAVEPATCH_INVALID_ARGUMENT, "enumeration");
  FAILS(wavepatch_write(NULL, NULL, NULL), WAVEPATCH_INVALID_ARGUMENT, "writer is null");
  wavepatch_writer_close(NULL);
}

static void reading_badly(void) {
  const wavepatch_box one = {{0, 0, 0}, {1, 1, 1}}, beyond = {{0, 0, 0}, {9, 1, 1}};
  wavepatch_dataset* dataset;
  wavepatch_step* step;
  wavepatch_field* field;
  float row[9];
  FAILS(wavepatch_dataset_open("never.wvp", NULL, &dataset), WAVEPATCH_NOT_FOUND, "never.wvp");
  FAILS(wavepatch_step_open_last(dataset, &step), WAVEPATCH_INVALID_ARGUMENT, "dataset is null");
  step = open_last_step("mistakes.wvp");
  FAILS(wavepatch_field_open(step, "g", NULL, &field), WAVEPATCH_NOT_FOUND, "its fields");
  FAILS(wavepatch_field_open_at(step, 1, &field), WAVEPATCH_NOT_FOUND, "it has 1");
  OK(wavepatch_field_open_at(step, 0, &field));
  wavepatch_step_close(step);
  FAILS(wavepatch_read(field, one, 0, WAVEPATCH_INT32, row, NULL), WAVEPATCH_INVALID_ARGUMENT,
        "float32, not int32");
  FAILS(wavepatch_read(field, one, 99, WAVEPATCH_FLOAT32, row, NULL), WAVEPATCH_INVALID_ARGUMENT,
        "no level 99");
  FAILS(wavepatch_read(field, one, 0, WAVEPATCH_FLOAT32, NULL, NULL), WAVEPATCH_INVALID_ARGUMENT,
        "null");
  FAILS(wavepatch_read_with_ghosts(field, beyond, WAVEPATCH_FLOAT32, row, NULL),
        WAVEPATCH_INVALID_ARGUMENT, "outside the grid");
  wavepatch_field_close(field);
}

/** What a program that was compiled for a later version may pass. */
static void members_from_the_future(void) {
  const wavepatch_box one = {{0, 0, 0}, {1, 1, 1}};
  wavepatch_dataset* dataset;
  wavepatch_output* output;
  wavepatch_output_grid* grid;
  wavepatch_field* field = open_field("mistakes.wvp", "f");
  wavepatch_field_info info;
  float sample;
  FAILS(
      wavepatch_dataset_open("mistakes.wvp", &(wavepatch_read_options){.reserved = {1}}, &dataset),
      WAVEPATCH_UNSUPPORTED, "wavepatch_read_options");
  FAILS(wavepatch_read(field, one, 0, WAVEPATCH_FLOAT32, &sample,
                       &(wavepatch_memory){.reserved = {1}}),
        WAVEPATCH_UNSUPPORTED, "wavepatch_memory");
  memset(&info, 0xff, sizeof info);
  OK(wavepatch_field_inquire(field, &info));
  CHECK(info.reserved[0] == 0 && info.reserved[13] == 0);
  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_grid(output, "same", &info.geometry, &grid));
  info.geometry.reserved[3] = 1;
  FAILS(wavepatch_add_grid(output, "later", &info.geometry, &grid), WAVEPATCH_UNSUPPORTED,
        "wavepatch_geometry");
  wavepatch_output_free(output);
  wavepatch_field_close(field);
}

void failure_cases(void) {
  one_rank_describes_badly();
  one_rank_opens_badly();
  reading_badly();
  members_from_the_future();
}
