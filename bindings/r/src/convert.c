#include "convert.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Beyond this, a double does not hold every whole number. */
static const double kLargestExact = 0x1p53;

knell_error failure;

static const char* condition_class(knell_status status) {
  switch (status) {
    case KNELL_INVALID_INPUT:
      return "knell_invalid_input";
    case KNELL_INVALID_LIKELIHOOD:
      return "knell_invalid_likelihood";
    case KNELL_WRONG_STATE:
      return "knell_wrong_state";
    case KNELL_NOT_CONVERGED:
      return "knell_not_converged";
    case KNELL_OUT_OF_MEMORY:
      return "knell_out_of_memory";
    case KNELL_SYSTEM_ERROR:
      return "knell_system_error";
    default:
      return "knell_internal_error";
  }
}

static SEXP quoted(SEXP value) { return Rf_lang2(R_QuoteSymbol, value); }

SEXP call_package(const char* name, SEXP first, SEXP second) {
  SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("knell"))));
  SEXP function = Rf_install(name);
  SEXP call = PROTECT(Rf_lang3(function, PROTECT(quoted(first)), PROTECT(quoted(second))));
  SEXP result = Rf_eval(call, package);
  UNPROTECT(5);
  return result;
}

void check(knell_status status) {
  if (status == KNELL_OK) return;
  SEXP kind = PROTECT(Rf_mkString(condition_class(status)));
  call_package("fail", kind, PROTECT(from_text(failure.message)));
  UNPROTECT(2);
}

void refuse(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure.message, sizeof failure.message, format, arguments);
  va_end(arguments);
  check(KNELL_INVALID_INPUT);
  __builtin_unreachable();
}

double as_real(SEXP value, const char* name) {
  if (!Rf_isNumeric(value) || XLENGTH(value) != 1) refuse("%s must be one number", name);
  return Rf_asReal(value);
}

int64_t as_count(SEXP value, const char* name) {
  const double number = as_real(value, name);
  if (!(number >= 0 && number <= kLargestExact && number == floor(number))) {
    refuse("%s is %.16g; expected a whole number from 0 to 2^53", name, number);
  }
  return (int64_t)number;
}

uint64_t as_seed(SEXP value, const char* name) { return (uint64_t)as_count(value, name); }

static SEXP only_string(SEXP value, const char* name) {
  if (!Rf_isString(value) || XLENGTH(value) != 1 || STRING_ELT(value, 0) == NA_STRING) {
    refuse("%s must be one string", name);
  }
  return STRING_ELT(value, 0);
}

const char* as_text(SEXP value, const char* name) {
  return Rf_translateCharUTF8(only_string(value, name));
}

const char* as_path(SEXP value, const char* name) {
  /* The expansion is in a buffer that the next one overwrites. */
  const char* expanded = R_ExpandFileName(Rf_translateChar(only_string(value, name)));
  const size_t size = strlen(expanded) + 1;
  return memcpy(R_alloc(size, 1), expanded, size);
}

SEXP from_text(const char* text) { return Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8)); }

double* scratch(int64_t length) { return (double*)R_alloc(length, sizeof(double)); }

numbers as_reals(SEXP value, const char* name) {
  if (Rf_isNull(value)) return (numbers){NULL, 0};
  if (Rf_isReal(value)) return (numbers){REAL(value), XLENGTH(value)};
  if (!Rf_isInteger(value)) refuse("%s must be numeric, not %s", name, Rf_type2char(TYPEOF(value)));
  const numbers widened = {scratch(XLENGTH(value)), XLENGTH(value)};
  const int* integers = INTEGER(value);
  for (int64_t i = 0; i < widened.length; ++i) {
    widened.values[i] = integers[i] == NA_INTEGER ? NA_REAL : integers[i];
  }
  return widened;
}

numbers as_complexes(SEXP value, const char* name) {
  if (!Rf_isComplex(value)) refuse("%s must be complex, not %s", name, Rf_type2char(TYPEOF(value)));
  return (numbers){(double*)COMPLEX(value), 2 * XLENGTH(value)};
}

static void transpose(const double* from, int64_t row_count, int64_t column_count, double* to) {
  for (int64_t row = 0; row < row_count; ++row) {
    for (int64_t column = 0; column < column_count; ++column) {
      to[column * row_count + row] = from[row * column_count + column];
    }
  }
}

point_rows as_points(SEXP points) {
  const numbers cells = as_reals(points, "points");
  if (!Rf_isMatrix(points)) return (point_rows){cells.values, cells.length, 1, cells.length};
  const point_rows rows = {scratch(cells.length), cells.length, Rf_nrows(points), Rf_ncols(points)};
  transpose(cells.values, rows.dimension, rows.count, rows.values);
  return rows;
}

noise_table as_noise_table(SEXP frequency_hz, SEXP psd_per_hz) {
  const numbers grid = as_reals(frequency_hz, "frequency_hz");
  const numbers psd = as_reals(psd_per_hz, "psd_per_hz");
  if (grid.length != psd.length) refuse("frequency_hz and psd_per_hz must have the same length");
  return (noise_table){grid.values, psd.values, grid.length};
}

SEXP new_matrix(SEXPTYPE type, int64_t row_count, int64_t column_count) {
  if (row_count > INT_MAX || column_count > INT_MAX) {
    refuse("%.0f by %.0f is too large for a matrix", (double)row_count, (double)column_count);
  }
  return Rf_allocMatrix(type, (int)row_count, (int)column_count);
}

SEXP from_rows(const double* values, int64_t row_count, int64_t column_count) {
  SEXP matrix = new_matrix(REALSXP, row_count, column_count);
  transpose(values, row_count, column_count, REAL(matrix));
  return matrix;
}

SEXP from_column(const double* values, int64_t row_count, int64_t column_count, int64_t column) {
  SEXP vector = Rf_allocVector(REALSXP, row_count);
  double* cells = REAL(vector);
  for (int64_t row = 0; row < row_count; ++row) cells[row] = values[row * column_count + column];
  return vector;
}

SEXP from_reals(const double* values, int64_t length) {
  SEXP vector = Rf_allocVector(REALSXP, length);
  if (length > 0) memcpy(REAL(vector), values, length * sizeof *values);
  return vector;
}

SEXP put(SEXP list, R_xlen_t index, SEXP value) {
  SET_VECTOR_ELT(list, index, value);
  return value;
}
