#include "cases.h"

/* A strip of six quads. Each rank has its share, and the next quad as a ghost. */
typedef struct strip {
  double position[14][2];
  float c[6];
  int32_t corners[6][4];
  int64_t ids[14];
  uint8_t ghosts[6];
} strip;

static void add_strip(wavepatch_output* output, strip* own) {
  const int first = 6 * rank / ranks, end = 6 * (rank + 1) / ranks;
  const int64_t cells = end - first + (end < 6), points = 2 * cells + 2;
  const wavepatch_unstructured_options options = {.is_poly_data = 1, .point_id_name = "node"};
  const wavepatch_piece piece = {.points = points,
                                 .cell_type = WAVEPATCH_QUAD,
                                 .connectivity = {WAVEPATCH_INT32, own->corners, 4 * cells},
                                 .point_ids = {WAVEPATCH_INT64, own->ids, points},
                                 .ghost_cells = {WAVEPATCH_UINT8, own->ghosts, cells}};
  wavepatch_output_unstructured* mesh;
  wavepatch_output_field* field;
  for (int p = 0; p < points; ++p) {
    const int column = first + p / 2;
    own->position[p][0] = column;
    own->position[p][1] = p % 2;
    own->ids[p] = 100 + 2 * first + p;
  }
  for (int i = 0; i < cells; ++i) {
    const int32_t corners[4] = {2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1};
    memcpy(own->corners[i], corners, sizeof corners);
    own->c[i] = (float)(first + i);
    own->ghosts[i] = first + i == end;
  }
  OK(wavepatch_add_unstructured(output, "strip", &options, &mesh));
  OK(wavepatch_set_unstructured_attribute(mesh, "code", wavepatch_text("C")));
  OK(wavepatch_add_piece(mesh, &piece));
  OK(wavepatch_add_unstructured_field(mesh, "position", WAVEPATCH_FLOAT64, 2, WAVEPATCH_POINT,
                                      &field));
  OK(wavepatch_add_array(field, points, own->position, 0));
  OK(wavepatch_add_unstructured_field(mesh, "c", WAVEPATCH_FLOAT32, 1, WAVEPATCH_CELL, &field));
  OK(wavepatch_add_array(field, cells, own->c, 0));
}

static void add_mixed(wavepatch_output* output) {
  static const float position[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  static const int32_t types[] = {WAVEPATCH_TRIANGLE, WAVEPATCH_POLYHEDRON};
  static const int64_t offsets[] = {0, 3, 7}, corners[] = {0, 1, 2, 0, 1, 2, 3};
  static const int32_t faces[] = {4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3};
  const wavepatch_piece piece = {.points = 4,
                                 .cell_types = {WAVEPATCH_INT32, types, 2},
                                 .offsets = {WAVEPATCH_INT64, offsets, 3},
                                 .connectivity = {WAVEPATCH_INT64, corners, 7},
                                 .faces = {WAVEPATCH_INT32, faces, 17}};
  wavepatch_output_unstructured* mesh;
  wavepatch_output_field* field;
  OK(wavepatch_add_unstructured(output, "mixed", NULL, &mesh));
  OK(wavepatch_add_piece(mesh, &piece));
  OK(wavepatch_add_unstructured_field(mesh, "position", WAVEPATCH_FLOAT32, 3, WAVEPATCH_POINT,
                                      &field));
  OK(wavepatch_add_array(field, 4, position, 0));
}

static void write_cells(void) {
  strip own;
  wavepatch_output* output;
  wavepatch_output_unstructured* mesh;
  wavepatch_writer* writer;
  OK(wavepatch_output_create(0, 0, &output));
  add_strip(output, &own);
  if (rank == ranks - 1) add_mixed(output);
  write_dataset("cells.wvp", output);

  OK(wavepatch_output_create(0, 0, &output));
  add_strip(output, &own);
  if (rank == ranks - 1) own.corners[1][2] = 14;
  OK(wavepatch_writer_open(MPI_COMM_WORLD, "never.wvp", WAVEPATCH_CREATE, NULL, &writer));
  FAILS(wavepatch_write(writer, output, NULL), WAVEPATCH_INVALID_ARGUMENT,
        "cell 1: it has the point 14");
  wavepatch_writer_close(writer);
  OK(wavepatch_add_unstructured(output, "bad", NULL, &mesh));
  FAILS(wavepatch_add_piece(mesh, &(wavepatch_piece){.cell_type = (wavepatch_cell_type)17}),
        WAVEPATCH_INVALID_ARGUMENT, "17 is not a cell type");
  FAILS(wavepatch_add_piece(mesh, &(wavepatch_piece){.reserved = {1}}), WAVEPATCH_UNSUPPORTED,
        "reserved");
  wavepatch_output_free(output);
}

/* Each rank writes the part that it has read, with its ghosts. */
static void copy_in_parts(const wavepatch_unstructured* stored) {
  wavepatch_cell_query query = wavepatch_all_cells();
  wavepatch_cells* cells;
  wavepatch_piece piece;
  wavepatch_output* output;
  wavepatch_output_unstructured* mesh;
  wavepatch_output_field* field;
  wavepatch_unstructured* copy;
  wavepatch_unstructured_info info;
  const void* position;
  query.part = rank;
  query.parts = ranks;
  query.ghost_layers = 1;
  OK(wavepatch_read_cells(stored, &query, &cells));
  OK(wavepatch_cells_inquire(cells, &piece));
  CHECK(ranks == 1 || piece.ghost_cells.count > 6 / ranks);
  OK(wavepatch_cells_values(cells, "position", WAVEPATCH_FLOAT64, &position, NULL));
  OK(wavepatch_output_create(0, 0, &output));
  OK(wavepatch_add_unstructured(output, NULL, NULL, &mesh));
  OK(wavepatch_add_piece(mesh, &piece));
  OK(wavepatch_add_unstructured_field(mesh, "position", WAVEPATCH_FLOAT64, 2, WAVEPATCH_POINT,
                                      &field));
  OK(wavepatch_add_array(field, piece.points, position, 0));
  write_dataset("copied_cells.wvp", output);
  wavepatch_cells_free(cells);

  wavepatch_step* step = open_last_step("copied_cells.wvp");
  OK(wavepatch_unstructured_open_at(step, 0, &copy));
  OK(wavepatch_unstructured_inquire(copy, &info));
  CHECK(info.points == 14 && info.cells == 6);
  wavepatch_unstructured_close(copy);
  wavepatch_step_close(step);
}

void unstructured_cases(void) {
  const wavepatch_filter filter = {.field = "c", .max = wavepatch_real(4)};
  wavepatch_cell_query query = wavepatch_all_cells();
  wavepatch_unstructured* mesh;
  wavepatch_unstructured_info info;
  wavepatch_field_info about;
  wavepatch_cells* cells;
  wavepatch_piece piece;
  const void* values;
  int components;
  write_cells();
  wavepatch_step* step = open_last_step("cells.wvp");
  FAILS(wavepatch_unstructured_open(step, NULL, &mesh), WAVEPATCH_INVALID_ARGUMENT, "several");
  OK(wavepatch_unstructured_open(step, "strip", &mesh));
  wavepatch_step_close(step);
  OK(wavepatch_unstructured_inquire(mesh, &info));
  CHECK(info.points == 14 && info.cells == 6 && info.fields == 2 && info.options.is_poly_data);
  CHECK(strcmp(info.options.point_id_name, "node") == 0 && info.options.cell_id_name == NULL);
  CHECK(wavepatch_cell_count(mesh, WAVEPATCH_QUAD) == 6);
  CHECK(wavepatch_cell_count(mesh, WAVEPATCH_LINE) == 0);
  OK(wavepatch_unstructured_field_inquire(mesh, 1, &about));
  CHECK(about.centering == WAVEPATCH_CELL && about.range[1] == 5);
  FAILS(wavepatch_unstructured_field_inquire(mesh, 2, &about), WAVEPATCH_NOT_FOUND, "it has 2");

  query.lo[0] = 3.5;
  query.filters = &filter;
  query.filter_count = 1;
  OK(wavepatch_read_cells(mesh, &query, &cells));
  OK(wavepatch_cells_inquire(cells, &piece));
  CHECK(piece.points == 6 && piece.cell_types.count == 2 && piece.connectivity.count == 8);
  CHECK(((const int64_t*)piece.point_ids.values)[0] == 106);
  OK(wavepatch_cells_values(cells, "c", WAVEPATCH_FLOAT32, &values, &components));
  CHECK(components == 1 && ((const float*)values)[0] == 3 && ((const float*)values)[1] == 4);
  FAILS(wavepatch_cells_values(cells, "c", WAVEPATCH_INT8, &values, NULL),
        WAVEPATCH_INVALID_ARGUMENT, "float32");
  wavepatch_cells_free(cells);
  query.parts = 0;
  FAILS(wavepatch_read_cells(mesh, &query, &cells), WAVEPATCH_INVALID_ARGUMENT, "no part");
  CHECK(cells == NULL);
  copy_in_parts(mesh);
  wavepatch_unstructured_close(mesh);
}
