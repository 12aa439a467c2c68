#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

#include "entries.h"

/* The cast through a function of no arguments is the one that compilers take as intended. */
#define AS_REGISTRATION(name, count) {#name, (DL_FUNC)(void (*)(void))r_##name, count},
static const R_CallMethodDef kEntries[] = {FOR_EACH_ENTRY(AS_REGISTRATION){NULL, NULL, 0}};

attribute_visible void R_init_knell(DllInfo* library) {
  R_registerRoutines(library, NULL, kEntries, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}

SEXP r_version(void) {
  int64_t version;
  const char* text;
  check(knell_version_get(&version, &text, &failure));
  enum { MAJOR = 10000 };
  if (version < KNELL_VERSION || version / MAJOR != KNELL_VERSION / MAJOR) {
    refuse("the library is now version %s, which this package was not compiled for; reinstall it",
           text);
  }
  return from_text(text);
}
