/* knell's handles as external pointers, which the garbage collector frees. */
#ifndef KNELL_R_HANDLE_H
#define KNELL_R_HANDLE_H

#include "convert.h"

#define FOR_EACH_HANDLE(DO) \
  DO(pool)                  \
  DO(sampler) DO(network) DO(postmerger) DO(mbhb) DO(table) DO(case) DO(result) DO(flow) DO(trainer)

#define AS_ENUMERATOR(kind) HANDLE_##kind,
typedef enum handle_kind { FOR_EACH_HANDLE(AS_ENUMERATOR) } handle_kind;

/* An external pointer that owns nothing yet. Making it first leaves no moment at which R could
 * fail to allocate while a handle has no owner. */
SEXP new_handle(handle_kind kind);

void* address_of(SEXP handle, handle_kind kind);
int is_handle(SEXP handle, handle_kind kind);
const knell_pool* pool_or_null(SEXP pool);

#define GET(kind, handle) ((knell_##kind*)address_of(handle, HANDLE_##kind))

/* Declares `name`, a protected handle made by `function(..., &handle, &failure)`. */
#define MAKE(name, kind, function, ...)                    \
  SEXP name = PROTECT(new_handle(HANDLE_##kind));          \
  knell_##kind* name##_address;                            \
  check(function(__VA_ARGS__, &name##_address, &failure)); \
  R_SetExternalPtrAddr(name, name##_address)

#endif
