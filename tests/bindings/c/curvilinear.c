#include <math.h>

#include "cases.h"

/* A sheared block of 4 x 3 x 6 points, a flat one that only rank 0 has, and a turned grid. */
static void write_blocks(void) {
  static const float square[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}};
  const wavepatch_geometry turned = {
      .points = {2, 2}, .dimensions = 2, .direction = {0, -1, 0, 1, 0, 0, 0, 0, 1}};
  const wavepatch_box flat = {{0, 0, 0}, {2, 2, 1}};
  const wavepatch_memory whole = {.array = {{0, 0, 0}, {4, 3, 6}}};
  float position[6][3][4][3], t[6][3][4];
  wavepatch_output* output;
  wavepatch_output_curvilinear* mesh;
  wavepatch_output_grid* block;
  wavepatch_output_field* field;
  for (int i = 0; i < 72; ++i) {
    const int x = i % 4, y = i / 4 % 3, z = i / 12;
    position[z][y][x][0] = (float)(x + z);
    position[z][y][x][1] = (float)y;
    position[z][y][x][2] = (float)(2 * z);
    t[z][y][x] = (float)(x + 100 * y + 10000 * z);
  }
  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_curvilinear(output, "duct", &mesh));
  OK(wavepatch_set_curvilinear_attribute(mesh, "code", wavepatch_text("C")));
  OK(wavepatch_add_block(mesh, "solid", whole.array.hi, &block));
  OK(wavepatch_add_field(block, "position", WAVEPATCH_FLOAT32, 3, WAVEPATCH_POINT, &field));
  OK(wavepatch_add_box(field, slab(4, 3, 6), position, &whole));
  OK(wavepatch_add_field(block, "T", WAVEPATCH_FLOAT32, 1, WAVEPATCH_POINT, &field));
  OK(wavepatch_add_box(field, slab(4, 3, 6), t, &whole));
  if (rank == 0) {
    OK(wavepatch_add_block(mesh, "flat", turned.points, &block));
    OK(wavepatch_add_field(block, "position", WAVEPATCH_FLOAT32, 3, WAVEPATCH_POINT, &field));
    OK(wavepatch_add_box(field, flat, square, NULL));
    OK(wavepatch_add_grid(output, NULL, &turned, &block));
    OK(wavepatch_add_field(block, "turned", WAVEPATCH_FLOAT32, 1, WAVEPATCH_POINT, &field));
    OK(wavepatch_add_box(field, flat, t, NULL));
  }
  write_dataset("blocks.wvp", output);

  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_curvilinear(output, NULL, &mesh));
  FAILS(wavepatch_add_block(mesh, NULL, NULL, &block), WAVEPATCH_INVALID_ARGUMENT, "null");
  wavepatch_output_free(output);
}

static void read_block(const wavepatch_block* block) {
  const double lo[3] = {-HUGE_VAL, 0, 9}, hi[3] = {HUGE_VAL, 2, 9.5};
  float coarse[4][2][3], ghosted[3][3][4];
  wavepatch_box extent, box;
  wavepatch_field* field;
  int64_t count;
  OK(wavepatch_block_extent(block, WAVEPATCH_POINT, 1, &extent));
  CHECK(extent.hi[0] == 3 && extent.hi[1] == 2 && extent.hi[2] == 4);
  OK(wavepatch_read_block(block, "T", extent, 1, WAVEPATCH_FLOAT32, coarse, NULL));
  CHECK(coarse[1][0][1] == 20002 && coarse[3][1][2] == 50203);
  FAILS(wavepatch_read_block(block, "T", extent, 1, WAVEPATCH_FLOAT64, coarse, NULL),
        WAVEPATCH_INVALID_ARGUMENT, "float32");
  FAILS(wavepatch_read_block(block, "T", extent, 1, WAVEPATCH_FLOAT32, NULL, NULL),
        WAVEPATCH_INVALID_ARGUMENT, "null");
  FAILS(wavepatch_read_block(block, "T", extent, 2, WAVEPATCH_FLOAT32, coarse, NULL),
        WAVEPATCH_INVALID_ARGUMENT, "not inside");
  FAILS(wavepatch_read_block(block, "p", extent, 1, WAVEPATCH_FLOAT32, coarse, NULL),
        WAVEPATCH_NOT_FOUND, "'p'");
  OK(wavepatch_block_boxes_meeting(block, lo, hi, 1, &box, &count));
  CHECK(count == 1 && box.lo[2] == 4 && box.hi[2] == 6 && box.hi[0] == 4);

  box = (wavepatch_box){{0, 0, 2}, {4, 3, 3}};
  OK(wavepatch_block_field_open(block, "T", &field));
  OK(wavepatch_read_with_ghosts(field, box, WAVEPATCH_FLOAT32, ghosted,
                                &(wavepatch_memory){.array = wavepatch_grown(box, 0, 0, 1)}));
  CHECK(ghosted[0][0][0] == 10000 && ghosted[2][2][3] == 30203);
  wavepatch_field_close(field);
}

void curvilinear_cases(void) {
  wavepatch_step_info of_step;
  wavepatch_curvilinear* mesh;
  wavepatch_curvilinear_info info;
  wavepatch_block* block;
  wavepatch_block_info of_block;
  wavepatch_field_info about;
  write_blocks();
  wavepatch_step* step = open_last_step("blocks.wvp");
  OK(wavepatch_step_inquire(step, &of_step));
  CHECK(of_step.curvilinear_meshes == 1 && of_step.unstructured_meshes == 0);
  FAILS(wavepatch_curvilinear_open_at(step, 1, &mesh), WAVEPATCH_NOT_FOUND, "it has 1");
  OK(wavepatch_curvilinear_open(step, NULL, &mesh));
  wavepatch_step_close(step);
  OK(wavepatch_curvilinear_inquire(mesh, &info));
  CHECK(strcmp(info.name, "duct") == 0 && info.blocks == 2);
  CHECK(wavepatch_attribute_count(info.attributes) == 1);
  FAILS(wavepatch_block_open(mesh, NULL, &block), WAVEPATCH_INVALID_ARGUMENT, "several blocks");
  OK(wavepatch_block_open_at(mesh, 0, &block));
  wavepatch_curvilinear_close(mesh);
  OK(wavepatch_block_inquire(block, &of_block));
  CHECK(strcmp(of_block.name, "solid") == 0 && of_block.fields == 2 && of_block.points[2] == 6);
  OK(wavepatch_block_field_inquire(block, 1, &about));
  CHECK(strcmp(about.name, "T") == 0 && about.extent.hi[1] == 3 && about.range[1] == 50203);
  read_block(block);
  wavepatch_block_close(block);

  wavepatch_field* field = open_field("blocks.wvp", "turned");
  OK(wavepatch_field_inquire(field, &about));
  CHECK(about.geometry.direction[1] == -1 && about.geometry.direction[3] == 1);
  wavepatch_field_close(field);
}
