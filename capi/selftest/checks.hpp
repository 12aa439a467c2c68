#pragma once

#include <string_view>

#include "capi/selftest/digest.hpp"

namespace knell::selftest {

struct Check {
  std::string_view name;
  void (*compute)(const knell_pool* pool, Digest& digest);
};

/// From the simplest on, so that the first to differ is nearest to the cause.
Span<const Check> checks();

}  // namespace knell::selftest
