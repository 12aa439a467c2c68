#include "record.h"

#include <stdio.h>
#include <string.h>

#include "handle.h"

/* A list of names for a message. */
typedef struct name_list {
  char text[KNELL_MESSAGE_SIZE / 2];
} name_list;

static void append(name_list* names, const char* name) {
  const size_t used = strlen(names->text);
  snprintf(names->text + used, sizeof names->text - used, "%s%s", used > 0 ? ", " : "", name);
}

int64_t as_choice(SEXP value, const char* name, const char* const* choices) {
  const char* chosen = as_text(value, name);
  name_list known = {""};
  for (int64_t i = 0; choices[i] != NULL; ++i) {
    if (strcmp(choices[i], chosen) == 0) return i;
    append(&known, choices[i]);
  }
  refuse("%s is \"%s\"; expected one of %s", name, chosen, known.text);
}

static const field* find_field(const record* shape, const char* name) {
  name_list known = {""};
  for (size_t i = 0; i < shape->field_count; ++i) {
    const field* candidate = &shape->fields[i];
    if (candidate->type == FIELD_HIDDEN) continue;
    if (strcmp(candidate->name, name) == 0) return candidate;
    append(&known, candidate->name);
  }
  if (name[0] == '\0') refuse("a setting has no name; expected one of %s", known.text);
  refuse("there is no setting \"%s\"; expected one of %s", name, known.text);
}

static void read_field(const field* member, SEXP value, void* address) {
  switch (member->type) {
    case FIELD_HIDDEN:
      return;
    case FIELD_REAL:
      *(double*)address = as_real(value, member->name);
      return;
    case FIELD_COUNT:
    case FIELD_FLAG:
      *(int64_t*)address = as_count(value, member->name);
      return;
    case FIELD_SEED:
      *(uint64_t*)address = as_seed(value, member->name);
      return;
    case FIELD_TEXT:
      *(const char**)address = as_text(value, member->name);
      return;
    case FIELD_PATH:
      *(const char**)address = as_path(value, member->name);
      return;
    case FIELD_CHOICE:
      *(int64_t*)address = as_choice(value, member->name, member->choices);
      return;
    case FIELD_FLOW:
      *(const knell_flow**)address = GET(flow, value);
      return;
  }
}

void read_record(const record* shape, SEXP list, void* target) {
  if (!Rf_isNewList(list)) refuse("settings must be a list, not %s", Rf_type2char(TYPEOF(list)));
  SEXP names = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
  for (R_xlen_t i = 0; i < Rf_xlength(list); ++i) {
    const field* member = find_field(shape, Rf_isNull(names) ? "" : CHAR(STRING_ELT(names, i)));
    SEXP value = VECTOR_ELT(list, i);
    if (!Rf_isNull(value)) read_field(member, value, (char*)target + member->offset);
  }
  UNPROTECT(1);
}

/* NULL for an enumerator that has no name, such as one that means "not given". */
static SEXP from_choice(int64_t value, const char* const* choices) {
  for (int64_t i = 0; choices[i] != NULL; ++i) {
    if (i == value) return from_text(choices[i]);
  }
  return R_NilValue;
}

static SEXP from_field(const field* member, const void* address) {
  switch (member->type) {
    case FIELD_REAL:
      return Rf_ScalarReal(*(const double*)address);
    case FIELD_COUNT:
      return Rf_ScalarReal((double)*(const int64_t*)address);
    case FIELD_FLAG:
      return Rf_ScalarLogical(*(const int64_t*)address != 0);
    case FIELD_SEED:
      return Rf_ScalarReal((double)*(const uint64_t*)address);
    case FIELD_TEXT:
    case FIELD_PATH:
      return from_text(*(const char* const*)address);
    case FIELD_CHOICE:
      return from_choice(*(const int64_t*)address, member->choices);
    default:
      return R_NilValue;
  }
}

SEXP from_record(const record* shape, const void* source) {
  R_xlen_t length = 0;
  for (size_t i = 0; i < shape->field_count; ++i) length += shape->fields[i].type != FIELD_HIDDEN;
  SEXP list = PROTECT(Rf_allocVector(VECSXP, length));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, length));
  const field* member = shape->fields;
  for (R_xlen_t i = 0; i < length; ++i, ++member) {
    while (member->type == FIELD_HIDDEN) ++member;
    SET_STRING_ELT(names, i, Rf_mkChar(member->name));
    put(list, i, from_field(member, (const char*)source + member->offset));
  }
  Rf_setAttrib(list, R_NamesSymbol, names);
  UNPROTECT(2);
  return list;
}

prior_array as_priors(SEXP priors) {
  if (!Rf_isNewList(priors)) refuse("priors must be a list");
  const int64_t dimension = Rf_xlength(priors);
  knell_prior* values = (knell_prior*)R_alloc(dimension, sizeof *values);
  for (int64_t i = 0; i < dimension; ++i) {
    values[i] = (knell_prior){0};
    read_record(&prior_record, VECTOR_ELT(priors, i), &values[i]);
  }
  return (prior_array){values, dimension};
}

SEXP from_priors(const knell_prior* priors, int64_t dimension) {
  SEXP list = PROTECT(Rf_allocVector(VECSXP, dimension));
  for (int64_t i = 0; i < dimension; ++i) put(list, i, from_record(&prior_record, &priors[i]));
  UNPROTECT(1);
  return list;
}
