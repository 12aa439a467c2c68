#include "handle.h"

#include "entries.h"

#define AS_NAME(kind) "knell_" #kind,
static const char* const kKindNames[] = {FOR_EACH_HANDLE(AS_NAME)};

static SEXP tag_of(handle_kind kind) {
  static SEXP tags[LENGTH_OF(kKindNames)];
  if (tags[kind] == NULL) tags[kind] = Rf_install(kKindNames[kind]);
  return tags[kind];
}

int is_handle(SEXP handle, handle_kind kind) {
  return TYPEOF(handle) == EXTPTRSXP && R_ExternalPtrTag(handle) == tag_of(kind);
}

#define FREE_IF_OURS(kind)                          \
  if (is_handle(handle, HANDLE_##kind)) {           \
    knell_##kind##_free(R_ExternalPtrAddr(handle)); \
    R_ClearExternalPtr(handle);                     \
  }

static void release(SEXP handle){FOR_EACH_HANDLE(FREE_IF_OURS)}

SEXP new_handle(handle_kind kind) {
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, tag_of(kind), R_NilValue));
  R_RegisterCFinalizerEx(handle, release, TRUE);
  UNPROTECT(1);
  return handle;
}

void* address_of(SEXP handle, handle_kind kind) {
  if (!is_handle(handle, kind)) refuse("expected a %s object", kKindNames[kind]);
  void* address = R_ExternalPtrAddr(handle);
  if (address == NULL) {
    refuse("this %s was closed, or was saved by another R process; make it again",
           kKindNames[kind]);
  }
  return address;
}

const knell_pool* pool_or_null(SEXP pool) { return Rf_isNull(pool) ? NULL : GET(pool, pool); }

SEXP r_close(SEXP handle) {
  release(handle);
  return R_NilValue;
}

SEXP r_pool(SEXP threads) {
  MAKE(pool, pool, knell_pool_create, as_count(threads, "threads"));
  UNPROTECT(1);
  return pool;
}
