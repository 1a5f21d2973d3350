#ifndef CASES_H
#define CASES_H

#include <string.h>
#include <wavepatch.h>

extern int rank, ranks;

void check_at(int holds, const char* condition, const char* file, int line);
#define CHECK(condition) check_at(condition, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == WAVEPATCH_OK)
#define FAILS(call, status, words) \
  CHECK((call) == (status) && strstr(wavepatch_message(), words) != NULL)

/** This rank's planes of a grid. */
wavepatch_box slab(int64_t nx, int64_t ny, int64_t nz);
/** Writes the output as a new dataset, and frees it. */
void write_dataset(const char* path, wavepatch_output* output);
wavepatch_step* open_last_step(const char* path);
wavepatch_field* open_field(const char* path, const char* name);

void grid_cases(void);
void amr_cases(void);
void curvilinear_cases(void);
void unstructured_cases(void);
void failure_cases(void);
void particle_cases(void);
void pointwise_cases(void);
void variable_cases(void);

#endif
