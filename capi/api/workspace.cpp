#include "capi/boundary.hpp"

using namespace knell::capi;

knell_status knell_workspace_begin(void* buffer, int64_t capacity, knell_error* error) {
  return guard(
      error, [&] { begin_workspace(array(static_cast<std::byte*>(buffer), capacity, "buffer")); });
}

knell_status knell_workspace_end(int64_t* peak_bytes, knell_error* error) {
  return guard(error, [&] {
    const size_t peak = end_workspace();
    if (peak_bytes != nullptr) *peak_bytes = static_cast<int64_t>(peak);
  });
}
