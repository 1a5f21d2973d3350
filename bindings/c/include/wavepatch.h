/* wavepatch for C99.
 *
 * Sizes and boxes are in x, y, z order, start at 0 and exclude their ends. Text is UTF-8. A struct
 * that is passed in may leave members at 0 for their defaults. A function that fails sets the
 * handle that it would have made to NULL, and every close and free function takes NULL.
 *
 * Later versions take new members out of `reserved`, so no struct changes its size. It must be 0,
 * as any initialiser leaves it; a library that finds it set reports WAVEPATCH_UNSUPPORTED.
 */
#ifndef WAVEPATCH_H
#define WAVEPATCH_H

#include <stddef.h>
#include <stdint.h>

#include "wavepatch/version.h"

/* wavepatch_writer_open() is declared if <mpi.h> came first or this is defined. */
#ifdef WAVEPATCH_WITH_MPI
#include <mpi.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

/** Sorted by what the user has to do about it. */
typedef enum wavepatch_status {
  WAVEPATCH_OK,
  WAVEPATCH_INVALID_ARGUMENT, /**< Correct the call or the input. */
  WAVEPATCH_NOT_FOUND,        /**< No such dataset, step, field or attribute. */
  WAVEPATCH_EXISTS,           /**< Ask for appending or overwriting, or choose another name. */
  WAVEPATCH_IO,               /**< The system refused: a full disk, permissions. */
  WAVEPATCH_DAMAGED,          /**< Stored data is missing or does not match its checksum. */
  WAVEPATCH_UNSUPPORTED,      /**< Written by a newer version, or past a stated limit. */
  WAVEPATCH_OUT_OF_MEMORY,
  WAVEPATCH_STALE, /**< A writer has replaced the step since it was listed: refresh. */
  WAVEPATCH_BUSY   /**< Another writer has the dataset open, or has taken it over. */
} wavepatch_status;

/** The cause of this thread's latest failure, valid until its next one. Never NULL. */
const char* wavepatch_message(void);

/* ---- Values, boxes and memory ---- */

typedef enum wavepatch_type {
  WAVEPATCH_INT8,
  WAVEPATCH_UINT8,
  WAVEPATCH_INT16,
  WAVEPATCH_UINT16,
  WAVEPATCH_INT32,
  WAVEPATCH_UINT32,
  WAVEPATCH_INT64,
  WAVEPATCH_UINT64,
  WAVEPATCH_FLOAT32,
  WAVEPATCH_FLOAT64,
  /** Pairs of float or of double. A field of these has two components for each complex number, and
   *  its info gives the type of the parts. */
  WAVEPATCH_COMPLEX64,
  WAVEPATCH_COMPLEX128
} wavepatch_type;

typedef enum wavepatch_centering { WAVEPATCH_POINT, WAVEPATCH_CELL } wavepatch_centering;

typedef enum wavepatch_kind {
  WAVEPATCH_NONE,
  WAVEPATCH_TEXT,
  WAVEPATCH_REAL,
  WAVEPATCH_INTEGER,
  WAVEPATCH_UNSIGNED, /**< `integer` is to be cast to uint64_t. */
  /** Only attributes are lists. `integer` counts the items. */
  WAVEPATCH_TEXT_LIST,
  WAVEPATCH_REAL_LIST,
  WAVEPATCH_INTEGER_LIST
} wavepatch_kind;

/** The value of an option, attribute or filter. A number that was read has `real` set too. */
typedef struct wavepatch_value {
  wavepatch_kind kind;
  const char* text;
  double real;
  int64_t integer;
} wavepatch_value;

wavepatch_value wavepatch_text(const char* text);
wavepatch_value wavepatch_real(double real);
wavepatch_value wavepatch_integer(int64_t integer);
wavepatch_value wavepatch_unsigned(uint64_t integer);
/** The items are copied when the attribute is set. */
wavepatch_value wavepatch_text_list(const char* const* texts, int64_t count);
wavepatch_value wavepatch_real_list(const double* reals, int64_t count);
wavepatch_value wavepatch_integer_list(const int64_t* integers, int64_t count);

/** The samples from `lo` up to, but not including, `hi`. In 2D, z goes from 0 to 1. */
typedef struct wavepatch_box {
  int64_t lo[3];
  int64_t hi[3];
} wavepatch_box;

/** `box` with that many more layers on both sides of each axis. */
wavepatch_box wavepatch_grown(wavepatch_box box, int64_t x, int64_t y, int64_t z);
/** The samples of a level that lie inside a level-0 box, in that level's own indices. */
wavepatch_box wavepatch_at_level(wavepatch_box box, int level);

/** How samples lie in an array. NULL is packed, with x fastest and components side by side. */
typedef struct wavepatch_memory {
  /** The indices that the array spans, ghost layers included. The pointer is to its start. */
  wavepatch_box array;
  /** Bytes from a sample to the next along x, y and z; they may be negative. */
  int64_t strides[3];
  /** Nonzero if each component is a whole array, and they follow each other. */
  int planar;
  uint64_t reserved[16];
} wavepatch_memory;

typedef struct wavepatch_geometry {
  /** Cells are one fewer on each axis that has several points. */
  int64_t points[3];
  double origin[3];
  /** All 0 stands for all 1. */
  double spacing[3];
  /** For a rectilinear axis, a coordinate per point. */
  const double* coordinates[3];
  /** 2 or, by default, 3. */
  int dimensions;
  /** Turns a uniform grid about its origin. It is listed row by row, and its columns are the
   *  directions of the grid's axes, as in VTK. All 0 stands for no turn. */
  double direction[9];
  uint64_t reserved[7];
} wavepatch_geometry;

/** Where the cells of an AMR mesh can be. Refinement 0 is the coarsest. Cell i of one refinement
 *  becomes the cells from i * ratio on in the next. */
typedef struct wavepatch_amr_geometry {
  /** The cells of refinement 0. */
  wavepatch_box domain;
  /** The domain's lower corner. */
  double origin[3];
  /** The size of a cell of refinement 0. All 0 stands for all 1. */
  double spacing[3];
  int refinements;
  /** For each refinement after the first, its ratios along x, y and z. NULL stands for 2. */
  const int64_t* ratios;
  /** 2 or, by default, 3. In 2D, z's domain and ratios do not apply. */
  int dimensions;
  uint64_t reserved[16];
} wavepatch_amr_geometry;

/** To be combined with |: the axes along which an AMR field's samples lie between the cells, so
 *  that a box has one more. With none they are at the centres of the cells. */
enum { WAVEPATCH_NODAL_X = 1, WAVEPATCH_NODAL_Y = 2, WAVEPATCH_NODAL_Z = 4 };

/** The numbers are VTK's, and so is the order of each cell's points. */
typedef enum wavepatch_cell_type {
  WAVEPATCH_EMPTY_CELL = 0,
  WAVEPATCH_VERTEX = 1,
  WAVEPATCH_POLY_VERTEX = 2,
  WAVEPATCH_LINE = 3,
  WAVEPATCH_POLY_LINE = 4,
  WAVEPATCH_TRIANGLE = 5,
  WAVEPATCH_TRIANGLE_STRIP = 6,
  WAVEPATCH_POLYGON = 7,
  WAVEPATCH_PIXEL = 8,
  WAVEPATCH_QUAD = 9,
  WAVEPATCH_TETRAHEDRON = 10,
  WAVEPATCH_VOXEL = 11,
  WAVEPATCH_HEXAHEDRON = 12,
  WAVEPATCH_WEDGE = 13,
  WAVEPATCH_PYRAMID = 14,
  WAVEPATCH_PENTAGONAL_PRISM = 15,
  WAVEPATCH_HEXAGONAL_PRISM = 16,
  WAVEPATCH_QUADRATIC_EDGE = 21,
  WAVEPATCH_QUADRATIC_TRIANGLE = 22,
  WAVEPATCH_QUADRATIC_QUAD = 23,
  WAVEPATCH_QUADRATIC_TETRAHEDRON = 24,
  WAVEPATCH_QUADRATIC_HEXAHEDRON = 25,
  WAVEPATCH_QUADRATIC_WEDGE = 26,
  WAVEPATCH_QUADRATIC_PYRAMID = 27,
  WAVEPATCH_BIQUADRATIC_QUAD = 28,
  WAVEPATCH_TRIQUADRATIC_HEXAHEDRON = 29,
  WAVEPATCH_QUADRATIC_LINEAR_QUAD = 30,
  WAVEPATCH_QUADRATIC_LINEAR_WEDGE = 31,
  WAVEPATCH_BIQUADRATIC_QUADRATIC_WEDGE = 32,
  WAVEPATCH_BIQUADRATIC_QUADRATIC_HEXAHEDRON = 33,
  WAVEPATCH_BIQUADRATIC_TRIANGLE = 34,
  WAVEPATCH_CUBIC_LINE = 35,
  WAVEPATCH_QUADRATIC_POLYGON = 36,
  WAVEPATCH_TRIQUADRATIC_PYRAMID = 37,
  WAVEPATCH_CONVEX_POINT_SET = 41,
  WAVEPATCH_POLYHEDRON = 42,
  WAVEPATCH_LAGRANGE_CURVE = 68,
  WAVEPATCH_LAGRANGE_TRIANGLE = 69,
  WAVEPATCH_LAGRANGE_QUAD = 70,
  WAVEPATCH_LAGRANGE_TETRAHEDRON = 71,
  WAVEPATCH_LAGRANGE_HEXAHEDRON = 72,
  WAVEPATCH_LAGRANGE_WEDGE = 73,
  WAVEPATCH_LAGRANGE_PYRAMID = 74,
  WAVEPATCH_BEZIER_CURVE = 75,
  WAVEPATCH_BEZIER_TRIANGLE = 76,
  WAVEPATCH_BEZIER_QUAD = 77,
  WAVEPATCH_BEZIER_TETRAHEDRON = 78,
  WAVEPATCH_BEZIER_HEXAHEDRON = 79,
  WAVEPATCH_BEZIER_WEDGE = 80,
  WAVEPATCH_BEZIER_PYRAMID = 81
} wavepatch_cell_type;

/** Packed integers of any type. With a count of 0 the array is not given. */
typedef struct wavepatch_integers {
  wavepatch_type type;
  const void* values;
  int64_t count;
} wavepatch_integers;

/** Points of an unstructured mesh, and the cells between them. */
typedef struct wavepatch_piece {
  int64_t points;
  /** For all cells, unless `cell_types` has one for each. */
  wavepatch_cell_type cell_type;
  wavepatch_integers cell_types;
  /** Where each cell starts in `connectivity`, and last where the last one ends. Cells whose types
   *  say how many points they have need none. */
  wavepatch_integers offsets;
  /** The points of each cell, counted within this piece. A polyhedron lists each point once. */
  wavepatch_integers connectivity;
  /** For each polyhedron in turn, the number of its faces, and for each of those the number of its
   *  points and then the points. */
  wavepatch_integers faces;
  /** What the piece's first point is called: 0 or 1. */
  int first_point;
  /** Points of different pieces are one point if they have the same id and the same place. Either
   *  all pieces of a mesh have ids, or none has. */
  wavepatch_integers point_ids;
  wavepatch_integers cell_ids;
  /** Not 0 for a copy of another piece's point or cell. Ghost cells are not stored. */
  wavepatch_integers ghost_points;
  wavepatch_integers ghost_cells;
  /** Places in the order of the whole mesh, as a read gives them. They join points in place of the
   *  ids. Without them the order is by rank, by piece, and as given. */
  wavepatch_integers point_numbers;
  wavepatch_integers cell_numbers;
  uint64_t reserved[16];
} wavepatch_piece;

/** How VTK gets an unstructured mesh. */
typedef struct wavepatch_unstructured_options {
  /** Nonzero for poly data, which has only vertices, lines, polygons and strips. */
  int is_poly_data;
  /** Of the arrays that hold the ids. NULL stands for "GlobalPointIds" and "GlobalCellIds". */
  const char* point_id_name;
  const char* cell_id_name;
  uint64_t reserved[16];
} wavepatch_unstructured_options;

/* ---- Reading ----
 *
 * Handles may be closed in any order, and used from several threads at once unless they are
 * being changed. What an info points to lives until its handle is closed or refreshed.
 */

typedef struct wavepatch_dataset wavepatch_dataset;
typedef struct wavepatch_step wavepatch_step;
typedef struct wavepatch_field wavepatch_field;
typedef struct wavepatch_particle_set wavepatch_particle_set;
typedef struct wavepatch_particles wavepatch_particles;
typedef struct wavepatch_attributes wavepatch_attributes;

typedef struct wavepatch_read_options {
  /** For decoding; 0 is every core that the process may use. */
  int threads;
  /** Memory for decoded patches, from which finer levels go on. */
  size_t cache_bytes;
  /** For a dataset on a web server. */
  const char* bearer_token;
  double timeout_seconds;
  uint64_t reserved[16];
} wavepatch_read_options;

typedef struct wavepatch_dataset_info {
  int64_t steps;
  uint64_t bytes_read;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_dataset_info;

typedef struct wavepatch_step_info {
  int64_t number;
  double time;
  /** Of all its grids together. */
  int fields;
  int particle_sets;
  const wavepatch_attributes* attributes;
  int amr_meshes;
  int curvilinear_meshes;
  int unstructured_meshes;
  int variables;
  uint64_t reserved[14];
} wavepatch_step_info;

typedef struct wavepatch_field_info {
  const char* name;
  wavepatch_type type;
  int components;
  /** Per component, the largest error. 0 is exact. */
  const double* tolerance;
  /** Per component, the lowest and the highest value. */
  const double* range;
  wavepatch_value fill;
  const wavepatch_attributes* attributes;
  /* The rest is 0 for a field of particles, and all but `centering` for one of an unstructured
   * mesh. One of an AMR mesh is described as on refinement 0. Of a curvilinear block's geometry,
   * only `points` and `dimensions` mean anything. */
  const char* grid;
  wavepatch_geometry geometry;
  wavepatch_centering centering;
  wavepatch_box extent;
  int max_level;
  /** Only in an AMR mesh: WAVEPATCH_NODAL_X and the others. */
  int nodal;
  /** Nonzero if each pair of components is a complex number. */
  int is_complex;
  /** Of any field: if above 0, each value is also within this fraction of its own magnitude. */
  double pointwise_tolerance;
  uint64_t reserved[14];
} wavepatch_field_info;

typedef struct wavepatch_particle_set_info {
  const char* name;
  int64_t count;
  int fields;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_particle_set_info;

/** `path` is a directory or a URL. `options` may be NULL. */
wavepatch_status wavepatch_dataset_open(const char* path, const wavepatch_read_options* options,
                                        wavepatch_dataset** dataset);
wavepatch_status wavepatch_dataset_inquire(const wavepatch_dataset* dataset,
                                           wavepatch_dataset_info* info);
/** Fills arrays of at least `info.steps` entries, by rising number. Either may be NULL. */
wavepatch_status wavepatch_dataset_steps(const wavepatch_dataset* dataset, int64_t capacity,
                                         int64_t* numbers, double* times);
/** Looks for what a writer has committed since. `changed` may be NULL. */
wavepatch_status wavepatch_dataset_refresh(wavepatch_dataset* dataset, int* changed);
void wavepatch_dataset_close(wavepatch_dataset* dataset);

wavepatch_status wavepatch_step_open(const wavepatch_dataset* dataset, int64_t number,
                                     wavepatch_step** step);
wavepatch_status wavepatch_step_open_last(const wavepatch_dataset* dataset, wavepatch_step** step);
wavepatch_status wavepatch_step_inquire(const wavepatch_step* step, wavepatch_step_info* info);
void wavepatch_step_close(wavepatch_step* step);

/** A name may be NULL where only one field or grid fits. */
wavepatch_status wavepatch_field_open(const wavepatch_step* step, const char* name,
                                      const char* grid, wavepatch_field** field);
wavepatch_status wavepatch_field_open_at(const wavepatch_step* step, int index,
                                         wavepatch_field** field);
wavepatch_status wavepatch_field_inquire(const wavepatch_field* field, wavepatch_field_info* info);
/** Reads `wavepatch_at_level(box, level)`; `memory->array` is in the level's indices too. `type` is
 *  that of `out`, and must be the field's. */
wavepatch_status wavepatch_read(const wavepatch_field* field, wavepatch_box box, int level,
                                wavepatch_type type, void* out, const wavepatch_memory* memory);
/** For a restart: reads `box` at level 0, and the rest of `memory->array` as far as the field
 *  reaches. Ghost layers outside the grid stay as they are. */
wavepatch_status wavepatch_read_with_ghosts(const wavepatch_field* field, wavepatch_box box,
                                            wavepatch_type type, void* out,
                                            const wavepatch_memory* memory);
void wavepatch_field_close(wavepatch_field* field);

typedef struct wavepatch_amr wavepatch_amr;
typedef struct wavepatch_amr_field wavepatch_amr_field;

typedef struct wavepatch_amr_info {
  const char* name;
  wavepatch_amr_geometry geometry;
  int fields;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_amr_info;

/** A part of one refinement, and where its samples go. */
typedef struct wavepatch_amr_region {
  int refinement;
  /** In the field's own indices at that refinement. It lies inside the domain. */
  wavepatch_box box;
  void* out;
  const wavepatch_memory* memory;
  /** Where the refinement has no box, a read gives the value of the finest cell there. If this is
   *  nonzero, it gives the fill value; without one NaN, or 0 for integers. */
  int leave_gaps;
  uint64_t reserved[16];
} wavepatch_amr_region;

/** `name` may be NULL where the step has only one AMR mesh. */
wavepatch_status wavepatch_amr_open(const wavepatch_step* step, const char* name,
                                    wavepatch_amr** mesh);
wavepatch_status wavepatch_amr_open_at(const wavepatch_step* step, int index, wavepatch_amr** mesh);
wavepatch_status wavepatch_amr_inquire(const wavepatch_amr* mesh, wavepatch_amr_info* info);
/** One of `parts` shares of a refinement's boxes of cells, as for a rank that restarts. It sets
 *  `count`, and fills `boxes` unless that is NULL. */
wavepatch_status wavepatch_amr_boxes(const wavepatch_amr* mesh, int refinement, int part, int parts,
                                     int64_t capacity, wavepatch_box* boxes, int64_t* count);
void wavepatch_amr_close(wavepatch_amr* mesh);

/** `name` may be NULL where the mesh has only one field. */
wavepatch_status wavepatch_amr_field_open(const wavepatch_amr* mesh, const char* name,
                                          wavepatch_amr_field** field);
wavepatch_status wavepatch_amr_field_open_at(const wavepatch_amr* mesh, int index,
                                             wavepatch_amr_field** field);
wavepatch_status wavepatch_amr_field_inquire(const wavepatch_amr_field* field,
                                             wavepatch_field_info* info);
/** A patch is decoded once for all regions, so many small boxes are best read in one call. */
wavepatch_status wavepatch_read_amr(const wavepatch_amr_field* field, wavepatch_type type,
                                    const wavepatch_amr_region* regions, int64_t count);
/** Boxes of a refinement's samples that hold all values from `min` to `max`, found without reading
 *  a sample. They are returned as by wavepatch_amr_boxes(). */
wavepatch_status wavepatch_amr_boxes_meeting(const wavepatch_amr_field* field, int refinement,
                                             double min, double max, int component,
                                             int64_t capacity, wavepatch_box* boxes,
                                             int64_t* count);
void wavepatch_amr_field_close(wavepatch_amr_field* field);

int64_t wavepatch_attribute_count(const wavepatch_attributes* attributes);
wavepatch_status wavepatch_attribute_at(const wavepatch_attributes* attributes, int64_t index,
                                        const char** name, wavepatch_value* value);
wavepatch_status wavepatch_attribute(const wavepatch_attributes* attributes, const char* name,
                                     wavepatch_value* value);

/** An item of a list, from 0. An attribute that is no list has one. */
wavepatch_status wavepatch_attribute_item(const wavepatch_attributes* attributes, const char* name,
                                          int64_t index, wavepatch_value* value);

/** Values that are on no mesh. */
typedef struct wavepatch_variable_info {
  const char* name;
  /** It may be complex. Text has WAVEPATCH_UINT8, and `is_text`. */
  wavepatch_type type;
  int is_text;
  /** 0 for a single value. The shape has the slowest axis first. */
  int axes;
  const int64_t* shape;
  int64_t count;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_variable_info;

wavepatch_status wavepatch_variable_inquire(const wavepatch_step* step, const char* name,
                                            wavepatch_variable_info* info);
wavepatch_status wavepatch_variable_inquire_at(const wavepatch_step* step, int index,
                                               wavepatch_variable_info* info);
/** Reads all values into `out`, which has room for `capacity`. `type` must be the variable's. */
wavepatch_status wavepatch_read_variable(const wavepatch_step* step, const char* name,
                                         wavepatch_type type, int64_t capacity, void* out);
/** One value of a text variable, valid until the step is closed. */
wavepatch_status wavepatch_variable_text(const wavepatch_step* step, const char* name,
                                         int64_t index, const char** text);

/** In place of a component: the Euclidean norm of all of them. */
#define WAVEPATCH_MAGNITUDE (-1)

/** Keeps the particles or cells with a value from `min` to `max`, both included. One left out is
 *  open. */
typedef struct wavepatch_filter {
  const char* field;
  wavepatch_value min;
  wavepatch_value max;
  /** An integer: from 0, or WAVEPATCH_MAGNITUDE. It is needed if the field has several. */
  wavepatch_value component;
  uint64_t reserved[16];
} wavepatch_filter;

/** Selects the particles that meet all its conditions. Start from wavepatch_all_particles(). */
typedef struct wavepatch_query {
  /** Places in the level-of-detail order, whose first n particles are a fair sample. */
  int64_t first;
  int64_t end;
  /** World coordinates, from `lo` up to, but not including, `hi`. */
  double lo[3];
  double hi[3];
  const wavepatch_filter* filters;
  int filter_count;
  /** Those to return; none means all. */
  const char* const* fields;
  int field_count;
  /** Readers that differ only in `part` get each particle once between them. */
  int part;
  int parts;
  uint64_t reserved[16];
} wavepatch_query;

wavepatch_query wavepatch_all_particles(void);

/** `name` may be NULL where the step has only one set. */
wavepatch_status wavepatch_particle_set_open(const wavepatch_step* step, const char* name,
                                             wavepatch_particle_set** set);
wavepatch_status wavepatch_particle_set_open_at(const wavepatch_step* step, int index,
                                                wavepatch_particle_set** set);
wavepatch_status wavepatch_particle_set_inquire(const wavepatch_particle_set* set,
                                                wavepatch_particle_set_info* info);
wavepatch_status wavepatch_particle_field_inquire(const wavepatch_particle_set* set, int index,
                                                  wavepatch_field_info* info);
/** Sets the query's `first` and `end` to the first `fraction` of the set, from 0 to 1. */
wavepatch_status wavepatch_select_fraction(const wavepatch_particle_set* set, double fraction,
                                           wavepatch_query* query);
/** Or to a level: level 0 has `readers * per_reader` particles, each next `scale` times as many. */
wavepatch_status wavepatch_select_level(const wavepatch_particle_set* set, int level, int readers,
                                        int64_t per_reader, double scale, wavepatch_query* query);
/** Makes `*particles` if it is NULL, and appends to it if not. After a failure it is as it was.
 *  `query` may be NULL for all. */
wavepatch_status wavepatch_read_particles(const wavepatch_particle_set* set,
                                          const wavepatch_query* query,
                                          wavepatch_particles** particles);
void wavepatch_particle_set_close(wavepatch_particle_set* set);

int64_t wavepatch_particle_count(const wavepatch_particles* particles);
/** By particle, with components side by side; valid until the particles change. `type` must be the
 *  field's. `components` may be NULL. */
wavepatch_status wavepatch_particle_values(const wavepatch_particles* particles, const char* field,
                                           wavepatch_type type, const void** values,
                                           int* components);
void wavepatch_particles_free(wavepatch_particles* particles);

typedef struct wavepatch_curvilinear wavepatch_curvilinear;
/** Its field "position" says where its points are. Level k has every 2^k-th point along each axis,
 *  and also the last one, so that blocks still meet. */
typedef struct wavepatch_block wavepatch_block;

typedef struct wavepatch_curvilinear_info {
  const char* name;
  int blocks;
  /** The coarsest level that all blocks have. */
  int max_level;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_curvilinear_info;

typedef struct wavepatch_block_info {
  const char* name;
  int64_t points[3];
  /** 2 if it has one point along z. */
  int dimensions;
  /** The first is "position". */
  int fields;
  int max_level;
  uint64_t reserved[16];
} wavepatch_block_info;

/** `name` may be NULL where the step has only one curvilinear mesh. */
wavepatch_status wavepatch_curvilinear_open(const wavepatch_step* step, const char* name,
                                            wavepatch_curvilinear** mesh);
wavepatch_status wavepatch_curvilinear_open_at(const wavepatch_step* step, int index,
                                               wavepatch_curvilinear** mesh);
wavepatch_status wavepatch_curvilinear_inquire(const wavepatch_curvilinear* mesh,
                                               wavepatch_curvilinear_info* info);
void wavepatch_curvilinear_close(wavepatch_curvilinear* mesh);

/** `name` may be NULL where the mesh has only one block. */
wavepatch_status wavepatch_block_open(const wavepatch_curvilinear* mesh, const char* name,
                                      wavepatch_block** block);
wavepatch_status wavepatch_block_open_at(const wavepatch_curvilinear* mesh, int index,
                                         wavepatch_block** block);
wavepatch_status wavepatch_block_inquire(const wavepatch_block* block, wavepatch_block_info* info);
wavepatch_status wavepatch_block_field_inquire(const wavepatch_block* block, int index,
                                               wavepatch_field_info* info);
/** As a grid's field, for wavepatch_read_with_ghosts(). Its levels lack the last points. */
wavepatch_status wavepatch_block_field_open(const wavepatch_block* block, const char* name,
                                            wavepatch_field** field);
/** All its points or cells at a level. */
wavepatch_status wavepatch_block_extent(const wavepatch_block* block, wavepatch_centering centering,
                                        int level, wavepatch_box* extent);
/** Unlike that of wavepatch_read(), `box` is in the indices of the level. `type` is that of `out`,
 *  and must be the field's. */
wavepatch_status wavepatch_read_block(const wavepatch_block* block, const char* field,
                                      wavepatch_box box, int level, wavepatch_type type, void* out,
                                      const wavepatch_memory* memory);
/** Boxes of points at level 0 that hold every cell that may meet the world's box from `lo` to `hi`,
 *  both included and given as x, y and z. They are returned as by wavepatch_amr_boxes(). */
wavepatch_status wavepatch_block_boxes_meeting(const wavepatch_block* block, const double* lo,
                                               const double* hi, int64_t capacity,
                                               wavepatch_box* boxes, int64_t* count);
void wavepatch_block_close(wavepatch_block* block);

typedef struct wavepatch_unstructured wavepatch_unstructured;
/** Cells that were read, with their points: each once, and in the order of the whole mesh. */
typedef struct wavepatch_cells wavepatch_cells;

typedef struct wavepatch_unstructured_info {
  const char* name;
  int64_t points;
  int64_t cells;
  /** The first is "position". */
  int fields;
  /** A name is NULL if the mesh has no such ids. */
  wavepatch_unstructured_options options;
  const wavepatch_attributes* attributes;
  uint64_t reserved[16];
} wavepatch_unstructured_info;

/** Selects the cells that meet all its conditions. Start from wavepatch_all_cells(). */
typedef struct wavepatch_cell_query {
  /** The box around a cell's points meets the world's box from `lo` to `hi`, both included. */
  double lo[3];
  double hi[3];
  /** One on a point field keeps the cells whose values reach into its interval or across it. */
  const wavepatch_filter* filters;
  int filter_count;
  /** Those to return; none means all. The position always comes. */
  const char* const* fields;
  int field_count;
  /** Readers that differ only in `part` get each cell once between them. */
  int part;
  int parts;
  /** Layers of the other parts' cells around this one's. */
  int ghost_layers;
  uint64_t reserved[16];
} wavepatch_cell_query;

wavepatch_cell_query wavepatch_all_cells(void);

/** `name` may be NULL where the step has only one unstructured mesh. */
wavepatch_status wavepatch_unstructured_open(const wavepatch_step* step, const char* name,
                                             wavepatch_unstructured** mesh);
wavepatch_status wavepatch_unstructured_open_at(const wavepatch_step* step, int index,
                                                wavepatch_unstructured** mesh);
wavepatch_status wavepatch_unstructured_inquire(const wavepatch_unstructured* mesh,
                                                wavepatch_unstructured_info* info);
wavepatch_status wavepatch_unstructured_field_inquire(const wavepatch_unstructured* mesh, int index,
                                                      wavepatch_field_info* info);
/** How many cells of that type the mesh has. */
int64_t wavepatch_cell_count(const wavepatch_unstructured* mesh, wavepatch_cell_type type);
/** `query` may be NULL for all. */
wavepatch_status wavepatch_read_cells(const wavepatch_unstructured* mesh,
                                      const wavepatch_cell_query* query, wavepatch_cells** cells);
void wavepatch_unstructured_close(wavepatch_unstructured* mesh);

/** `cell_types` has an entry for each cell. It and the ghosts are uint8_t, and all else is int64_t.
 *  The piece may be written as it is. */
wavepatch_status wavepatch_cells_inquire(const wavepatch_cells* cells, wavepatch_piece* piece);
/** By point or by cell, with components side by side; valid until the cells are freed. `type` must
 *  be the field's. `components` may be NULL. */
wavepatch_status wavepatch_cells_values(const wavepatch_cells* cells, const char* field,
                                        wavepatch_type type, const void** values, int* components);
void wavepatch_cells_free(wavepatch_cells* cells);

/* ---- Describing options and steps ----
 *
 * These calls are local, and their status need not be checked: options and outputs remember their
 * first failure, and the collective call that takes them reports it on every rank.
 */

typedef struct wavepatch_options wavepatch_options;
/** One rank's part of a step. It points to the caller's arrays, and owns the next six. */
typedef struct wavepatch_output wavepatch_output;
typedef struct wavepatch_output_grid wavepatch_output_grid;
typedef struct wavepatch_output_amr wavepatch_output_amr;
typedef struct wavepatch_output_curvilinear wavepatch_output_curvilinear;
typedef struct wavepatch_output_unstructured wavepatch_output_unstructured;
typedef struct wavepatch_output_particles wavepatch_output_particles;
typedef struct wavepatch_output_field wavepatch_output_field;

wavepatch_status wavepatch_options_create(wavepatch_options** options);
/** Such as "files", "patch" or "repeat". */
wavepatch_status wavepatch_set_writer_option(wavepatch_options* options, const char* name,
                                             wavepatch_value value);
wavepatch_status wavepatch_set_dataset_attribute(wavepatch_options* options, const char* name,
                                                 wavepatch_value value);
void wavepatch_options_free(wavepatch_options* options);

wavepatch_status wavepatch_output_create(int64_t step, double time, wavepatch_output** output);
wavepatch_status wavepatch_set_step_attribute(wavepatch_output* output, const char* name,
                                              wavepatch_value value);
void wavepatch_output_free(wavepatch_output* output);

/** A step's only grid may have NULL for a name. The coordinates are copied. */
wavepatch_status wavepatch_add_grid(wavepatch_output* output, const char* name,
                                    const wavepatch_geometry* geometry,
                                    wavepatch_output_grid** grid);
wavepatch_status wavepatch_add_field(wavepatch_output_grid* grid, const char* name,
                                     wavepatch_type type, int components,
                                     wavepatch_centering centering, wavepatch_output_field** field);
/** Such as "tolerance", "codec" or "fill". */
wavepatch_status wavepatch_set_field_option(wavepatch_output_field* field, const char* name,
                                            wavepatch_value value);
wavepatch_status wavepatch_set_field_attribute(wavepatch_output_field* field, const char* name,
                                               wavepatch_value value);
/** `box` is without ghost layers. `samples` are of the field's type. */
wavepatch_status wavepatch_add_box(wavepatch_output_field* field, wavepatch_box box,
                                   const void* samples, const wavepatch_memory* memory);
/** With an array for each of the field's components. */
wavepatch_status wavepatch_add_box_components(wavepatch_output_field* field, wavepatch_box box,
                                              const void* const* components,
                                              const wavepatch_memory* memory);

/** A step's only AMR mesh may have NULL for a name. It has the boxes that its fields are given. */
wavepatch_status wavepatch_add_amr(wavepatch_output* output, const char* name,
                                   const wavepatch_amr_geometry* geometry,
                                   wavepatch_output_amr** mesh);
wavepatch_status wavepatch_set_amr_attribute(wavepatch_output_amr* mesh, const char* name,
                                             wavepatch_value value);
/** `nodal` is 0 for a field on the cells. */
wavepatch_status wavepatch_add_amr_field(wavepatch_output_amr* mesh, const char* name,
                                         wavepatch_type type, int components, int nodal,
                                         wavepatch_output_field** field);
/** `box` is without ghost layers, and in the field's own indices at that refinement. */
wavepatch_status wavepatch_add_amr_box(wavepatch_output_field* field, int refinement,
                                       wavepatch_box box, const void* samples,
                                       const wavepatch_memory* memory);
/** With an array for each of the field's components. */
wavepatch_status wavepatch_add_amr_box_components(wavepatch_output_field* field, int refinement,
                                                  wavepatch_box box, const void* const* components,
                                                  const wavepatch_memory* memory);

/** A step's only curvilinear mesh may have NULL for a name. */
wavepatch_status wavepatch_add_curvilinear(wavepatch_output* output, const char* name,
                                           wavepatch_output_curvilinear** mesh);
wavepatch_status wavepatch_set_curvilinear_attribute(wavepatch_output_curvilinear* mesh,
                                                     const char* name, wavepatch_value value);
/** A block takes fields and boxes as a grid does. It needs a point field "position", with 2 or 3
 *  components of float32 or float64. A mesh's only block may have NULL for a name. `points` has x,
 * y and z; in 2D, z is 1 or 0. */
wavepatch_status wavepatch_add_block(wavepatch_output_curvilinear* mesh, const char* name,
                                     const int64_t* points, wavepatch_output_grid** block);

/** A step's only unstructured mesh may have NULL for a name. `options` may be NULL. The mesh needs
 *  a point field "position", with 2 or 3 components of float32 or float64. */
wavepatch_status wavepatch_add_unstructured(wavepatch_output* output, const char* name,
                                            const wavepatch_unstructured_options* options,
                                            wavepatch_output_unstructured** mesh);
wavepatch_status wavepatch_set_unstructured_attribute(wavepatch_output_unstructured* mesh,
                                                      const char* name, wavepatch_value value);
/** The struct is copied, but its arrays are not. */
wavepatch_status wavepatch_add_piece(wavepatch_output_unstructured* mesh,
                                     const wavepatch_piece* piece);
/** wavepatch_add_array() gives it a value for every point or cell of this rank's pieces, ghosts
 *  included, in the order of the pieces. */
wavepatch_status wavepatch_add_unstructured_field(wavepatch_output_unstructured* mesh,
                                                  const char* name, wavepatch_type type,
                                                  int components, wavepatch_centering centering,
                                                  wavepatch_output_field** field);

/** A set needs a field "position", with 2 or 3 components of float32 or float64. */
wavepatch_status wavepatch_add_particles(wavepatch_output* output, const char* name,
                                         wavepatch_output_particles** particles);
wavepatch_status wavepatch_set_particles_attribute(wavepatch_output_particles* particles,
                                                   const char* name, wavepatch_value value);
wavepatch_status wavepatch_add_particle_field(wavepatch_output_particles* particles,
                                              const char* name, wavepatch_type type, int components,
                                              wavepatch_output_field** field);
/** The values of the next `count` particles, points or cells, with components side by side.
 *  `stride` is the bytes from one to the next, such as the size of a struct; 0 is packed. */
wavepatch_status wavepatch_add_array(wavepatch_output_field* field, int64_t count,
                                     const void* values, int64_t stride);
/** With an array for each of the field's components. */
wavepatch_status wavepatch_add_array_components(wavepatch_output_field* field, int64_t count,
                                                const void* const* components, int64_t stride);

/** Values on no mesh. `shape` has `axes` sizes, slowest first; a single value has none. One rank
 * may give all `values`, or every rank the same. They are copied. `field` is for options,
 * attributes and rows, and may be NULL. */
wavepatch_status wavepatch_add_variable(wavepatch_output* output, const char* name,
                                        wavepatch_type type, int axes, const int64_t* shape,
                                        const void* values, wavepatch_output_field** field);
/** For a variable that was given NULL as its values: this rank's, from `first` on along the slowest
 *  axis. They are copied. */
wavepatch_status wavepatch_add_rows(wavepatch_output_field* variable, int64_t first, int64_t count,
                                    const void* values);

/* ---- Writing ----
 *
 * Opening, writing and waiting are collective, and give every rank the same status and message.
 * After a failure the writer can go on. The dataset is as it was, unless the message says that
 * the step is committed.
 */

typedef struct wavepatch_writer wavepatch_writer;

/** What to do if the dataset exists. */
typedef enum wavepatch_mode {
  WAVEPATCH_CREATE, /**< Refuse. */
  WAVEPATCH_APPEND,
  WAVEPATCH_OVERWRITE /**< Replace it, when the first new step is committed. */
} wavepatch_mode;

typedef struct wavepatch_statistics {
  uint64_t raw_bytes;
  uint64_t stored_bytes;
  /** Of the slowest rank. */
  double seconds;
  uint64_t reserved[16];
} wavepatch_statistics;

#ifdef MPI_VERSION
/** `communicator` must be valid during each collective call. `options` may be NULL. */
wavepatch_status wavepatch_writer_open(MPI_Comm communicator, const char* path, wavepatch_mode mode,
                                       const wavepatch_options* options, wavepatch_writer** writer);
#endif
/** For one process. MPI need not be initialised. */
wavepatch_status wavepatch_writer_open_serial(const char* path, wavepatch_mode mode,
                                              const wavepatch_options* options,
                                              wavepatch_writer** writer);
/** On return the step is committed and the arrays are free. `statistics` may be NULL. */
wavepatch_status wavepatch_write(wavepatch_writer* writer, const wavepatch_output* output,
                                 wavepatch_statistics* statistics);
/** On return the arrays are free, and a thread goes on to commit the step. It first waits for the
 *  previous step; if that failed, it reports why and writes nothing. */
wavepatch_status wavepatch_write_async(wavepatch_writer* writer, const wavepatch_output* output);
/** Waits for the step that is under way. Without one, `statistics` become 0. */
wavepatch_status wavepatch_wait(wavepatch_writer* writer, wavepatch_statistics* statistics);
/** The highest step number in the dataset, counting one that is under way, or -1. It is local. */
int64_t wavepatch_last_step(const wavepatch_writer* writer);
/** It is local. It waits for a step that is under way, and prints its failure to stderr. */
void wavepatch_writer_close(wavepatch_writer* writer);

/** Removes the steps with these numbers in one commit, and frees their bytes. One process calls it,
 *  while no writer has the dataset open. `freed_bytes` may be NULL. */
wavepatch_status wavepatch_remove_steps(const char* path, const int64_t* steps, int64_t count,
                                        uint64_t* freed_bytes);

#ifdef __cplusplus
}
#endif

#endif /* WAVEPATCH_H */
