#include "capi/boundary.hpp"

using namespace knell::capi;

static_assert(KNELL_VERSION == KNELL_PROJECT_VERSION, "knell.h and meson.build disagree");

knell_status knell_version_get(int64_t* version, const char** text, knell_error* error) {
  return guard(error, [&] {
    deref(version, "version") = KNELL_VERSION;
    deref(text, "text") = KNELL_PROJECT_VERSION_TEXT;
  });
}
