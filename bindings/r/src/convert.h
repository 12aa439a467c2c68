/* Between R's values and knell's.
 *
 * An R error jumps out of the C frames, so nothing here owns memory: scratch is from R_alloc, and a
 * handle belongs to an external pointer from the moment that it is made. No R code ever runs below
 * a function of knell. */
#ifndef KNELL_R_CONVERT_H
#define KNELL_R_CONVERT_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <Rinternals.h>
#include <knell.h>

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))

/* The message buffer of every call. R has one thread. */
extern knell_error failure;

/* Signals the package's R condition for a status other than KNELL_OK. */
void check(knell_status status);
void refuse(const char* format, ...) __attribute__((noreturn, format(printf, 1, 2)));

/* Calls one of the package's R functions. The arguments must be protected. */
SEXP call_package(const char* name, SEXP first, SEXP second);

double as_real(SEXP value, const char* name);
int64_t as_count(SEXP value, const char* name);
uint64_t as_seed(SEXP value, const char* name);
const char* as_text(SEXP value, const char* name);
const char* as_path(SEXP value, const char* name);
SEXP from_text(const char* text);

/* The doubles of a numeric or complex array. NULL has none. */
typedef struct numbers {
  double* values;
  int64_t length;
} numbers;
numbers as_reals(SEXP value, const char* name);
numbers as_complexes(SEXP value, const char* name);

/* A vector is one point. A matrix has one in each row, and is copied into row-major order. */
typedef struct point_rows {
  double* values;
  int64_t length, count, dimension;
} point_rows;
point_rows as_points(SEXP points);

typedef struct noise_table {
  const double* frequency_hz;
  const double* psd_per_hz;
  int64_t length;
} noise_table;
noise_table as_noise_table(SEXP frequency_hz, SEXP psd_per_hz);

double* scratch(int64_t length);
SEXP new_matrix(SEXPTYPE type, int64_t row_count, int64_t column_count);
SEXP from_rows(const double* values, int64_t row_count, int64_t column_count);
SEXP from_column(const double* values, int64_t row_count, int64_t column_count, int64_t column);
SEXP from_reals(const double* values, int64_t length);

/* Puts a new value in a protected list, and returns it. */
SEXP put(SEXP list, R_xlen_t index, SEXP value);

#endif
