/* knell's structs as named lists. A table of each struct's fields drives both directions. */
#ifndef KNELL_R_RECORD_H
#define KNELL_R_RECORD_H

#include <stddef.h>

#include "convert.h"

typedef enum field_type {
  FIELD_HIDDEN, /* A size or a length, which the C code sets. */
  FIELD_REAL,
  FIELD_COUNT,
  FIELD_FLAG,
  FIELD_SEED,
  FIELD_TEXT,
  FIELD_PATH,
  FIELD_CHOICE,
  FIELD_FLOW /* Is read, but not given back. */
} field_type;

typedef struct field {
  const char* name;
  size_t offset;
  field_type type;
  const char* const* choices; /* Indexed by their enumerators, and ended by null. */
} field;

typedef struct record {
  const field* fields;
  size_t field_count;
} record;

/* Overwrites the fields that a list names. An element that is NULL leaves its field alone. */
void read_record(const record* shape, SEXP list, void* target);
SEXP from_record(const record* shape, const void* source);

int64_t as_choice(SEXP value, const char* name, const char* const* choices);

/* Declares `name`, a struct with its defaults and then the list's settings. */
#define READ(name, type, list)                                 \
  knell_##type name;                                           \
  check(knell_##type##_init(&(name), sizeof(name), &failure)); \
  read_record(&type##_record, list, &(name))

extern const record prior_record, sampler_options_record, progress_record, summary_record,
    response_record, network_options_record, band_record, injection_record, binary_record,
    prediction_record, observatory_record, tdi_layout_record, mbhb_info_record,
    mbhb_diagnostics_record, simulation_options_record, mbhb_simulation_options_record,
    training_options_record, training_progress_record;

/* Priors are a list of records. */
typedef struct prior_array {
  knell_prior* values;
  int64_t dimension;
} prior_array;
prior_array as_priors(SEXP priors);
SEXP from_priors(const knell_prior* priors, int64_t dimension);

#endif
